"""Gives a source to the library, runs its jobs, and names their results' vertices as the source did."""

from __future__ import annotations

import csv
import ctypes
import os
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._cells import Cells
from ._context import Context, default_context
from ._edges import SPARSE_IDS_ADVICE, Edges, Vertices
from ._errors import ArgumentError, InputError, warn
from ._handle import Handle, apply_vertex_files, copy_to_library
from ._labels import Labels, LabelSource
from ._library import RowsCallback, c_strings, c_text, lib, quick
from ._options import OPTIONS, FilePath, LoadOptions, option_list, takes_options
from ._sources import ROW_OPTIONS, read_edges
from ._table import Converter, Table
from ._times import time_of_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Indices are suspected of being ids when they leave more vertices than this, and most of them, without an edge.
_MANY_ISOLATED = 100_000
_ROWS_AT_A_TIME = 4096
PATHS = (str, bytes, os.PathLike)


class LoadedGraph:
    """All of a Graph but its jobs."""

    _holds_graphs = False

    @takes_options("load")
    def __init__(
        self,
        source: object,
        *,
        vertices: Vertices | FilePath | None = None,
        labels: LabelSource | None = None,
        directed: bool | None = None,
        context: Context | None = None,
        **options: Unpack[LoadOptions],
    ) -> None:
        """Reads or copies a graph.

        Args:
            source: A path; pairs of vertices; a NumPy array of the shape (edges, 2); a PyTorch edge_index, of the
                shape (2, edges); a SciPy sparse matrix; a networkx or igraph graph; a pandas frame; or a table with
                the Arrow stream interface.
            vertices: Their number, or all of them in the order wanted. This is how a list of edges gets isolated
                vertices. For a sparse matrix or igraph, names for the vertices 0, 1, ... For a bipartite graph, a
                pair of those. A path is a table of vertices.
            labels: The name of a node attribute, a mapping from vertices, or a sequence in the vertices' order.
            context: By default, default_context().

        A source in memory takes all options but those that say how a file is written. networkx and igraph graphs
        set `directed` themselves. In memory, `edge_labels` and `time` may also be a value for each edge.
        """
        if context is not None and not isinstance(context, Context):
            raise TypeError(f'context is a gmine.Context, such as Context(device="cuda"), not {context!r}')
        self._context = default_context() if context is None else context
        self._worker = self._context._worker
        self._edges: Edges | None = None
        self._vertices: Sequence[Any] | None = None
        given: dict[str, Any] = {
            key: value for key, value in options.items() if value is not None and value is not False
        }
        if settings := sorted(given.keys() & OPTIONS["settings"].keys()):
            raise ArgumentError(f"{settings[0]} is a setting; pass context=gmine.Context({settings[0]}=...)")
        if "graph_column" in given and not self._holds_graphs:
            raise ArgumentError("graph_column makes several graphs, which gmine.Collection takes")
        if "time" in given and self._holds_graphs:
            raise ArgumentError("time needs one graph, which gmine.Graph takes")
        if isinstance(vertices, PATHS):
            given["vertices"], vertices = vertices, None
        self._has_listed_vertices = vertices is not None or "vertices" in given
        self._listed_numbers = "vertices" in given and given.get("ids") != "text"
        if not isinstance(source, PATHS):
            self._copy(source, vertices, labels, directed, given)
            return
        if vertices is not None or labels is not None:
            raise ArgumentError("a file takes vertices=PATH, and labels from vertex_labels=PATH or label_column")
        self._directed = bool(directed)
        self._labels = Labels()
        self._labels.attribute = given.get("label_column")
        for keyword in ("edge_labels", "time"):
            if not isinstance(given.get(keyword, ""), (str, int)):
                raise ArgumentError(f"for a file, {keyword} is a column or an attribute")
        self._edge_labels = Labels.of_edges(None, given.get("edge_labels"))
        listed = c_strings(option_list("load", {"directed": directed, **given, "copy": options.get("copy", True)}))
        load = partial(Handle, self._context, lib.gmine_graph_load, c_text(os.fsdecode(source)), listed)
        self._handle = self._worker.call(load)
        if self._holds_graphs != ("graphs" in self.info()):
            kind = "one graph, which gmine.Graph" if self._holds_graphs else "several graphs, which gmine.Collection"
            raise InputError(f"{os.fsdecode(source)} holds {kind} takes")

    def _read(
        self, source: Any, vertices: Any, labels: Any, directed: bool | None, given: dict[str, Any]
    ) -> tuple[Edges, Any]:
        """Returns the edges, and the source of the vertices' labels."""
        given = dict(given)
        for_rows = {keyword: given.pop(keyword) for keyword in ROW_OPTIONS if keyword in given}
        edges = read_edges(source, self._select_rows, vertices, directed, **for_rows)
        if labels is not None and (rivals := given.keys() & {"label_column", "vertex_labels"}):
            raise ArgumentError(f"labels and {min(rivals)} cannot be combined")
        default = given.get("default_label")
        if given.keys() & {"vertices", "vertex_labels"}:
            if labels is not None:
                given.pop("default_label", None)
            labels = apply_vertex_files(self._context, edges, given) or labels
        elif unused := sorted(given.keys() - {"label_column", "default_label", "copy"}):
            raise ArgumentError(f"{unused[0]} applies only to a graph that is read from a file")
        else:
            labels = str(given["label_column"]) if "label_column" in given else labels
            if default is not None and labels is None:
                raise ArgumentError("default_label needs labels, label_column or vertex_labels")
        if edges.count_is_guessed and len(edges.vertices) > _MANY_ISOLATED + 2 * edges.ends.size:
            warn(f"most of the vertices 0 to {len(edges.vertices) - 1} have no edge; {SPARSE_IDS_ADVICE}")
        return edges, labels

    def _copy(
        self, source: object, vertices: Any, labels: LabelSource | None, directed: bool | None, given: dict[str, Any]
    ) -> None:
        self._check_options("load", option_list("load", {**given, "edge_labels": None, "time": None}))
        edges, found = self._read(source, vertices, labels, directed, given)
        if directed and edges.directed is False:
            raise ArgumentError("the graph is undirected, so it has no direction to keep")
        self._directed = bool(edges.directed) if directed is None else directed
        self._labels = Labels(found, edges, given.get("default_label"))
        self._labels.attribute = self._labels.attribute or (labels if isinstance(labels, str) else None)
        self._edge_labels = Labels.of_edges(edges, given.get("edge_labels"))
        # Without what would keep the source alive.
        self._edges = replace(edges, attribute=None, edge_values=dict, labels=None)
        self._vertices = edges.vertices
        self._handle = self._worker.call(partial(self._copy_to_library, False))

    def _copy_to_library(self, named: bool) -> Handle:
        assert self._edges is not None
        labels = self._labels, self._edge_labels
        return copy_to_library(self._context, self._edges, labels, named, self._graph_names(), directed=self._directed)

    def _graph_names(self) -> Sequence[Any] | None:
        return None

    def _select_rows(self, text: bytes, options: Mapping[str, object]) -> Cells:
        def select() -> Cells:
            table = ctypes.c_void_p()
            self._worker.check(
                lib.gmine_select_rows, self._worker.context, text, c_strings(option_list("load", options)), table
            )
            return Cells(table.value)

        return self._worker.call(select)

    @property
    def context(self) -> Context:
        return self._context

    @property
    def directed(self) -> bool:
        return self._directed

    @property
    def vertices(self) -> Sequence[Any]:
        """The vertices in the order of the rows of orbits(). A file's are all int or all str."""
        if self._vertices is None:
            ids = self._cells(lib.gmine_graph_vertices, None).column(self._holds_graphs).tolist()
            # The library keeps numbers as text unless they rise.
            numeric = self._listed_numbers and all(str(text).isascii() and str(text).isdecimal() for text in ids)
            self._vertices = list(map(int, ids)) if numeric else ids
        if isinstance(self._vertices, list):
            self._vertices = tuple(self._vertices)
        return self._vertices

    def __repr__(self) -> str:
        info = self.info()
        links = f"{info['arcs']} arcs" if self._directed else f"{info['edges']} edges"
        return f"<gmine.Graph of {info['vertices']} vertices and {links}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a gmine.Graph cannot be pickled; send its source, or a file from save(), to the other process")

    def info(self) -> dict[str, int]:
        """The numbers of vertices and edges, the largest degree, and what was dropped."""
        return Table(self._run("info", directed=self._directed))[0]

    def save(self, path: FilePath) -> None:
        """Stores the graph as a .gmg file, which loads fast. Vertices and labels are stored as their str()."""
        name = c_text(os.fsdecode(path))
        # Jobs work on numbers, so only now does the library need a graph with the caller's names.
        named = self._edges is not None and not isinstance(self.vertices, range)

        def save() -> None:
            handle = self._copy_to_library(True) if named else self._handle
            self._worker.check(lib.gmine_graph_save, handle.graph, name)

        self._worker.call(save)

    def _check_options(self, scope: str, options: list[str]) -> None:
        worker = self._worker
        worker.call(partial(worker.check, lib.gmine_check_options, worker.context, c_text(scope), c_strings(options)))

    def _cells(self, function: Callable[..., int], *arguments: object) -> Cells:
        def run() -> Cells:
            table = ctypes.c_void_p()
            self._worker.check(function, self._handle.graph, *arguments, table)
            return Cells(table.value)

        return self._worker.call(run)

    def _run(self, job: str, **options: object) -> Cells:
        return self._cells(lib.gmine_run, c_text(job), c_strings(option_list(job, options)))

    @cached_property
    def _vertex_objects(self) -> NDArray[Any]:
        return np.fromiter(self.vertices, object, len(self.vertices))

    def _vertices_of(self, ids: NDArray[Any]) -> NDArray[Any]:
        """The caller's vertices for the library's ids."""
        if (
            self._edges is None
            and self._listed_numbers
            and ids.dtype == object
            and ids.size
            and isinstance(self.vertices[0], int)
        ):
            return np.asarray(np.frompyfunc(int, 1, 1)(ids))
        if self._edges is None or isinstance(self._vertices, range):
            return ids
        return np.asarray(self._vertex_objects[ids])

    def _table(self, cells: Cells) -> Table:
        return Table(cells, self._converters())

    def _converters(self) -> dict[str, Converter]:
        of_vertices: dict[str, Converter] = dict.fromkeys(("vertex", "source", "target"), self._vertices_of)
        return of_vertices | {"labels": self._labels.tuples, "edge_labels": self._edge_labels.tuples}

    def _tuples_of(self, rows: NDArray[Any], are_csv: bool) -> Iterable[tuple[Any, ...]]:
        if not are_csv:
            return map(tuple, self._vertices_of(rows).tolist())
        cliques = list(csv.reader(rows.tolist()))
        ids = np.array([vertex for clique in cliques for vertex in clique], object)
        are_numbers = self._edges is not None or isinstance(self.vertices[0], int)
        vertices = iter(self._vertices_of(ids.astype(np.uint64) if are_numbers else ids).tolist())
        return (tuple(islice(vertices, len(clique))) for clique in cliques)

    def _stream_rows(self, listing: Callable[..., int], *arguments: object) -> Generator[tuple[Any, ...], None, None]:
        worker = self._worker

        def take(_user: int, table: int) -> bool:
            try:
                cells = Cells(table, borrowed=True)
                # Cliques of several sizes come as their size and one CSV row.
                first = int(self._holds_graphs)
                names = cells.names()
                are_csv = names[first] == "size"
                end = names.index("t0") if "t0" in names else len(names)
                rows = cells.column(first + 1) if are_csv else cells.block(first, end - first)
                times = cells.block(end, len(names) - end) if end < len(names) else None
                size = int(cells.column(first).sum()) if are_csv else rows.size
                return not worker.send((rows, are_csv, cells.column(0) if first else None, times), size)
            except BaseException as failure:  # noqa: BLE001 - the caller raises it.
                worker.abandon(failure)
                return True

        def search() -> None:
            summary = ctypes.c_void_p()
            worker.check(listing, self._handle.graph, *arguments, RowsCallback(take), None, summary)
            quick.gmine_table_free(summary)

        batches = worker.stream(search)
        try:
            for rows, are_csv, graphs, times in batches:
                for first in range(0, len(rows), _ROWS_AT_A_TIME):
                    tuples = self._tuples_of(rows[first : first + _ROWS_AT_A_TIME], are_csv)
                    if graphs is not None:
                        names = self._converters()["graph"](graphs[first : first + _ROWS_AT_A_TIME]).tolist()
                        tuples = ((name, *row) for name, row in zip(names, tuples, strict=True))
                    if times is not None:
                        texts = times[first : first + _ROWS_AT_A_TIME].tolist()
                        tuples = ((*row, *map(time_of_text, own)) for row, own in zip(tuples, texts, strict=True))
                    yield from tuples
        finally:
            del batches  # That stops it. A call here could lose a Ctrl-C, since this may run as a finaliser.
