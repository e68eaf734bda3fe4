package bibliography

// works are in the order of a list of references.
var works = []Work{
	{
		"Anderson, C. J. and Wasserman, S. and Faust, K.", 1992,
		"Building stochastic blockmodels",
		"Social Networks", "14", "137–161", "",
	},
	{
		"Aronow, P. M. and Samii, C. and Assenova, V. A.", 2015,
		"Cluster-robust variance estimation for dyadic data",
		"Political Analysis", "23", "564–577", "10.1093/pan/mpv018",
	},
	{
		"Barber, M. J.", 2007,
		"Modularity and community detection in bipartite networks",
		"Physical Review E", "76", "066102", "10.1103/PhysRevE.76.066102",
	},
	{
		"Blondel, V. D. and Guillaume, J.-L. and Lambiotte, R. and Lefebvre, E.", 2008,
		"Fast unfolding of communities in large networks",
		"Journal of Statistical Mechanics: Theory and Experiment", "2008", "P10008", "10.1088/1742-5468/2008/10/P10008",
	},
	{
		"Daudin, J.-J. and Picard, F. and Robin, S.", 2008,
		"A mixture model for random graphs",
		"Statistics and Computing", "18", "173–183", "",
	},
	{
		"DeLong, E. R. and DeLong, D. M. and Clarke-Pearson, D. L.", 1988,
		"Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric approach",
		"Biometrics", "44", "837–845", "10.2307/2531595",
	},
	{
		"Fafchamps, M. and Gubert, F.", 2007,
		"The formation of risk sharing networks",
		"Journal of Development Economics", "83", "326–350", "10.1016/j.jdeveco.2006.05.005",
	},
	{
		"Freeman, L. C.", 1977,
		"A set of measures of centrality based on betweenness",
		"Sociometry", "40", "35–41", "10.2307/3033543",
	},
	{
		"Geisberger, R. and Sanders, P. and Schultes, D.", 2008,
		"Better approximation of betweenness centrality",
		"Proceedings of the 10th Workshop on Algorithm Engineering and Experimentation", "", "90–100", "",
	},
	{
		"Gould, R. V. and Fernandez, R. M.", 1989,
		"Structures of mediation: a formal approach to brokerage in transaction networks",
		"Sociological Methodology", "19", "89–126", "10.2307/270949",
	},
	{
		"Guimerà, R. and Amaral, L. A. N.", 2005,
		"Functional cartography of complex metabolic networks",
		"Nature", "433", "895–900", "10.1038/nature03288",
	},
	{
		"Hoff, P. D. and Raftery, A. E. and Handcock, M. S.", 2002,
		"Latent space approaches to social network analysis",
		"Journal of the American Statistical Association", "97", "1090–1098", "10.1198/016214502388618906",
	},
	{
		"Holland, P. W. and Laskey, K. B. and Leinhardt, S.", 1983,
		"Stochastic blockmodels: first steps",
		"Social Networks", "5", "109–137", "10.1016/0378-8733(83)90021-7",
	},
	{
		"Holm, S.", 1979,
		"A simple sequentially rejective multiple test procedure",
		"Scandinavian Journal of Statistics", "6", "65–70", "",
	},
	{
		"Hubert, L. and Arabie, P.", 1985,
		"Comparing partitions",
		"Journal of Classification", "2", "193–218", "",
	},
	{
		"Hunter, D. R. and Goodreau, S. M. and Handcock, M. S.", 2008,
		"Goodness of fit of social network models",
		"Journal of the American Statistical Association", "103", "248–258", "",
	},
	{
		"Krivitsky, P. N. and Handcock, M. S. and Raftery, A. E. and Hoff, P. D.", 2009,
		"Representing degree distributions, clustering, and homophily in social networks with latent cluster " +
			"random effects models",
		"Social Networks", "31", "204–213", "",
	},
	{
		"Newman, M. E. J.", 2003,
		"Mixing patterns in networks",
		"Physical Review E", "67", "026126", "",
	},
	{
		"Newman, M. E. J.", 2006,
		"Finding community structure in networks using the eigenvectors of matrices",
		"Physical Review E", "74", "036104", "",
	},
	{
		"Newman, M. E. J. and Girvan, M.", 2004,
		"Finding and evaluating community structure in networks",
		"Physical Review E", "69", "026113", "",
	},
	{
		"Peixoto, T. P.", 2014,
		"Hierarchical block structures and high-resolution model selection in large networks",
		"Physical Review X", "4", "011047", "10.1103/PhysRevX.4.011047",
	},
	{
		"Peixoto, T. P.", 2017,
		"Nonparametric Bayesian inference of the microcanonical stochastic block model",
		"Physical Review E", "95", "012317", "10.1103/PhysRevE.95.012317",
	},
	{
		"Peixoto, T. P.", 2018,
		"Nonparametric weighted stochastic block models",
		"Physical Review E", "97", "012306", "10.1103/PhysRevE.97.012306",
	},
	{
		"Peixoto, T. P.", 2020,
		"Merge-split Markov chain Monte Carlo for community detection",
		"Physical Review E", "102", "012305", "10.1103/PhysRevE.102.012305",
	},
	{
		"Peixoto, T. P.", 2021,
		"Revealing consensus and dissensus between network partitions",
		"Physical Review X", "11", "021003", "10.1103/PhysRevX.11.021003",
	},
	{
		"Peixoto, T. P.", 2022,
		"Disentangling homophily, community structure, and triadic closure in networks",
		"Physical Review X", "12", "011004", "10.1103/PhysRevX.12.011004",
	},
	{
		"Raghavan, U. N. and Albert, R. and Kumara, S.", 2007,
		"Near linear time algorithm to detect community structures in large-scale networks",
		"Physical Review E", "76", "036106", "10.1103/PhysRevE.76.036106",
	},
	{
		"Signorelli, M. and Wit, E. C.", 2018,
		"A penalized inference approach to stochastic block modelling of community structure in the Italian Parliament",
		"Journal of the Royal Statistical Society: Series C (Applied Statistics)", "67", "355–369", "10.1111/rssc.12234",
	},
	{
		"Smyth, G. K.", 2004,
		"Linear models and empirical Bayes methods for assessing differential expression in microarray experiments",
		"Statistical Applications in Genetics and Molecular Biology", "3", "Article 3", "10.2202/1544-6115.1027",
	},
	{
		"Traag, V. A. and Waltman, L. and van Eck, N. J.", 2019,
		"From Louvain to Leiden: guaranteeing well-connected communities",
		"Scientific Reports", "9", "5233", "10.1038/s41598-019-41695-z",
	},
	{
		"Vinh, N. X. and Epps, J. and Bailey, J.", 2010,
		"Information theoretic measures for clusterings comparison: variants, properties, normalization and " +
			"correction for chance",
		"Journal of Machine Learning Research", "11", "2837–2854", "",
	},
	{
		"Wang, Y. J. and Wong, G. Y.", 1987,
		"Stochastic blockmodels for directed graphs",
		"Journal of the American Statistical Association", "82", "8–19", "",
	},
	{
		"Yen, T.-C. and Larremore, D. B.", 2020,
		"Community detection in bipartite networks with stochastic block models",
		"Physical Review E", "102", "032309", "10.1103/PhysRevE.102.032309",
	},
	{
		"Zou, H.", 2006,
		"The adaptive lasso and its oracle properties",
		"Journal of the American Statistical Association", "101", "1418–1429", "10.1198/016214506000000735",
	},
}
