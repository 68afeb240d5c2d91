"""Many graphs, which every job takes in one pass."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._context import Context
from ._edges import Edges, as_list, is_instance
from ._errors import ArgumentError
from ._graph import Graph
from ._handle import labels_by_id
from ._labels import label_of_each_vertex
from ._library import lib
from ._loaded_graph import PATHS
from ._members import from_batch, join, join_labels, separate_graphs
from ._options import LoadOptions, takes_options
from ._table import Converter

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _for_each(value: Any, count: int, keyword: str) -> list[Any]:
    """A name or a path is the same for all graphs."""
    if value is None or isinstance(value, (*PATHS, int)):
        return [value] * count
    values = as_list(value)
    if len(values) != count:
        raise ArgumentError(f"there are {count} graphs, but {keyword} has {len(values)} items; it needs one for each")
    return values


class Collection(Graph):
    """Graphs in a fixed order. It has the methods of a Graph, whose counts are totals unless `per="graph"`.

    Tables with rows for vertices or edges start with the column `graph`, and so do listed rows.
    """

    _holds_graphs = True

    @takes_options("load")
    def __init__(
        self,
        source: object,
        *,
        batch: object = None,
        graph_count: int | None = None,
        vertices: Any = None,
        labels: Any = None,
        directed: bool | None = None,
        context: Context | None = None,
        **options: Unpack[LoadOptions],
    ) -> None:
        """Reads or copies the graphs.

        Args:
            source: A path; a list of anything that Graph takes, or of PyTorch Geometric's Data; a table with
                `graph_column`; a Batch; or an edge_index with `batch`.
            batch: The number of each vertex's graph.
            graph_count: With `batch`, for graphs with no vertex at the end.
            vertices: As for a Graph. For a list, one such for each graph.
            labels: The same, and so is `edge_labels`. An attribute's name serves all graphs.
            context: By default, default_context().
        """
        if batch is None and hasattr(source, "edge_index") and getattr(source, "batch", None) is not None:
            batched: Any = source
            source, batch, graph_count = batched.edge_index, batched.batch, getattr(batched, "num_graphs", graph_count)
        if batch is None and graph_count is not None:
            raise ArgumentError("graph_count applies only with batch")
        if batch is not None and isinstance(source, PATHS):
            raise ArgumentError("batch applies to an edge_index, and not to a file")
        self._batch = None if batch is None else (batch, graph_count)
        self._names: list[Any] | None = None
        super().__init__(source, vertices=vertices, labels=labels, directed=directed, context=context, **options)
        self._batch = None

    def _read(
        self, source: Any, vertices: Any, labels: Any, directed: bool | None, given: dict[str, Any]
    ) -> tuple[Edges, Any]:
        if self._batch:
            return self._read_batch(source, vertices, given), labels
        if "graph_column" in given:
            edges, labels = super()._read(source, vertices, labels, directed, given)
            by_vertex = None if labels is None else label_of_each_vertex(labels, edges)
            self._names, numbers = separate_graphs(edges, self._has_listed_vertices)
            return edges, by_vertex and [by_vertex[number] for number in numbers.tolist()]
        is_one = is_instance(source, "networkx", "Graph") or is_instance(source, "pandas", "DataFrame")
        if is_one or not isinstance(source, Iterable) or isinstance(source, dict) or getattr(source, "ndim", 3) == 2:
            raise ArgumentError(
                "a collection is a list of graphs, a table with graph_column, or an edge_index with batch"
            )
        return self._read_list(list(source), vertices, labels, directed, given)

    def _read_batch(self, edge_index: Any, vertices: Any, given: dict[str, Any]) -> Edges:
        assert self._batch is not None
        if unused := sorted(given.keys() - {"edge_labels", "default_label"}) + ["vertices"] * (vertices is not None):
            raise ArgumentError(f"batch and {unused[0]} cannot be combined")
        edges = from_batch(edge_index, *self._batch)
        if not isinstance(listed := given.get("edge_labels", "none"), str) or listed != "none":
            edges.labels = [] if isinstance(listed, PATHS) else as_list(listed)
            if len(edges.labels) != len(edges.ends):
                raise ArgumentError(f"with batch, edge_labels has a label for each of the {len(edges.ends)} edges")
        return edges

    def _read_list(
        self, sources: list[Any], vertices: Any, labels: Any, directed: bool | None, given: dict[str, Any]
    ) -> tuple[Edges, Any]:
        keywords = {"vertices": vertices, "labels": labels, "edge_labels": given.get("edge_labels")}
        each = zip(sources, *(_for_each(value, len(sources), key) for key, value in keywords.items()), strict=True)
        members, member_labels = [], []
        for number, (source, own_vertices, own_labels, edge_labels) in enumerate(each):
            options = given if edge_labels is None else {**given, "edge_labels": edge_labels}
            try:
                edges, found = self._read_member(source, own_vertices, own_labels, directed, options)
                member_labels.append(None if found is None else label_of_each_vertex(found, edges))
            except ArgumentError as error:
                raise ArgumentError(f"graph {number}: {error}") from None
            members.append(edges)
        sizes = [len(member.vertices) for member in members]
        return join(members, directed), join_labels(member_labels, sizes, "labels")

    def _read_member(
        self, source: Any, vertices: Any, labels: Any, directed: bool | None, given: dict[str, Any]
    ) -> tuple[Edges, Any]:
        if hasattr(source, "edge_index"):
            source, vertices = source.edge_index, source.num_nodes if vertices is None else vertices
        if not isinstance(source, PATHS):
            return super()._read(source, vertices, labels, directed, given)
        options = {**given, "vertices": vertices} if vertices is not None else given
        graph = Graph(os.fsdecode(source), labels=labels, directed=directed, context=self._context, **options)
        cells = graph._cells(lib.gmine_graph_edges, None)
        edges = Edges(cells.block(0, 2).astype(np.uint32), graph.vertices)
        edges.labels = list(map(str, cells.column(2).tolist())) if cells.column_count > 2 else None
        by_id = self._worker.call(lambda: labels_by_id(graph._handle, len(edges.vertices)))
        return edges, [by_id[str(vertex)] for vertex in edges.vertices] if by_id else None

    def _graph_names(self) -> Sequence[Any] | None:
        return self._names

    @cached_property
    def _sizes(self) -> tuple[NDArray[Any], NDArray[Any]]:
        cells = self._cells(lib.gmine_collection_graphs, None)
        return cells.column(0), cells.column(1).astype(np.intp)

    def __len__(self) -> int:
        return len(self._sizes[0])

    @property
    def graphs(self) -> Sequence[Any]:
        """Their names, in the order of all results. Those of a list or a batch are its numbers from 0."""
        return tuple(self._graphs_of(self._sizes[0]).tolist())

    @property
    def batch(self) -> NDArray[np.int64]:
        """For each of `vertices`, and so for each row of orbits(), the place of its graph among `graphs`."""
        return np.repeat(np.arange(len(self), dtype=np.int64), self._sizes[1])

    def __repr__(self) -> str:
        return super().__repr__().replace("Graph of", f"Collection of {len(self)} graphs,")

    def _graphs_of(self, names: NDArray[Any]) -> NDArray[Any]:
        return names if self._names is None else np.fromiter(self._names, object, len(self._names))[names]

    def _converters(self) -> dict[str, Converter]:
        def tuples(rows: NDArray[Any]) -> NDArray[Any]:
            by_text = dict(zip(map(str, self._sizes[0].tolist()), self.graphs, strict=True))
            return np.fromiter((tuple(map(by_text.get, row)) for row in csv.reader(rows)), object, len(rows))

        return super()._converters() | {"graph": self._graphs_of, "graphs": tuples}
