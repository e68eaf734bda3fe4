"""graph-tool's sampler, measured as hierarchy.py measures its flat and degree-corrected one.

The arguments: the peers' folder, edges, seconds, and true or false for nested and for degree-corrected.
"""
import json
import sys
import time

import graph_tool.all as graph_tool
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from hierarchy import effective_size
from partitions import graph_tool_graph, read


def trace(graph: graph_tool.Graph, seed: int, seconds: float) -> list[tuple[float, int]]:
    graph_tool.seed_rng(seed)
    np.random.seed(seed)
    minimize = graph_tool.minimize_nested_blockmodel_dl if nested else graph_tool.minimize_blockmodel_dl
    state = minimize(graph, state_args={"deg_corr": corrected})
    length, started, draws = state.entropy(), time.perf_counter(), []
    while time.perf_counter() - started < seconds:
        length += state.multiflip_mcmc_sweep(niter=10)[0]
        draws.append((length, (state.levels[0] if nested else state).get_nonempty_B()))
    if abs(length - state.entropy()) > 0.01:
        raise SystemExit(f"the changes add up to {length}, but the length is {state.entropy()}")
    return draws


ids, edges = read(sys.argv[2])
seconds = float(sys.argv[3])
nested, corrected = (flag == "true" for flag in sys.argv[4:])
traces = [trace(graph_tool_graph(len(ids), edges), seed, seconds) for seed in (1, 2)]
count = min(map(len, traces))
kept = np.array([draws[count // 5:count] for draws in traces])
lengths = kept[:, :, 0]
print(json.dumps({"seconds": 2 * seconds, "ess": effective_size(lengths), "description_length_mean": lengths.mean(),
                  "description_length_sd": lengths.std(), "blocks_mean": kept[:, :, 1].mean()}))
