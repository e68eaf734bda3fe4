"""Writes peers.json: random graphs with the node measures of igraph and of R's sna.

    python peers.py PATH-OF-RSCRIPT > peers.json
"""
import json
import random
import subprocess
import sys

import igraph

SNA = """
suppressMessages(library(sna))
x <- scan("stdin", quiet = TRUE); n <- x[1]
blocks <- x[1 + 1:n]; ties <- matrix(x[-(1:(n + 1))], n, byrow = TRUE)
roles <- brokerage(ties, blocks)$raw.nli[, c("w_I", "w_O", "b_IO", "b_OI", "b_O")]
cat(format(c(betweenness(ties), roles), digits = 17))
"""


def case(nodes: int, edges: int, blocks: int, directed: bool) -> dict:
    graph = igraph.Graph.Erdos_Renyi(nodes, m=edges, directed=directed)
    weights = [random.randint(1, 9) for _ in graph.es]
    labels = [i % blocks for i in range(nodes)]
    numbers = [nodes, *labels, *(tie for row in graph.get_adjacency() for tie in row)]
    printed = subprocess.run([sys.argv[1], "-e", SNA], input=" ".join(map(str, numbers)), text=True, capture_output=True, check=True)
    values = [float(word) for word in printed.stdout.split()]
    columns = [values[k:k + nodes] for k in range(0, len(values), nodes)]
    return {"directed": directed, "blocks": labels, "edges": graph.get_edgelist(), "weights": weights,
            "degree": graph.degree(), "strength": graph.strength(weights=weights),
            "in_strength": graph.strength(mode="in", weights=weights), "betweenness": graph.betweenness(),
            "sna_betweenness": columns[0], "sna_roles": [[int(count) for count in column] for column in columns[1:]]}


random.seed(1)
sizes = [(12, 30, 3), (30, 24, 2), (25, 150, 4), (110, 260, 5)]
print(json.dumps([case(*size, directed) for size in sizes for directed in (False, True)], separators=(",", ":")))
