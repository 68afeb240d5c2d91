"""Tells the kinds of source in memory apart, and applies the options for reading to each."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np

from ._edges import Edges, Vertices, as_list, from_array, from_pairs, from_tensor, is_instance, listed_vertices
from ._errors import ArgumentError
from ._graph_objects import from_igraph, from_networkx, from_sparse, is_symmetric
from ._sides import listed_sides, separate_by_attribute, separate_columns
from ._tables import ArrowTable, PandasTable, Selector, filter_edges, from_table
from ._times import listed_times

ROW_OPTIONS = ("columns", "keep", "min_weight", "bipartite", "edge_labels", "graph_column", "time")


def _is_sparse(source: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(source))


def _from_weighted_rows(source: Any, vertices: Sequence[Any] | None) -> Edges:
    """Each row is two ends and a weight, which may serve as a label."""
    if isinstance(source, np.ndarray):
        if source.ndim != 2 or source.shape[1] != 3:
            raise ArgumentError(
                f"edges with a weight or label need an array of the shape (edges, 3), not {source.shape}"
            )
        ends, weights = source[:, :2], source[:, 2].tolist()
        # The weights make floats of the ids.
        if (
            ends.dtype.kind == "f"
            and (ends == np.round(ends)).all()
            and (abs(ends) < 2 / np.finfo(ends.dtype).eps).all()
        ):
            ends = ends.astype(np.int64)
        edges = from_array(ends, vertices)
    else:
        rows = list(source)
        if wrong := [row for row in rows if not isinstance(row, Sized) or isinstance(row, str) or len(row) != 3]:
            raise ArgumentError(f"each edge must be two ends and a weight or label, not {wrong[0]!r}")
        edges, weights = from_pairs([tuple(row)[:2] for row in rows], vertices), [row[2] for row in rows]
    edges.edge_values = lambda: {"weight": weights}
    return edges


def _from_other(source: Any, vertices: Sequence[Any] | None, weighted: bool) -> Edges:
    if isinstance(source, np.ndarray):
        return _from_weighted_rows(source, vertices) if weighted else from_array(source, vertices)
    if is_instance(source, "torch", "Tensor"):
        return from_tensor(source, vertices)
    if _is_sparse(source):
        return from_sparse(source, vertices)
    if hasattr(source, "edge_index"):
        raise TypeError("pass the edge_index itself: Graph(data.edge_index, vertices=data.num_nodes)")
    # A dictionary would give only its keys, and an open file its lines.
    if isinstance(source, Iterable) and not hasattr(source, "read") and not isinstance(source, dict):
        return _from_weighted_rows(source, vertices) if weighted else from_pairs(source, vertices)
    raise TypeError(
        "a graph comes from a path, pairs, a NumPy array, a SciPy sparse matrix, a networkx or igraph graph, "
        f"a pandas frame, an Arrow table or a PyTorch edge_index, not from {type(source).__name__}"
    )


def _named_values(edges: Edges, keyword: str, name: object) -> list[Any]:
    values = edges.edge_values()
    key = "weight" if name in (3, "3", "label") and list(values) == ["weight"] else str(name)
    if key not in values and len(edges.ends):
        raise ArgumentError(f"{keyword} names {name!r}, but the edges have {list(values) or 'no values'}")
    return list(values.get(key, ()))


def _values_of_kept_rows(edges: Edges, values: list[Any], what: str) -> list[Any]:
    """There is one for each row that the caller gave."""
    places = np.arange(len(edges.ends)) if edges.places is None else edges.places
    if len(values) != len(places):
        raise ArgumentError(f"there are {len(places)} edges, but {len(values)} {what}")
    return [values[row] for row in np.flatnonzero(places >= 0).tolist()]


def read_edges(
    source: Any, select: Selector, vertices: Vertices | None = None, directed: bool | None = None, **options: object
) -> Edges:
    """The options are among ROW_OPTIONS."""
    if "time" in options and (rivals := options.keys() & {"graph_column", "min_weight"}):
        raise ArgumentError(f"time cannot be combined with {min(rivals)}")
    listed = {}
    for keyword, item in (("edge_labels", "label"), ("time", "time")):
        value = options.pop(keyword, None)
        if value is None or isinstance(value, (str, int)):
            options |= {} if value is None or (keyword, value) == ("edge_labels", "none") else {keyword: value}
        elif _is_sparse(source) or isinstance(value, (set, frozenset, dict)) or not isinstance(value, Iterable):
            raise ArgumentError(
                f"{keyword} is the name of a column or attribute, or a {item} for each of a list of edges"
            )
        else:
            listed[keyword] = value
    edges = _read_rows(source, select, vertices, directed, options)
    if "edge_labels" in listed:
        edges.labels = _values_of_kept_rows(edges, as_list(listed["edge_labels"]), "edge labels")
    if "time" in listed:
        edges.times = _values_of_kept_rows(edges, listed_times(listed["time"]), "times")
    if edges.times is not None and edges.directed is False:
        raise ArgumentError("an event goes from one vertex to another, so time needs a directed graph")
    return edges


def _read_rows(
    source: Any, select: Selector, vertices: Vertices | None, directed: bool | None, options: dict[str, object]
) -> Edges:
    filters = "keep" in options or "min_weight" in options
    is_object = is_instance(source, "networkx", "Graph") or is_instance(source, "igraph", "Graph")
    is_matrix = _is_sparse(source) and len(source.shape) == 2
    has_columns_apart = not is_object and bool(
        options.get("bipartite") or (is_matrix and source.shape[0] != source.shape[1])
    )
    sides = listed_sides(vertices) if has_columns_apart and vertices is not None else None
    listed = None if vertices is None or has_columns_apart else listed_vertices(vertices)
    if has_columns_apart and is_matrix:
        sides = sides or listed_sides(source.shape)
        if tuple(map(len, sides)) != source.shape:
            raise ArgumentError(f"the matrix has the shape {source.shape}, but vertices has {tuple(map(len, sides))}")

    is_frame = is_instance(source, "pandas", "DataFrame")
    if is_frame or hasattr(source, "__arrow_c_stream__"):
        table = PandasTable(source) if is_frame else ArrowTable(source)
        return from_table(table, listed, {**options, "directed": directed}, select, sides)
    if "graph_column" in options:
        raise ArgumentError("graph_column is for files and pandas frames or Arrow tables")
    if "columns" in options and "min_weight" not in options:
        raise ArgumentError("columns is for files and pandas frames or Arrow tables; elsewhere it names only a weight")
    if is_object:
        edges = (from_networkx if is_instance(source, "networkx", "Graph") else from_igraph)(source, listed)
    else:
        edges = _from_other(source, listed, filters or "edge_labels" in options or "time" in options)
    if "edge_labels" in options:
        edges.labels = _named_values(edges, "edge_labels", options.pop("edge_labels"))
    if "time" in options:
        edges.times = _named_values(edges, "time", options.pop("time"))
    if has_columns_apart:
        separate_columns(edges, listed_sides(source.shape) if is_matrix else sides)
        edges.vertices = [vertex for side in sides for vertex in side] if sides else edges.vertices
    elif options.get("bipartite"):
        separate_by_attribute(edges)
    if filters:
        # A symmetric matrix has each weight twice, and it counts once, as in its Matrix Market file.
        apart = (edges.directed if directed is None else directed) or (is_matrix and is_symmetric(source))
        filter_edges(edges, {**options, "directed": bool(apart), "bipartite": None}, select)
    return edges
