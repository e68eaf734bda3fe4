"""Writes graph_tool_lengths.json: random graphs and partitions, with graph-tool's flat and nested description lengths."""
import itertools
import json
import pathlib

import graph_tool.all as graph_tool
import numpy as np


def groups_above(blocks: int) -> list[list[int]]:
    """Levels that each have about half as many groups as the one below, down to two."""
    groups = (blocks + 1) // 2
    return [[block % groups for block in range(blocks)], *groups_above(groups)] if groups > 1 else []


def case(name: str, sizes: list[int], density: float, directed: bool, most_parallel: int, random: np.random.Generator) -> dict:
    nodes = sum(sizes)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    pairs = (itertools.permutations if directed else itertools.combinations)(range(nodes), 2)
    edges = [[i, j, int(random.integers(1, most_parallel + 1))] for i, j in pairs
             if random.random() < density * (3 if labels[i] == labels[j] else 1)]
    graph = graph_tool.Graph(nodes, directed=directed)
    graph.add_edge_list([(i, j) for i, j, count in edges for _ in range(count)])
    plain, corrected = (graph_tool.BlockState(graph, b=graph.new_vp("int", labels), deg_corr=degrees).entropy()
                        for degrees in (False, True))
    upper = groups_above(len(sizes))
    top = np.zeros(max((upper or [labels])[-1]) + 1, int)
    nested_plain, nested_corrected = (
        graph_tool.NestedBlockState(graph, bs=[labels, *map(np.array, upper), top], state_args={"deg_corr": degrees}).entropy()
        for degrees in (False, True))
    return {"name": f"{name}, {'directed' if directed else 'undirected'}", "directed": directed,
            "labels": labels.tolist(), "edges": edges, "plain": plain, "corrected": corrected,
            "upper": upper, "nested_plain": nested_plain, "nested_corrected": nested_corrected}


def main() -> None:
    random = np.random.default_rng(1)
    designs = [("one block", [12], 0.1, 1), ("simple", [20, 12, 7, 1], 0.08, 1), ("isolates", [15, 10, 5], 0.015, 1),
               ("parallel edges", [10, 8, 3], 0.15, 6), ("degree sums above 10,000", [16, 12, 4], 0.12, 900),
               ("many blocks", [7, 6, 5, 4, 4, 3, 3, 2, 2, 1, 1], 0.05, 2)]
    cases = [case(name, sizes, density, directed, most_parallel, random)
             for name, sizes, density, most_parallel in designs for directed in (False, True)]
    lines = ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases)
    pathlib.Path(__file__).with_suffix(".json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
