"""Writes a simulated network of the given shape as an edge table: SHAPE FILE."""
import random
import sys

import igraph
import numpy as np
import pandas as pd


def sparse_groups() -> igraph.Graph:
    """100 groups of 1,000 nodes with a mean degree of 5, in which 85% of the edges are drawn within groups."""
    rng, nodes, edges = np.random.default_rng(5), 100_000, 250_000
    sources, inside = rng.integers(0, nodes, edges), rng.random(edges) < 0.85
    targets = np.where(inside, sources // 1000 * 1000 + rng.integers(0, 1000, edges), rng.integers(0, nodes, edges))
    return igraph.Graph(rng.permutation(nodes)[np.c_[sources, targets]])


SHAPES = {
    "geometric": lambda: igraph.Graph.GRG(1000, 0.06),
    "small-world": lambda: igraph.Graph.Watts_Strogatz(1, 1000, 4, 0.1),
    "forest-fire": lambda: igraph.Graph.Forest_Fire(2000, 0.3, 0.9),
    "sparse-groups": sparse_groups,
}

random.seed(2)
pd.DataFrame(SHAPES[sys.argv[1]]().simplify().get_edgelist(), columns=["source", "target"]).to_csv(sys.argv[2], index=False)
