"""Edges from objects that number their vertices themselves: sparse matrices, and graphs of networkx and igraph."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._edges import Edges, numbers_of, with_row_names
from ._errors import ArgumentError


def from_sparse(matrix: Any, vertices: Sequence[Any] | None) -> Edges:
    """A matrix that is not square gets as many vertices as its longer side has."""
    if len(matrix.shape) != 2:
        raise ArgumentError(f"an adjacency matrix has two dimensions, not the shape {matrix.shape}")
    entries = matrix.tocoo()
    if np.isnan(entries.data).any():
        raise ArgumentError("the adjacency matrix holds NaN, which is neither an edge nor the lack of one")
    ends, values, places = np.column_stack(entries.nonzero()), entries.data[entries.data != 0], None
    # Entries that are stored twice stand for their sum.
    if not getattr(matrix, "has_canonical_format", True):
        keys = ends[:, 0].astype(np.uint64) << np.uint64(32) | ends[:, 1].astype(np.uint64)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        sums = np.zeros(len(firsts), np.result_type(values, np.float64))
        np.add.at(sums, places, values)
        ends, values = ends[firsts], sums
    edges = with_row_names(ends, max(matrix.shape), vertices)
    edges.places = places
    if not values.all():
        edges.keep(np.flatnonzero(values))
    edges.edge_values = lambda: {
        "weight": (abs(values) if np.iscomplexobj(values) else values + 0)[values != 0].tolist()
    }
    return edges


def is_symmetric(matrix: Any) -> bool:
    return bool(matrix.shape[0] == matrix.shape[1] and not (matrix.tocsr() != matrix.T.tocsr()).nnz)


def from_networkx(graph: Any, vertices: Sequence[Any] | None) -> Edges:
    nodes = list(graph) if vertices is None else vertices
    if vertices is not None and (len(nodes) != len(graph) or not all(node in graph for node in nodes)):
        raise ArgumentError("for a networkx graph, vertices must be all of its nodes, in any order")

    def edge_values() -> dict[str, Sequence[Any]]:
        rows = [values for *_, values in graph.edges(data=True)]
        return {str(key): [row.get(key) for row in rows] for key in dict.fromkeys(itertools.chain(*rows))}

    ends = numbers_of(list(itertools.chain.from_iterable(graph.edges())), nodes).reshape(-1, 2)
    names = list(graph.nodes[nodes[0]]) if nodes else []
    return Edges(
        ends, nodes, graph.is_directed(), lambda key: [graph.nodes[node].get(key) for node in nodes], names, edge_values
    )


def from_igraph(graph: Any, vertices: Sequence[Any] | None) -> Edges:
    attributes = graph.vs.attributes()
    if vertices is None and "name" in attributes and len(set(graph.vs["name"]) - {None}) == graph.vcount():
        vertices = graph.vs["name"]
    edges = with_row_names(np.array(graph.get_edgelist(), np.int64).reshape(-1, 2), graph.vcount(), vertices)
    edges.directed = graph.is_directed()
    edges.attribute = lambda key: graph.vs[key] if key in attributes else [None] * graph.vcount()
    edges.attribute_names = [name for name in attributes if name not in ("name", "_nx_name")]
    edges.edge_values = lambda: {key: graph.es[key] for key in graph.es.attributes()}
    return edges
