"""A graph in the library, with a method for each job."""

from __future__ import annotations

import os
from collections.abc import Generator, Hashable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from ._cells import Cells
from ._errors import ArgumentError, warn
from ._library import c_strings, c_text, lib
from ._loaded_graph import PATHS, LoadedGraph
from ._options import OPTIONS, Share, Sizes, option_list, size_bounds, sizes_text, takes_options
from ._patterns import Anchors, MatchOptions, anchor_texts, own_edge_labels, own_labels, pattern_text
from ._sources import read_edges
from ._table import Converter, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SAMPLES_AT_A_TIME = 64
_SAMPLED_EDGES_AT_A_TIME = 1 << 23


def _reals(texts: NDArray[Any]) -> NDArray[Any]:
    return np.array([float(text or "nan") for text in texts])


class Graph(LoadedGraph):
    """A simple graph: repeated edges merge and self-loops go. It is a copy, and never changes.

    Jobs use direction if the graph has it; pass `directed=False` to one to ignore it.
    """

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
