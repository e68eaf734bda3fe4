// Package change tests whether fits of one block model to several networks differ, and in which pairs of blocks and which terms.
//
// Each fit is a period. If nothing has changed but the activity of the blocks, the level of the pair rs in period t is
//
//	psi_rst = mu_rs + a_rt + a_st,
//
// which is the model of no three-factor interaction (Bartlett, Supplement to J. R. Statist. Soc. 2, 1935). It is fitted to the
// totals of the pairs (steady.go), since a total can be tested where it is small or zero and its logarithm cannot. A period
// may lack some of the pairs (period.go).
//
// A contrast sets some periods against the rest (contrast.go). A pair's change in it is its own difference, less what a baseline
// of block activities that is fitted to the other pairs predicts. Its variance is the dyadic-robust one of package inference. A
// dyad that is in several periods counts once (persistence.go), and a node is deleted from all of them at once (jackknife.go).
//
// The test of any change has every pair in the baseline. If it rejects, the pairs that stand out are taken out of the baseline,
// so that they are not held against the others (attribute.go), and each pair is tested again.
package change
