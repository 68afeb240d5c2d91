"""The result of a job, as Python values."""

from __future__ import annotations

import html
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from ._cells import Cells
from ._errors import ArgumentError
from ._library import lib, written_text
from ._plot import Plot

if TYPE_CHECKING:
    import pandas as pd

Converter: TypeAlias = Callable[[NDArray[Any]], NDArray[Any]]

_SHOWN_ROWS = 60
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _visible(value: object) -> str:
    """Control characters would act on a terminal, or turn the text round."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], str(value))


class Table:
    """The rows that the command would print. `table["count"]` is a column, and `table[0]` a row.

    Counts are Python integers of any size. A table needs neither its graph nor its context, and can be pickled.
    """

    report: dict[str, str]
    """What was counted and what really ran, by keys such as "run.device" and "run.seconds.mine"."""

    def __init__(self, cells: Cells, converters: Mapping[str, Converter] | None = None) -> None:
        """Only gmine makes tables."""
        self.report = cells.report()
        self._row_count = cells.row_count
        self._columns = {name: cells.column(i) for i, name in enumerate(cells.names())}
        for name, convert in (converters or {}).items():
            if name in self._columns:
                self._columns[name] = convert(self._columns[name])
        drawable = self._columns.keys() >= {"name", "pattern", "count"} and "graph" not in self._columns
        drawable |= "within" in self.report and "pattern" in self._columns and self._row_count > 1
        self._plot = Plot(written_text(partial(lib.gmine_table_plot, cells.table))) if drawable else None

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def __len__(self) -> int:
        return self._row_count

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    def __getitem__(self, key: str | int) -> list[Any] | dict[str, Any]:
        if not isinstance(key, str):
            return {name: column.item(operator.index(key)) for name, column in self._columns.items()}
        if key not in self._columns:
            raise KeyError(f"there is no column {key!r}; the columns are {', '.join(self._columns)}")
        return list(self._columns[key].tolist())

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[row] for row in range(len(self)))

    @property
    def counts(self) -> dict[Any, int]:
        """The column `count` by vertex, by (source, target), by clique size, or by pattern.

        A pattern goes by its name, else by its edges; with labels, by (that, labels). With the column `graph`, each
        key is (graph, that).
        """
        keys = list(zip(self["graph"], self._keys(), strict=True)) if "graph" in self._columns else self._keys()
        counts = dict(zip(keys, self["count"], strict=True))
        if len(counts) < len(self):
            raise ArgumentError("some rows have the same key, so read the table's rows or columns instead")
        return counts

    def _keys(self) -> list[Any]:
        keys: list[Any]
        if "pattern" in self._columns:
            names = self["name"] if "name" in self._columns else self["pattern"]
            keys = [name or pattern for name, pattern in zip(names, self["pattern"], strict=True)]
        elif "source" in self._columns:
            keys = list(zip(self["source"], self["target"], strict=True))
        else:
            keys = self["vertex" if "vertex" in self._columns else "size"]
        return list(zip(keys, self["labels"], strict=True)) if "labels" in self._columns else keys

    def features(self) -> tuple[NDArray[Any], list[Any]]:
        """A table of `per` as an array, with a row for each graph, vertex or edge; and the names of its columns.

        With `per="graph"`, those are the keys of `counts`, or the numbers of a file's queries, as they first come.
        """
        ids = self._columns.keys() & {"graph", "vertex", "source", "target"}
        if not ids:
            raise ArgumentError("only a table with a row for each graph, vertex or edge has features; see per=")
        if ids != {"graph"} or "count" not in self._columns:
            names = [name for name in self._columns if name not in ids]
            return np.column_stack([self._columns[name] for name in names]), names
        places: tuple[dict[Any, int], dict[Any, int]] = ({}, {})
        keys = self["graph"], self["query"] if "query" in self._columns else self._keys()
        cells = [[found.setdefault(key, len(found)) for key in side] for found, side in zip(places, keys, strict=True)]
        array = np.zeros((int(self.report["graph.graphs"]), len(places[1])), self._columns["count"].dtype)
        array[cells[0], cells[1]] = self._columns["count"]
        return array, list(places[1])

    def to_pandas(self) -> pd.DataFrame:
        """A column of whole numbers is int64 if that holds it, and Python integers otherwise."""
        import pandas as pd

        def signed(column: NDArray[Any]) -> NDArray[Any]:
            if column.dtype != np.uint64:
                return column
            return column.astype(np.int64 if column.max(initial=0) <= np.uint64(2**63 - 1) else object)

        return pd.DataFrame({name: signed(column) for name, column in self._columns.items()})

    def plot(self) -> Plot:
        """Draws each pattern of a census, or of motifs, beside a bar for its count, z-score or profile."""
        if self._plot is None:
            raise ArgumentError("only the tables of count_patterns() and motifs() can be drawn")
        return self._plot

    def _shown(self) -> list[list[str]]:
        """The header and the rows as text, less the middle of a long table."""
        rows = range(len(self))
        long = len(rows) > _SHOWN_ROWS
        shown = [*rows[: _SHOWN_ROWS // 2], *rows[-_SHOWN_ROWS // 2 :]] if long else rows
        texts = [[_visible(value) for value in self[row].values()] for row in shown]
        if long:
            texts.insert(_SHOWN_ROWS // 2, ["..."] * len(self._columns))
        return [list(self._columns), *texts]

    def _caption(self) -> str:
        kind = "Estimated counts" if "estimate.error" in self.report else "Counts"
        counted = f"{kind} of {self.report['counted']}; " if "counted" in self.report else ""
        return f"{counted}{len(self)} row{'' if len(self) == 1 else 's'}"

    def _right_aligned(self) -> list[bool]:
        return [len(self) > 0 and isinstance(column.item(0), (int, float)) for column in self._columns.values()]

    def __repr__(self) -> str:
        rows = self._shown()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        layouts = [
            f"{'>' if right else '<'}{width}" for right, width in zip(self._right_aligned(), widths, strict=True)
        ]
        return "\n".join([self._caption(), *("  ".join(map(format, row, layouts)).rstrip() for row in rows)])

    def _repr_html_(self) -> str:
        sides = ["right" if right else "left" for right in self._right_aligned()]

        def row_html(row: list[str], tag: str) -> str:
            cells = zip(sides, map(html.escape, row), strict=True)
            return f"<tr>{''.join(_CELL.format(tag=tag, side=side, text=text) for side, text in cells)}</tr>"

        header, *rows = self._shown()
        return (
            f"<table><caption>{html.escape(self._caption())}</caption><thead>{row_html(header, 'th')}</thead>"
            f"<tbody>{''.join(row_html(row, 'td') for row in rows)}</tbody></table>"
        )


# The classes keep Jupyter from reading dollar signs in a label as mathematics.
_CELL = '<{tag} class="tex2jax_ignore mathjax_ignore" style="text-align: {side}">{text}</{tag}>'
