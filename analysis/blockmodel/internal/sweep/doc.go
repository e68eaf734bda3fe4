// Package sweep sums a dyad's cumulants over all pairs of points, in a time that grows with the points and not with the pairs.
// Between points p and q, of the blocks r and s, the log odds are
//
//	effect_p + effect_q + phi_rs + between(profile_p, profile_q, level_p = level_q) + slope |position_p - position_q|.
//
// If q comes before p, the odds are a product of a factor of p, a factor of q, and one for each of the two tables; and so is each
// power of the odds. Where the odds are small, the cumulants are polynomials in them. So a sweep through the points in the order
// of their positions keeps the running sum of each power of q's factor, by q's block and p's profile, and each p reads its sums
// from those. A second sweep runs backwards. This is the recursion for exponential kernels of Rybicki and Press (Physical Review
// Letters 74, 1995), for each power.
//
// Levels only match or differ. So p reads one sum over all q as if their levels differed, and one over the q of its own level, of
// what a match adds. The number of levels then costs nothing.
//
// # Terms
//
//   - A site is a block, a profile, a level and a position.
//   - A tier is the points of a block whose effects lie in one interval. The lower it is, the shorter are its polynomials.
//   - A cell is the points of one site and tier. They enter and read the running sums together.
//   - A pair is near if its odds may be out of the polynomials' range: it joins two high tiers or, where the odds fall steeply
//     with distance, it lies within a window. Near pairs are summed one by one. They have a fair chance of an edge, so their
//     number follows that of the edges.
package sweep
