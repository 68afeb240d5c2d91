"""Bipartite graphs. Their vertices are those of the first side and then those of the second, and names may repeat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._edges import Edges, listed_vertices, numbers_of
from ._errors import ArgumentError


def listed_sides(vertices: Any) -> list[Sequence[Any]]:
    if not isinstance(vertices, (tuple, list)) or len(vertices) != 2:
        raise ArgumentError("for a bipartite graph, vertices is a pair, with a count or a sequence for each side")
    return [listed_vertices(side) for side in vertices]


def separate_columns(edges: Edges, sides: Sequence[Sequence[Any]] | None) -> None:
    """Gives each column of ends its own ids."""
    vertices: list[Any] = []
    for column in (0, 1):
        used, places = np.unique(edges.ends[:, column], return_inverse=True)
        names = [edges.vertices[number] for number in used.tolist()]
        side = sides[column] if sides else range(max(names, default=-1) + 1) if edges.count_is_guessed else names
        edges.ends[:, column] = numbers_of(names, side)[places] + np.uint32(len(vertices))
        vertices += side
    edges.vertices, edges.bipartite = vertices, True


def separate_by_attribute(edges: Edges) -> None:
    """networkx marks the second side by `bipartite`, and igraph by `type`."""
    read = edges.attribute
    key = next((name for name in ("bipartite", "type") if name in edges.attribute_names), "bipartite")
    assert read is not None
    marks = list(read(key))
    if not set(marks) <= {0, 1}:
        raise ArgumentError(f"bipartite needs the attribute {key!r} to be 0 or 1 at every vertex")
    second = np.array(marks, bool)
    crossing = second[edges.ends]
    if (crossing[:, 0] == crossing[:, 1]).any():
        ends = edges.ends[np.argmax(crossing[:, 0] == crossing[:, 1])]
        raise ArgumentError(
            f"the graph is not bipartite: {edges.vertices[ends[0]]!r} and {edges.vertices[ends[1]]!r} are on one side"
        )
    if edges.directed and crossing[:, 0].any():
        raise ArgumentError("in a directed bipartite graph, every arc must run from the first side to the second")
    order = np.argsort(second, kind="stable")
    edges.ends = np.sort(np.argsort(order).astype(np.uint32)[edges.ends], axis=1)
    edges.vertices = [edges.vertices[number] for number in order.tolist()]
    edges.attribute = lambda name: list(map(read(name).__getitem__, order.tolist()))
    edges.bipartite = True
