"""The graphs of a collection in memory, as one list of edges whose vertices come graph by graph."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._edges import Edges, from_array, from_tensor, is_instance, is_missing, numbers_of
from ._errors import ArgumentError


def _agreed(values: Sequence[Any], what: str) -> bool:
    """Whether all are given. Either all are, or none is."""
    given = [value is not None for value in values]
    if any(given) and not all(given):
        raise ArgumentError(f"graph {given.index(True)} has {what}, but graph {given.index(False)} has none")
    return any(given)


def join_labels(labels: Sequence[list[Any] | None], sizes: Sequence[int], what: str) -> list[Any] | None:
    """A graph with nothing to label needs no labels."""
    lists = [[] if own is None and not size and any(labels) else own for own, size in zip(labels, sizes, strict=True)]
    return list(chain.from_iterable(filter(None, lists))) if _agreed(lists, what) else None


def join(members: Sequence[Edges], directed: bool | None) -> Edges:
    says = {member.directed for member in members} - {None}
    if len(says) > 1 and directed is None:
        raise ArgumentError("some of the graphs are directed and some are not; directed=False ignores direction")
    starts = np.cumsum([0, *(len(member.vertices) for member in members)], dtype=np.uint64)
    counts = [len(member.ends) for member in members]
    ends = np.concatenate([np.empty((0, 2), np.uint32), *(member.ends for member in members)])
    ends += np.repeat(starts[:-1].astype(np.uint32), counts)[:, None]
    joined = Edges(ends, list(chain.from_iterable(member.vertices for member in members)), min(says, default=None))  # type: ignore[type-var]
    joined.first_vertices = starts
    joined.labels = join_labels([member.labels for member in members], counts, "edge labels")
    if any(member.places is not None for member in members):
        own = (np.arange(len(member.ends)) if member.places is None else member.places for member in members)
        firsts = np.cumsum([0, *counts[:-1]])
        joined.places = np.concatenate([np.where(p < 0, -1, p + first) for p, first in zip(own, firsts, strict=True)])
    return joined


def from_batch(edge_index: Any, batch: Any, count: int | None) -> Edges:
    graphs = np.asarray(batch.detach().cpu() if is_instance(batch, "torch", "Tensor") else batch)
    if graphs.ndim != 1 or (graphs.size and graphs.dtype.kind not in "iu"):
        raise ArgumentError("batch has one whole number for each vertex: that of its graph")
    if graphs.size and (graphs[0] < 0 or (graphs[1:] < graphs[:-1]).any()):
        raise ArgumentError("batch must not be negative and must never fall, as in PyTorch Geometric")
    needed = int(graphs[-1]) + 1 if graphs.size else 0
    if count is not None and count < needed:
        raise ArgumentError(f"batch names graph {needed - 1}, but there are only {count} graphs")
    if is_instance(edge_index, "torch", "Tensor"):
        edges = from_tensor(edge_index, range(len(graphs)))
    elif np.ndim(edge_index) == 2 and len(edge_index) == 2:
        edges = from_array(np.asarray(edge_index).T, range(len(graphs)))
    else:
        raise ArgumentError("with batch, the source is an edge_index, of the shape (2, edges)")
    edges.first_vertices = np.searchsorted(graphs, np.arange(1 + (needed if count is None else count))).astype(
        np.uint64
    )
    return edges


def separate_graphs(edges: Edges, has_all_vertices: bool) -> tuple[list[Any], NDArray[Any]]:
    """Gives each of `edges.graphs` vertices of its own. Returns the graphs, and each new vertex's old number."""
    assert edges.graphs is not None
    names = list(dict.fromkeys(edges.graphs))
    if any(is_missing(name) or name == "" for name in names):
        raise ArgumentError("graph_column needs a graph in every row; keep= can drop the rows that have none")
    names.sort(key=lambda name: (isinstance(name, str), name))
    count = max(1, len(edges.vertices))
    keys = numbers_of(edges.graphs, names).astype(np.int64)[:, None] * count + edges.ends
    used = np.arange(len(names) * len(edges.vertices)) if has_all_vertices else np.unique(keys)
    edges.ends = np.searchsorted(used, keys).astype(np.uint32)
    edges.vertices = [edges.vertices[number] for number in (used % count).tolist()]
    edges.first_vertices = np.searchsorted(used, np.arange(len(names) + 1) * count).astype(np.uint64)
    edges.graphs = None
    if edges.heavy_rows is not None:
        edges.keep(edges.heavy_rows)
    return names, used % count
