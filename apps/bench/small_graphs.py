#!/usr/bin/env python3
"""Times the orbits of many small random graphs through the Python package, making each graph included."""

import argparse
import statistics
import time

import numpy as np

import gmine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--graphs", type=int, default=1000, help="graphs in a run")
    parser.add_argument("--vertices", type=int, default=50, help="of each graph")
    parser.add_argument("--edges", type=int, default=150, help="of each graph")
    parser.add_argument("--device", default="auto", help="the setting of that name")
    parser.add_argument("--runs", type=int, default=5, help="of which the median is reported")
    arguments = parser.parse_args()

    random = np.random.default_rng(1)
    pairs = np.column_stack(np.triu_indices(arguments.vertices, 1))
    graphs = [random.choice(pairs, arguments.edges, replace=False) for _ in range(arguments.graphs)]
    context = gmine.Context(device=arguments.device)

    print("size\tgraphs\tmedian_seconds\tslowest_seconds")
    for size in (4, 5):
        times = []
        for _ in range(arguments.runs):
            start = time.perf_counter()
            orbits = [gmine.Graph(edges, vertices=arguments.vertices, context=context).orbits(size) for edges in graphs]
            times.append(time.perf_counter() - start)
            if any(counts[:, 0].sum() != 2 * arguments.edges for counts in orbits):
                raise SystemExit("the degrees in orbit 0 do not add up to twice the edges")
        print(f"{size}\t{len(graphs)}\t{statistics.median(times):.3f}\t{max(times):.3f}")


if __name__ == "__main__":
    main()
