// Package reciprocal sums the moments of the p1 model (Holland and Leinhardt, JASA 76, 1981) over all pairs of nodes, without
// visiting most of them. The pair of i in the group g and j in the group h has the log-partition function
//
//	log(1 + x + y + rho x y),   with the odds   x = out_i in_j affinity_gh   and   y = out_j in_i affinity_hg.
//
// That is a power series, the sum of c_ab x^a y^b, and so are its derivatives (series.go). Each power is a factor of i times a
// factor of j, so a set of nodes enters through its sums of out^a in^b alone.
//
//   - A kind is some nodes that the caller takes together.
//   - A point is the kinds of one group that have the same odds. With all parameters at 0, there is about one in each group.
//   - A cell is the points of one group whose odds are about as large (cells.go).
//   - Two cells are near if their odds are too large for the series, or their points too few to be worth it. Their pairs of
//     points are then summed one by one. Large odds make arcs likely, so the time grows with the kinds and the arcs.
//   - A correction takes out the pair of a node with itself, or replaces a pair that is an exception.
//
// The series are cut where what is left is under about 1e-10 of each sum. The results do not depend on the number of cores.
package reciprocal
