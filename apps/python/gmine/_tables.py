"""Edges from tables. The library chooses their columns and rows, by the code that does so for a file."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._cells import Cells
from ._edges import Edges, from_names, is_missing, numbers_of, refuse_float
from ._errors import ArgumentError, InputError, warn
from ._options import csv_row
from ._sides import separate_columns

Selector: TypeAlias = Callable[[bytes, Mapping[str, object]], Cells]
"""gmine_select_rows(), given the text and the keywords."""

_SAMPLE_ROWS = 1000
_MISSING_WORDS = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N")


class PandasTable:
    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names: list[Any] = list(frame.columns)

    def __len__(self) -> int:
        return len(self._frame)

    def cells(self, column: int, count: int) -> list[Any]:
        """None stands for a missing value."""
        values = self._frame.iloc[:count, column]
        return list(values.astype(object).where(values.notna(), None))

    def ids(self, column: int, rows: NDArray[Any] | None) -> NDArray[Any]:
        values = self._frame.iloc[slice(None) if rows is None else rows, column]
        if values.isna().any():
            raise _missing(self.names[column], values.isna().idxmax())
        return np.asarray(values.to_numpy(None if values.dtype.kind in "iuf" else object))

    @staticmethod
    def factorize(values: NDArray[Any]) -> tuple[NDArray[Any], list[Any]]:
        places, distinct = sys.modules["pandas"].factorize(values)
        return places, distinct.tolist()


class ArrowTable:
    def __init__(self, source: Any) -> None:
        try:
            import pyarrow
        except ImportError:
            raise ArgumentError(
                "reading a table through the Arrow interface needs pyarrow: pip install pyarrow"
            ) from None
        self._table = pyarrow.RecordBatchReader.from_stream(source).read_all()
        self.names: list[Any] = self._table.column_names

    def __len__(self) -> int:
        return len(self._table)

    def cells(self, column: int, count: int) -> list[Any]:
        values = self._table.column(column)[:count]
        # Python's own times cannot hold nanoseconds.
        return list((values.cast("string") if str(values.type).startswith("time") else values).to_pylist())

    def ids(self, column: int, rows: NDArray[Any] | None) -> NDArray[Any]:
        values = self._table.column(column)
        if str(values.type).startswith(("int", "uint", "float", "double")) and not values.null_count:
            return np.asarray(values.to_numpy()[slice(None) if rows is None else rows])
        cells = np.fromiter(values.to_pylist(), object, len(values))[slice(None) if rows is None else rows]
        if (missing := np.flatnonzero(values.is_null().to_numpy()[slice(None) if rows is None else rows])).size:
            raise _missing(self.names[column], int(missing[0] if rows is None else rows[missing[0]]))
        return cells

    @staticmethod
    def factorize(values: NDArray[Any]) -> tuple[NDArray[Any], list[Any]]:
        if values.dtype.kind in "iu":
            numbers, places = np.unique(values, return_inverse=True)
            return places, numbers.tolist()
        names = values.tolist()
        distinct = list(dict.fromkeys(names))
        return numbers_of(names, distinct), distinct


def _missing(column: object, row: object) -> ArgumentError:
    return ArgumentError(
        f"the column {column!r} has a missing value in row {row!r}; keep={f'{column}!='!r} drops such rows"
    )


def _csv_text(names: Iterable[object], columns: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    text.write(csv_row(map(str, names)) + "\n")
    try:
        csv.writer(text).writerows(zip(*columns, strict=True))
    except csv.Error as error:
        raise ArgumentError(f"the table cannot be read: {error}") from None
    return text.getvalue().replace("\0", "\ufffd").encode(errors="backslashreplace")


def _select(select: Selector, text: bytes, options: Mapping[str, object]) -> Cells:
    try:
        return select(text, options)
    except InputError as error:
        raise ArgumentError(str(error)) from None


def _chosen_columns(names: list[Any], columns: Any) -> list[int] | None:
    """A name comes before a number, since a frame's names may be numbers."""
    if columns is None:
        return None
    chosen: list[Any] = []
    texts = [str(name).strip().lower() for name in names]
    for column in columns.split(",") if isinstance(columns, str) else columns:
        if names.count(column) > 1:
            raise ArgumentError(f"columns names {column!r}, which heads more than one of {names}")
        if column not in names and not str(column).isdecimal() and str(column).strip().lower() not in texts:
            raise ArgumentError(f"columns names {column!r}, but the table has {names}")
        chosen.append(names.index(column) + 1 if column in names else column)
    return chosen


def trimmed(name: Any) -> Any:
    return name.strip(" \t") if isinstance(name, str) else name


