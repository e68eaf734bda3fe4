"""graph-tool's search under the plain and the degree-corrected model, which is the job of `fit sbm`.

The arguments: the peers' folder, edges, seeds, and true or false for nested. It prints the medians, over the seeds, of the
seconds of both searches and of the shorter description.
"""
import json
import statistics
import sys
import time

import graph_tool.all as graph_tool
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from partitions import graph_tool_graph, read

ids, edges = read(sys.argv[2])
graph = graph_tool_graph(len(ids), edges)
minimize = graph_tool.minimize_nested_blockmodel_dl if sys.argv[4] == "true" else graph_tool.minimize_blockmodel_dl
seconds, lengths = [], []
for seed in range(1, int(sys.argv[3]) + 1):
    graph_tool.seed_rng(seed)
    np.random.seed(seed)
    started = time.perf_counter()
    states = [minimize(graph, state_args={"deg_corr": corrected}) for corrected in (False, True)]
    seconds.append(time.perf_counter() - started)
    lengths.append(min(state.entropy() for state in states))
print(json.dumps({"seconds": statistics.median(seconds), "description_length": statistics.median(lengths)}))
