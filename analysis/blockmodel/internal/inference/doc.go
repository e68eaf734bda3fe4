// Package inference measures the uncertainty of a block model's ML fit, and tests its pairs of blocks. Each function takes the
// fitted point as an argument.
//
// Let psi_c be the level of the pair of blocks c: its phi plus the mean effects of its two blocks. Both phi and the excess are
// contrasts psi_rs - a_r - a_s, for main effects a that are linear in psi. Each contrast, and each term, has two variances:
//
//   - V_dyad takes the dyads as independent (profile.go), with the dispersion of counts (dispersion.go). An arc and
//     its opposite are one dyad here (levels.go).
//   - J is the jackknife's, which deletes a node or a cluster of nodes at a time (jackknife.go).
//
// The jackknife needs no refit, because influence.go says how each node pulls on the estimates. batch.go turns those pulls into
// changes of the contrasts, and squares.go adds up their squares. variance.go combines the two variances,
// and excess.go tests each pair against a baseline (lad.go).
package inference