def from_table(
    table: PandasTable | ArrowTable,
    vertices: Sequence[Any] | None,
    options: Mapping[str, object],
    select: Selector,
    sides: Sequence[Sequence[Any]] | None,
) -> Edges:
    if len(table.names) < 2:
        raise ArgumentError(f"a table of edges needs two columns of ends, but it has {table.names}")
    filters = "keep" in options or "min_weight" in options
    count = len(table) if filters else _SAMPLE_ROWS
    text = _csv_text(table.names, (table.cells(column, count) for column in range(len(table.names))))
    further = {keyword: options[keyword] for keyword in ("edge_labels", "graph_column", "time") if keyword in options}
    chosen = {
        "columns": _chosen_columns(table.names, options.get("columns")),
        **{key: table.names.index(name) + 1 if table.names.count(name) == 1 else name for key, name in further.items()},
    }
    selection = _select(select, text, {**options, **chosen})
    rows = selection.column(0).astype(np.intp) if filters else None
    ends = []
    for column in (int(selection.report()[end]) - 1 for end in ("source", "target")):
        if column >= len(table.names):
            raise ArgumentError(f"columns names column {column + 1}, but the table has only {table.names}")
        side = table.ids(column, rows)
        # Missing values turn a column of whole numbers into floats, which it stays once their rows are dropped.
        if (
            side.dtype.kind == "f"
            and len(side)
            and not (filters and (side == np.round(side)).all() and abs(side).max() <= 2**53)
        ):
            raise refuse_float(f"the column {table.names[column]!r} holds {side.dtype}")
        ends.append(side.astype(np.int64) if side.dtype.kind == "f" else side)
    # Signed and unsigned columns would meet as floats.
    numeric = all(side.dtype.kind in "iu" for side in ends) and np.result_type(*ends).kind in "iu"
    places, found = table.factorize(
        np.column_stack(ends if numeric else [side.astype(object) for side in ends]).ravel()
    )
    if not numeric:
        names = list(map(trimmed, found))
        found = list(dict.fromkeys(names))
        places = numbers_of(names, found)[places]
        for word in set(found).intersection(_MISSING_WORDS):
            warn(f"{word!r} may be a missing value, but was read as a vertex; keep= can drop its rows")
    if isinstance(vertices, list):
        vertices = list(map(trimmed, vertices))
        if len(set(vertices)) < len(vertices):
            raise ArgumentError("two of the vertices differ only in the blanks around them")
    edges = from_names(found, places, vertices)
    edges.ids_are_found = vertices is None and sides is None
    if options.get("bipartite"):
        separate_columns(edges, sides and [list(map(trimmed, side)) for side in sides])
    values = {}
    for keyword in further:
        column = int(selection.report()[keyword]) - 1
        if column >= len(table.names):
            raise ArgumentError(f"{keyword} names column {column + 1}, but the table has only {table.names}")
        cells = table.cells(column, len(table))
        values[keyword] = [trimmed(cells[row]) for row in (range(len(table)) if rows is None else rows.tolist())]
    edges.labels, edges.graphs, edges.times = values.get("edge_labels"), values.get("graph_column"), values.get("time")
    if rows is not None:
        edges.places = np.full(len(table), -1)
        edges.places[rows] = np.arange(len(rows))
        edges.heavy_rows = np.flatnonzero(selection.column(1) == 0)
        if edges.graphs is None:
            edges.keep(edges.heavy_rows)
    return edges


def filter_edges(edges: Edges, options: Mapping[str, object], select: Selector) -> None:
    """Applies `keep` and `min_weight` to a source that is no table, by the attributes of its edges."""
    if not len(edges.ends):
        return
    values = edges.edge_values()
    columns = options.get("columns", "source,target,weight")
    chosen = columns.split(",") if isinstance(columns, str) else list(columns)  # type: ignore[call-overload]
    if chosen[:-1] != ["source", "target"]:
        raise ArgumentError('for this source, columns can only name the weight, as in ("source", "target", "strength")')
    if "min_weight" in options and chosen[2] not in values:
        raise ArgumentError(
            f"min_weight needs edges with a value called {chosen[2]!r}, and these have {list(values) or 'none'}"
        )
    cells = [
        [None if np.isscalar(cell) and is_missing(cell) else cell for cell in column] for column in values.values()
    ]
    text = _csv_text(["(source)", "(target)", *values], [*edges.ends.T.tolist(), *cells])
    weight = [3 + list(values).index(chosen[2])] if "min_weight" in options else []
    selection = _select(select, text, {**options, "columns": [1, 2, *weight]})
    edges.keep(selection.column(0)[selection.column(1) == 0].astype(np.intp))
