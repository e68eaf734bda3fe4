"""Times a peer's search for communities: communities.py METHOD EDGES.csv SEEDS

Prints the median seconds and modularity as JSON. The graph is read as simple, undirected and
unweighted, and the time excludes reading it.
"""
import json
import random
import statistics
import sys
import time

import igraph
import networkit
import numpy as np
import pandas as pd

method, path, seeds = sys.argv[1:]
codes, ids = pd.factorize(pd.read_csv(path, dtype=str, keep_default_na=False).iloc[:, :2].to_numpy().ravel())
edges = np.sort(codes.reshape(-1, 2), axis=1)
edges = np.unique(edges[edges[:, 0] != edges[:, 1]], axis=0)
graph = igraph.Graph(len(ids), edges)
networkit_graph = networkit.GraphFromCoo((edges[:, 0].astype(np.uint64), edges[:, 1].astype(np.uint64)), n=len(ids))
search = {
    "leiden": lambda: graph.community_leiden("modularity", n_iterations=-1).membership,
    "louvain": lambda: networkit.community.PLM(networkit_graph, True).run().getPartition().getVector(),
    "eigenvector": lambda: graph.community_leading_eigenvector().membership,
    "betweenness": lambda: graph.community_edge_betweenness().as_clustering().membership,
    "majority": lambda: graph.community_label_propagation().membership,
}[method]

seconds, modularities = [], []
for seed in range(1, 100):
    random.seed(seed)
    networkit.setSeed(seed, True)
    started = time.perf_counter()
    try:
        membership = search()
    except igraph.InternalError:  # its eigensolver does not converge from every start
        continue
    seconds.append(time.perf_counter() - started)
    modularities.append(graph.modularity(membership))
    if len(seconds) == int(seeds):
        break
print(json.dumps({"seconds": statistics.median(seconds), "modularity": statistics.median(modularities)}))
