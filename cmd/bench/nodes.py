"""Times igraph's betweenness: nodes.py EDGES.csv

Prints the seconds, and the betweenness of the nodes in the byte order of their ids, as JSON. The graph is read
as simple and undirected, and the time excludes reading it.
"""
import json
import sys
import time

import igraph
import numpy as np
import pandas as pd

ends = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False).iloc[:, :2].to_numpy().ravel()
ids, codes = np.unique(ends.astype(str), return_inverse=True)
graph = igraph.Graph(len(ids), codes.reshape(-1, 2)).simplify()
started = time.perf_counter()
values = graph.betweenness()
print(json.dumps({"seconds": time.perf_counter() - started, "ids": ids.tolist(), "betweenness": values}))
