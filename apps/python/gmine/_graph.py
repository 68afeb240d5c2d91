"""A graph in the library, with a method for each job."""

from __future__ import annotations

import csv
import ctypes
import os
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NoReturn, overload

import numpy as np
from numpy.typing import NDArray

from ._cells import Cells
from ._context import Context, default_context
from ._edges import SPARSE_IDS_ADVICE, Edges, Vertices
from ._errors import ArgumentError, InputError, warn
from ._handle import Handle, apply_vertex_files, copy_to_library
from ._labels import Labels, LabelSource
from ._library import RowsCallback, c_strings, c_text, lib, quick
from ._options import OPTIONS, FilePath, LoadOptions, Share, Sizes, option_list, size_bounds, sizes_text, takes_options
from ._patterns import Anchors, MatchOptions, anchor_texts, own_edge_labels, own_labels, pattern_text
from ._sources import ROW_OPTIONS, read_edges
from ._table import Converter, Table
from ._times import time_of_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Indices are suspected of being ids when they leave more vertices than this, and most of them, without an edge.
_MANY_ISOLATED = 100_000
_ROWS_AT_A_TIME = 4096
_SAMPLES_AT_A_TIME = 64
_SAMPLED_EDGES_AT_A_TIME = 1 << 23
PATHS = (str, bytes, os.PathLike)


def _reals(texts: NDArray[Any]) -> NDArray[Any]:
    return np.array([float(text or "nan") for text in texts])


