// Package likelihood evaluates the log-likelihood of a block model, its score, and products with its Fisher information,
// without building a row for any dyad. In both families a dyad adds y eta - b(eta), so
//
//	loglik(theta) = theta . observed - logPartition(theta) - sum of log y!.
//
// The data enter through the sufficient statistics, observed, which cost one pass over the edges (model.go). The log-partition
// function and its derivatives are sums over all dyads, which run over groups of dyads that are alike.
//
// # Terms
//
//   - A category is the nodes with one block and one level of each factor.
//   - A stratum is the nodes of a category with the same numeric covariates. They differ in nothing but their edges.
//   - A class is the nodes that share an effect: a block or, under node effects, the nodes of a stratum with one degree.
//   - A covariate pattern is the dyads with one pair of blocks and one row of covariates. Under block effects the sums run over
//     patterns (blocksums.go, patterns.go).
//   - A proxy stands in for many classes of a stratum, by Chebyshev interpolation in their effects. Under node effects the sums
//     run over pairs of proxies (nodesums.go, proxies.go), in bands of rows that run in parallel (bands.go).
//     Without terms, most of those pairs are summed by a power series instead (series.go, family.go).
//   - With terms, the pairs of proxies, or of strata under block effects, are summed by package sweep where that is cheaper than
//     bands or patterns (swept.go).
//   - A kind is the nodes of one class and stratum that also have the same gaps: pairs that the sums count though they are no
//     dyads, and that are then subtracted. The ties of a sparse edgecov are corrected for in the same way (gaps.go).
//   - A dyad is likely if it has a fair chance of an edge. Held-out dyads are filled in with their means, and only the likely
//     ones are told from the visible one by one (hidden.go, likely.go).
//
// Ordered dyads are unordered ones between senders and receivers (roles.go), so "node" here may mean one role of a node. The term
// mutual ties an arc to its opposite, and has sums of its own (actors.go): over pairs of actors (mutualsums.go) or, if
// those are many, by package reciprocal (mutualseries.go).
//
// Throughout, mu is a dyad's mean and w its variance, which is its weight in the information.
package likelihood
