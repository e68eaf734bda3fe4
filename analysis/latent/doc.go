// Package latent fits the latent space model of Hoff, Raftery and Handcock, J. Am. Stat. Assoc. 97, 1090 (2002),
// doi:10.1198/016214502388618906. Node i has a position Z_i in D dimensions, and edges grow unlikely with distance:
//
//	logit P(A_ij = 1) = x_ij = b0 + a_i + a_j - |Z_i - Z_j|,   Z_i ~ N(0, s^2 I),   a_i ~ N(0, tau^2),   b0 ~ N(0, 3^2).
//
// The node effects a_i are optional. They are those of Krivitsky, Handcock, Raftery and Hoff, Soc. Networks 31, 204 (2009).
// With direction a node has one as a sender and one as a receiver.
//
// Every dyad is one trial. With direction each arc is, so a pair of nodes makes two. Pairs within a mode and unobserved pairs
// make none.
//
// [Fit] finds the posterior mode (MAP) or the maximum likelihood estimate (MLE), or samples the posterior (MCMC).
// [Simulate] draws a network from given parameters.
//
// # Terms
//
//   - The intercept is b0, and the prior SD is s. The scales of a prior are s and any tau.
//   - A pilot is a rough fit with a fold of the dyads hidden. Pilots choose the model, test for geometry, and start the search.
//   - A map is the positions of all the nodes. It is identified only up to rotation, reflection and translation, so
//     maps are compared after [geometry.Procrustes] alignment.
//   - A [State] is an intercept, a map and any effects. As one vector, for an optimiser or a sampler, it is called theta.
//   - A mode is a local maximum of the posterior. There are often several, so a search makes several starts.
//   - Spare dimensions are added during a search, so that groups of nodes can pass each other. A growing penalty
//     then flattens them away.
//   - Smoothing rounds off the kink that a distance has at 0.
//   - A jump moves one node of a chain to a new place, between trajectories.
//   - A shard is one of a fixed number of parts of a parallel sum.
package latent