class Graph:
    """A simple graph: repeated edges merge and self-loops go. It is a copy, and never changes.

    Jobs use direction if the graph has it; pass `directed=False` to one to ignore it.
    """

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

    @takes_options("count-patterns")
    def count_patterns(
        self,
        size: Sizes | None = None,
        *,
        non_induced: bool = False,
        labels: bool = False,
        directed: bool | None = None,
        per: str | None = None,
        error: Share | None = None,
        confidence: Share | None = None,
        seed: int | None = None,
    ) -> Table:
        """Counts every connected pattern of a size, or of the sizes (first, last), as induced subgraphs.

        With `error`, the counts are estimates, and the columns `low` and `high` bound them.
        """
        options = {"non_induced": non_induced, "labels": labels, "directed": self._uses_direction(directed)}
        sampling = {"error": error, "confidence": confidence, "seed": seed}
        cells = self._run("count-patterns", size=sizes_text(size), per=per, **options, **sampling)
        return self._table(cells)

    @takes_options("count-cliques")
    def count_cliques(
        self,
        size: Sizes | None = None,
        *,
        maximal: bool = False,
        per: str | None = None,
        error: Share | None = None,
        confidence: Share | None = None,
        seed: int | None = None,
    ) -> Table:
        """Counts the cliques of a size, of the sizes (first, last), or of "all". With `error`, it estimates them."""
        options = {"maximal": maximal, "per": per, "error": error, "confidence": confidence, "seed": seed}
        return self._table(self._run("count-cliques", size=sizes_text(size), **options))

    @takes_options("count-cliques")
    def list_cliques(
        self, size: Sizes | None = None, *, maximal: bool = False, limit: int | None = None
    ) -> Generator[tuple[Any, ...], None, None]:
        """Yields the vertices of each clique that count_cliques() counts, in the manner of list_matches()."""
        options = option_list("count-cliques", {"maximal": maximal, "limit": limit})
        sizes = sizes_text(size) or OPTIONS["count-cliques"]["size"].default_value.decode()
        self._check_options("count-cliques", [*options, "list", f"size={sizes}"])
        return self._stream_rows(lib.gmine_list_cliques, *size_bounds(sizes), c_strings(options))

    @overload
    def match(self, pattern: object, *, per: None = None, **options: Unpack[MatchOptions]) -> int: ...
    @overload
    def match(self, pattern: object, *, per: str, **options: Unpack[MatchOptions]) -> Table: ...
    @overload
    def match(
        self,
        pattern: object,
        *,
        error: Share,
        confidence: Share | None = None,
        seed: int | None = None,
        **options: Unpack[MatchOptions],
    ) -> Table: ...
    @takes_options("match")
    def match(
        self,
        pattern: object,
        *,
        induced: bool = False,
        pattern_labels: Iterable[Hashable] | None = None,
        pattern_edge_labels: Iterable[Hashable] | None = None,
        anchor: Anchors | None = None,
        mappings: bool = False,
        directed: bool | None = None,
        per: str | None = None,
        error: Share | None = None,
        confidence: Share | None = None,
        seed: int | None = None,
    ) -> int | Table:
        """Counts the copies of one pattern, each subgraph once. The pattern may also be any source of a Graph.

        `anchor` maps vertices of the pattern to those of the graph. With `per` the result is a table, and so it is
        with `error`, since an estimate must not pass for a count.
        """
        table = self.match_table(
            pattern,
            induced=induced,
            pattern_labels=pattern_labels,
            pattern_edge_labels=pattern_edge_labels,
            anchor=anchor,
            mappings=mappings,
            directed=directed,
            per=per,
            error=error,
            confidence=confidence,
            seed=seed,
        )
        if per is not None or error is not None:
            return table
        if len(table) > 1:
            raise ArgumentError(f"the file holds {len(table)} queries; match_table() gives a row for each")
        return int(table[0]["count"])

    @takes_options("match")
    def match_table(
        self,
        pattern: object,
        *,
        induced: bool = False,
        pattern_labels: Iterable[Hashable] | None = None,
        pattern_edge_labels: Iterable[Hashable] | None = None,
        anchor: Anchors | None = None,
        mappings: bool = False,
        directed: bool | None = None,
        per: str | None = None,
        error: Share | None = None,
        confidence: Share | None = None,
        seed: int | None = None,
    ) -> Table:
        """The count of match() beside its `pattern`, with a row for each `query` of a file that holds several."""
        options = self._match_options(
            pattern, pattern_labels, pattern_edge_labels, anchor, directed, induced=induced, mappings=mappings
        )
        sampling = {"error": error, "confidence": confidence, "seed": seed}
        return self._table(self._run("match", per=per, **options, **sampling))

    @takes_options("match")
    def list_matches(
        self,
        pattern: object,
        *,
        induced: bool = False,
        pattern_labels: Iterable[Hashable] | None = None,
        pattern_edge_labels: Iterable[Hashable] | None = None,
        anchor: Anchors | None = None,
        mappings: bool = False,
        directed: bool | None = None,
        limit: int | None = None,
    ) -> Generator[tuple[Any, ...], None, None]:
        """Yields each copy that match() counts, as the vertices that play the pattern's, in no fixed order.

        The search runs as rows are taken, in bounded memory, and stops when the iterator is closed or dropped.
        """
        options = self._match_options(
            pattern, pattern_labels, pattern_edge_labels, anchor, directed, induced=induced, mappings=mappings
        )
        options |= {"list": True, "limit": limit}
        self._check_options("match", option_list("match", options))
        text = c_text(str(options.pop("pattern")))
        return self._stream_rows(lib.gmine_list_matches, text, c_strings(option_list("match", options)))

    @takes_options("orbits")
    def orbits(
        self, size: int | None = None, *, edges: bool = False, directed: bool = False, per: str | None = None
    ) -> NDArray[Any]:
        """Counts the induced graphlets that hold each vertex, or edge, in each position. Column i is ORCA's orbit i.

        Row i belongs to vertices[i]. With `edges`, it belongs to edge i of the source as given, so a repeated or
        reversed edge repeats its row and a self-loop or a dropped row has zeros; for a file, the rows are those
        of orbit_table().
        The type is uint64, or object, with Python integers, if a count passes 2**64 - 1.
        It uses direction only with `directed=True`, and the manual says how those orbits are numbered.
        """
        cells = self._run("orbits", size=size, edges=edges, directed=directed, per=per)
        id_count = 1 if per == "graph" else self._holds_graphs + (2 if edges else 1)
        counts = cells.block(id_count, cells.column_count - id_count)
        if not edges and not self._holds_graphs:
            self._warn_of_gaps(cells)
        if not edges or self._edges is None:
            return counts
        ends, places = self._edges.ends, self._edges.places

        def keys(pairs: NDArray[Any]) -> NDArray[np.uint64]:
            return np.asarray(pairs.min(axis=1).astype(np.uint64) << np.uint64(32) | pairs.max(axis=1))

        given = np.zeros((len(ends) + 1, counts.shape[1]), counts.dtype)
        proper = np.flatnonzero(ends[:, 0] != ends[:, 1])
        given[proper] = counts[np.searchsorted(keys(cells.block(id_count - 2, 2)), keys(ends[proper]))]
        return given[:-1] if places is None else given[places]

    def _warn_of_gaps(self, cells: Cells) -> None:
        """Whoever reads an array takes its rows for the ids from 0, or from 1."""
        if self._has_listed_vertices or (self._edges and not self._edges.ids_are_found) or not cells.row_count:
            return
        ids = self.vertices if self._edges else cells.column(0)
        if isinstance(ids[0], (int, np.integer)) and all(isinstance(vertex, int) for vertex in self._vertices or ()):
            numbers = np.array(ids, object if self._edges else None)
            if numbers[0] > 1 or (numbers[1:] > numbers[:-1] + 1).any():
                warn(
                    "the ids have gaps, and an id with no edge has no row; "
                    "graph.vertices names the rows, and vertices= lists those that need one"
                )

    @takes_options("orbits")
    def orbit_table(
        self, size: int | None = None, *, edges: bool = False, directed: bool = False, per: str | None = None
    ) -> Table:
        """The counts of orbits() beside their `vertex`, or their `source` and `target`, with each edge once."""
        return self._table(self._run("orbits", size=size, edges=edges, directed=directed, per=per))

    @takes_options("frequent")
    def frequent(
        self,
        min_support: int | str,
        *,
        max_edges: int | str | None = None,
        directed: bool = False,
        list_graphs: bool = False,
    ) -> Table:
        """Finds every connected labelled pattern whose support reaches `min_support`, such as "10%".

        Support is the minimum image, and in a collection the number of graphs that hold the pattern.
        It uses direction only with `directed=True`.
        """
        cells = self._run(
            "frequent", min_support=min_support, max_edges=max_edges, directed=directed, list_graphs=list_graphs
        )
        return self._table(cells)

    @takes_options("motifs")
    def motifs(
        self,
        size: int | None = None,
        *,
        null: str | None = None,
        samples: int | None = None,
        seed: int | None = None,
        directed: bool | None = None,
        labels: bool = False,
        profile: bool = False,
        pattern: object = None,
        pattern_labels: Iterable[Hashable] | None = None,
        induced: bool = False,
    ) -> Table:
        """Compares the census, or the count of one `pattern` as match() takes it, with those of random graphs.

        `z` and `profile` are NaN where `sd` is 0.
        """
        counted = (
            {"directed": self._uses_direction(directed), "pattern_labels": self._labels.row(pattern_labels)}
            if pattern is None
            else self._match_options(pattern, pattern_labels, None, None, directed)
        )
        options = {"null": null, "samples": samples, "seed": seed, "labels": labels, "profile": profile}
        if counted.pop("pattern_edge_labels", None):
            raise ArgumentError("random graphs have no edge labels, so the pattern must have none")
        cells = self._run("motifs", size=size, induced=induced, **options, **counted)
        converters: dict[str, Converter] = dict.fromkeys(("mean", "sd", "z", "p", "p_low", "q", "profile"), _reals)
        return Table(cells, converters | {"labels": self._labels.tuples})

    @takes_options("null-graphs")
    def null_graphs(
        self,
        samples: int = 1,
        *,
        null: str | None = None,
        first: int = 1,
        seed: int | None = None,
        directed: bool | None = None,
    ) -> Iterator[NDArray[Any]]:
        """Yields the random graphs that motifs() compares with, each as an array of the shape (edges, 2).

        They are drawn a few at a time, as they are taken. A vertex may have no edge; `vertices` lists them all.
        """
        options = {"null": null, "seed": seed, "directed": self._uses_direction(directed)}
        self._check_options("null-graphs", option_list("null-graphs", {"samples": samples, "first": first, **options}))
        at_once = max(1, min(_SAMPLES_AT_A_TIME, _SAMPLED_EDGES_AT_A_TIME // (self.info()["edges"] + 1)))

        def draw(done: int) -> list[NDArray[Any]]:
            count = min(at_once, samples - done)
            cells = self._run("null-graphs", first=first + done, samples=count, **options)
            return np.split(self._vertices_of(cells.block(1, 2)), count)

        return chain.from_iterable(map(draw, range(0, samples, at_once)))

    @takes_options("temporal")
    def temporal(
        self,
        within: float | str,
        pattern: str | None = None,
        *,
        pattern_labels: Iterable[Hashable] | None = None,
        pattern_edge_labels: Iterable[Hashable] | None = None,
        ties: str | None = None,
        per: str | None = None,
    ) -> Table:
        """Counts the 36 patterns of three events, or one pattern, in a graph that was made with `time`."""
        labels = self._label_options(pattern_labels, pattern_edge_labels)
        return self._table(self._run("temporal", within=within, pattern=pattern, ties=ties, per=per, **labels))

    @takes_options("temporal")
    def list_temporal(
        self,
        within: float | str,
        pattern: str,
        *,
        pattern_labels: Iterable[Hashable] | None = None,
        pattern_edge_labels: Iterable[Hashable] | None = None,
        ties: str | None = None,
        limit: int | None = None,
    ) -> Generator[tuple[Any, ...], None, None]:
        """Yields each instance's vertices and then its events' times, in the manner of list_matches().

        A time is an int, a Decimal if it has a fraction, or ISO 8601 text if the times are dates.
        """
        labels = self._label_options(pattern_labels, pattern_edge_labels)
        options = option_list("temporal", {"within": within, "ties": ties, "limit": limit, **labels})
        self._check_options("temporal", [*options, "list", f"pattern={pattern}"])
        return self._stream_rows(lib.gmine_list_temporal, c_text(pattern), c_strings(options))

    def save(self, path: FilePath) -> None:
        """Stores the graph as a .gmg file, which loads fast. Vertices and labels are stored as their str()."""
        name = c_text(os.fsdecode(path))
        # Jobs work on numbers, so only now does the library need a graph with the caller's names.
        named = self._edges is not None and not isinstance(self.vertices, range)

        def save() -> None:
            handle = self._copy_to_library(True) if named else self._handle
            self._worker.check(lib.gmine_graph_save, handle.graph, name)

        self._worker.call(save)

    def _uses_direction(self, directed: bool | None) -> bool:
        return self._directed if directed is None else directed

    def _label_options(
        self, labels: Iterable[Hashable] | None, edge_labels: Iterable[Hashable] | None
    ) -> dict[str, object]:
        return {"pattern_labels": self._labels.row(labels), "pattern_edge_labels": self._edge_labels.row(edge_labels)}

    def _match_options(
        self,
        pattern: object,
        labels: Iterable[Hashable] | None,
        edge_labels: Iterable[Hashable] | None,
        anchor: Anchors | None,
        directed: bool | None,
        **switches: bool,
    ) -> dict[str, object]:
        directed = self._uses_direction(directed)
        own_vertices = None
        if isinstance(pattern, PATHS):
            text = os.fsdecode(pattern)
        else:
            edges = read_edges(pattern, self._select_rows)
            text, own_vertices = pattern_text(edges, directed), edges.vertices
            labels = own_labels(edges, self._labels, self.info()["labels"] > 0) if labels is None else labels
            edge_labels = own_edge_labels(edges, self._edge_labels) if edge_labels is None else edge_labels
        return {
            "pattern": text,
            **self._label_options(labels, edge_labels),
            "anchor": anchor_texts(anchor or {}, own_vertices, self._edges.vertices if self._edges else None),
            "directed": directed,
            **switches,
        }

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
