"""A graph in the library, and the ways in which edges in memory get there."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np

from ._cells import Cells
from ._context import Context
from ._edges import Edges, numbers_of
from ._finaliser import Finaliser
from ._labels import Labels
from ._library import SCRATCH_SIZE, c_strings, lib, quick
from ._options import option_list
from ._times import times_for_library

# By the graphs that are not yet freed. Held from here, a context cannot be collected in one cycle with its graph.
_contexts: dict[int | None, Context] = {}


def _free(graph: ctypes.c_void_p) -> None:
    context = _contexts.pop(graph.value)
    lib.gmine_graph_free(graph)
    del context


class Handle:
    """Owns a C graph, and keeps its context alive until the graph has been freed."""

    def __init__(self, context: Context, create: Callable[..., int], *arguments: object) -> None:
        """Runs on the context's worker."""
        worker = context._worker
        self.graph = ctypes.c_void_p()
        worker.check(create, worker.context, *arguments, self.graph)
        _contexts[self.graph.value] = context
        self._finaliser = Finaliser(partial(methodcaller("later", partial(_free, self.graph)), worker))


def _struct_of(*arrays: Any) -> ctypes.Array[ctypes.c_void_p]:
    """The caller keeps the arrays alive."""
    return (ctypes.c_void_p * len(arrays))(*(ctypes.cast(array, ctypes.c_void_p) for array in arrays))


def copy_to_library(
    context: Context,
    edges: Edges,
    labels: tuple[Labels, Labels],
    named: bool,
    graphs: Sequence[Any] | None = None,
    /,
    **options: object,
) -> Handle:
    """Runs on the context's worker. The labels are those of the vertices and of the edges.

    Unless `named`, the library's ids are the numbers of the vertices, and of a collection's graphs.
    """
    ends = edges.ends.astype(np.uint64)
    ids = c_strings([str(vertex) for vertex in edges.vertices]) if named else None
    texts = [None if pointers is None else pointers.ctypes for pointers in map(Labels.pointers, labels)]
    listed = c_strings(option_list("load", {**options, "bipartite": edges.bipartite}))
    if (starts := edges.first_vertices) is not None:
        names = c_strings([str(graph) for graph in graphs]) if named and graphs else None
        arrays = _struct_of(names, ids, *texts)
        return Handle(
            context,
            lib.gmine_collection_from_edges,
            ends.ctypes,
            len(ends),
            starts.ctypes,
            len(starts) - 1,
            arrays,
            listed,
        )
    if edges.times is not None:
        times = times_for_library(edges.times)
        forms = (None, c_strings(times)) if isinstance(times, list) else (times.ctypes, None)
        arrays = _struct_of(*forms, ids, *texts)
        return Handle(context, lib.gmine_graph_from_events, ends.ctypes, len(ends), len(edges.vertices), arrays, listed)
    arguments = ends.ctypes, len(ends), len(edges.vertices), ids, *texts, listed
    return Handle(context, lib.gmine_graph_from_labelled_edges, *arguments)


def labels_by_id(handle: Handle, vertex_count: int) -> dict[str, str]:
    """Runs on the context's worker. Empty if the graph has no labels."""
    scratch = ctypes.create_string_buffer(SCRATCH_SIZE)
    id_of, label_of = quick.gmine_graph_vertex_id, quick.gmine_graph_vertex_label
    labelled = range(vertex_count if label_of(handle.graph, 0, scratch) else 0)
    return {id_of(handle.graph, v, scratch).decode(): label_of(handle.graph, v, scratch).decode() for v in labelled}


def apply_vertex_files(context: Context, edges: Edges, options: Mapping[str, object]) -> list[str] | None:
    """Has the library read `vertices` and `vertex_labels`, in which vertices go by their str(). Returns the labels."""
    worker = context._worker
    if edges.count_is_guessed and not edges.bipartite and "vertices" in options:
        used, places = np.unique(edges.ends, return_inverse=True)
        edges.ends, edges.vertices = places.reshape(-1, 2).astype(np.uint32), used.tolist()

    def read() -> tuple[list[str], dict[str, str]]:
        handle, table = copy_to_library(context, edges, (Labels(), Labels()), True, **options), ctypes.c_void_p()
        worker.check(lib.gmine_graph_vertices, handle.graph, None, table)
        ids = list(map(str, Cells(table.value).column(0).tolist()))
        return ids, labels_by_id(handle, len(ids))

    ids, labels = worker.call(read)
    if "vertices" in options:
        own: dict[str, Any] = {str(vertex): vertex for vertex in edges.vertices}
        numeric = all(isinstance(vertex, int) for vertex in own.values())
        edges.ends = numbers_of(list(own), ids)[edges.ends]
        edges.vertices = [own.get(text, int(text) if numeric and text.isdecimal() else text) for text in ids]
        edges.count_is_guessed = edges.ids_are_found = False
        if attribute := edges.attribute:
            edges.attribute = lambda key: list(map(dict(zip(own, attribute(key), strict=True)).get, ids))
    return [labels[text] for text in ids] if labels else None
