"""Turns what callers hold into edges between the numbers 0 to n - 1, and the vertex that each number stands for.

No optional package is imported here: an object of one can exist only if the caller has imported it.
"""

from __future__ import annotations

import itertools
import operator
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, warn

Vertices: TypeAlias = int | Iterable[Hashable]

_FLOATS = (float, np.floating)
MAX_VERTICES = 2**32 - 2
SPARSE_IDS_ADVICE = "if the numbers are ids rather than indices, pass vertices=numpy.unique(edges)"


@dataclass
class Edges:
    ends: NDArray[np.uint32]
    """A row for each edge, in memory of our own."""
    vertices: Sequence[Any]
    directed: bool | None = None
    """None if the source does not say."""
    attribute: Callable[[str], Sequence[Any]] | None = None
    """Reads an attribute of every vertex, with None where it is missing."""
    attribute_names: Sequence[str] = ()
    edge_values: Callable[[], dict[str, Sequence[Any]]] = dict
    """Reads the attributes of the edges, or their weights."""
    count_is_guessed: bool = False
    """The vertices are all numbers up to the largest end, for want of a count."""
    ids_are_found: bool = False
    """The vertices are just those that a table names."""
    bipartite: bool = False
    """The first ends come before the second ends among the vertices."""
    places: NDArray[Any] | None = None
    """For each row that the caller gave, its row in `ends`, or -1 if it was dropped. None if they are the same."""
    labels: list[Any] | None = None
    """Of the rows of `ends`."""
    times: list[Any] | None = None
    """The same."""
    graphs: list[Any] | None = None
    """Of the rows of `ends`, until the graphs have been separated."""
    heavy_rows: NDArray[Any] | None = None
    """Those that min_weight keeps. The others stay until then, since their graphs and ends do."""
    first_vertices: NDArray[np.uint64] | None = None
    """Of a collection's graphs, and then the number of vertices."""

    def keep(self, rows: NDArray[Any]) -> None:
        """Drops all other rows of `ends`."""
        new_places = np.full(len(self.ends) + 1, -1)
        new_places[rows] = np.arange(len(rows))
        self.places = new_places[:-1] if self.places is None else new_places[self.places]
        self.ends = self.ends[rows]
        if self.labels is not None:
            self.labels = [self.labels[row] for row in rows.tolist()]
        if self.times is not None:
            self.times = [self.times[row] for row in rows.tolist()]


def is_instance(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def as_list(values: Any) -> list[Any]:
    """Arrays, tensors and series give Python's own numbers."""
    return list(values.tolist() if hasattr(values, "tolist") else values)


def is_missing(value: object) -> bool:
    # NaN and pandas.NaT differ from themselves, and pandas.NA will not say.
    return value is None or type(value).__name__ == "NAType" or bool(value != value)  # noqa: PLR0124


def listed_vertices(vertices: Vertices) -> Sequence[Any]:
    if isinstance(vertices, (str, bytes, set, frozenset)):
        raise ArgumentError(f"vertices is a count or a sequence in the order wanted, not a {type(vertices).__name__}")
    if isinstance(vertices, Iterable) and getattr(vertices, "ndim", 1) != 0:
        listed = as_list(vertices)
        seen: set[Hashable] = set()
        for vertex in listed:
            if vertex in seen:
                raise ArgumentError(f"the vertex {vertex!r} is listed twice")
            seen.add(vertex)
        return listed
    count = operator.index(vertices)  # type: ignore[arg-type]
    if not 0 <= count <= MAX_VERTICES:
        raise ArgumentError(f"a graph has 0 to {MAX_VERTICES} vertices, not {count}")
    return range(count)


def numbers_of(names: Sequence[Any], vertices: Sequence[Any]) -> NDArray[np.uint32]:
    numbers = dict(zip(vertices, itertools.count()))
    try:
        return np.fromiter(map(numbers.__getitem__, names), np.uint32, len(names))
    except KeyError as unknown:
        raise ArgumentError(f"an edge names {unknown.args[0]!r}, which is not among the vertices") from None


def refuse_float(what: str) -> ArgumentError:
    return ArgumentError(
        f"{what}, but vertex ids are integers or names: floats round large ids, and may stand for missing values; "
        "convert them with astype(int) if they are whole"
    )


def _check_names(names: list[Any], places: Any) -> None:
    """`places` holds, for the two ends of each edge in turn, a position in `names`."""
    for place, name in enumerate(names):
        if is_missing(name):
            raise ArgumentError(f"edge {np.argmax(np.equal(places, place)) // 2} has a missing end, {name!r}")
        if isinstance(name, _FLOATS):
            raise refuse_float(f"an edge names the float {name!r}")


def from_names(distinct: list[Any], places: NDArray[Any], vertices: Sequence[Any] | None) -> Edges:
    _check_names(distinct, places)
    if vertices is None:
        numbers = [name for name in distinct if isinstance(name, int)]
        vertices = sorted(numbers) if len(numbers) == len(distinct) else distinct
        # One column of a file is often read as numbers, and the other as text.
        if vertices is distinct and (twins := set(map(str, numbers)).intersection(distinct)):
            warn(f"the number {min(twins)} and the text {min(twins)!r} are different vertices")
    return Edges(numbers_of(distinct, vertices)[places].reshape(-1, 2), vertices)


def from_numbers(ends: NDArray[Any], vertices: Sequence[Any] | None) -> Edges:
    if vertices is not None and not isinstance(vertices, range):
        distinct, places = np.unique(ends, return_inverse=True)
        return from_names(distinct.tolist(), places, vertices)
    if ends.size and ends.min() < 0:
        row = int(ends.min(axis=1).argmin())
        raise ArgumentError(f"edge {row} is {tuple(ends[row].tolist())}, but an index cannot be negative")
    needed = int(ends.max()) + 1 if ends.size else 0
    if vertices is not None and needed > len(vertices):
        raise ArgumentError(f"an edge names vertex {needed - 1}, but there are only {len(vertices)} vertices")
    if needed > MAX_VERTICES:
        raise ArgumentError(f"the index {needed - 1} is too large; {SPARSE_IDS_ADVICE}")
    ends = np.array(ends, np.uint32, order="C")
    return Edges(ends, range(needed), count_is_guessed=True) if vertices is None else Edges(ends, vertices)


def from_array(array: NDArray[Any], vertices: Sequence[Any] | None) -> Edges:
    if array.shape in ((0,), (0, 2)):
        return from_numbers(np.empty((0, 2), np.uint32), vertices)
    if array.ndim != 2 or array.shape[1] != 2:
        advice = ""
        if array.ndim == 2 and array.shape[0] == 2:
            advice = "; if each column is an edge, pass its transpose, array.T"
        elif array.ndim == 2 and array.shape[0] == array.shape[1]:
            advice = "; if it is an adjacency matrix, pass numpy.argwhere(array) and vertices=len(array)"
        elif array.ndim == 2 and array.shape[1] > 2:
            advice = "; if the first two columns are the ends, pass array[:, :2]"
        raise ArgumentError(f"an array of edges has the shape (edges, 2), not {array.shape}{advice}")
    if np.ma.is_masked(array):
        raise ArgumentError("the array of edges has masked values")
    array = np.asarray(array)
    if array.dtype.kind in "iu":
        return from_numbers(array, vertices)
    if array.dtype.kind in "UOT":
        return from_pairs(array.tolist(), vertices)
    if array.dtype.kind == "f":
        raise refuse_float(f"the array of edges holds {'NaN' if np.isnan(array).any() else array.dtype}")
    raise ArgumentError(f"an array of edges holds integers or names, not {array.dtype}")


def from_pairs(pairs: Iterable[Any], vertices: Sequence[Any] | None) -> Edges:
    names: list[Any] = []
    for row, pair in enumerate(pairs):
        ends = as_list(pair) if isinstance(pair, Iterable) and not isinstance(pair, (str, bytes)) else []
        if len(ends) != 2:
            raise ArgumentError(f"edge {row} is {pair!r}, but an edge is a pair of vertices")
        names += ends
    kinds = set(map(type, names))
    if all(issubclass(kind, (int, np.integer)) for kind in kinds):
        numbers = list(map(int, names))
        fits = max(map(abs, numbers), default=0) < 2**63
        return from_numbers(np.array(numbers, np.int64 if fits else object).reshape(-1, 2), vertices)
    # Among names, 1.0 would pass for an earlier 1.
    if any(issubclass(kind, _FLOATS) for kind in kinds):
        _check_names(names, range(len(names)))
    distinct = list(dict.fromkeys(names))
    return from_names(distinct, numbers_of(names, distinct), vertices)


def from_tensor(tensor: Any, vertices: Sequence[Any] | None) -> Edges:
    if tensor.ndim != 2 or len(tensor) != 2:
        advice = "; if each row is an edge, pass its transpose, tensor.T" if tensor.shape[1:] == (2,) else ""
        raise ArgumentError(f"an edge_index has the shape (2, edges), not {tuple(tensor.shape)}{advice}")
    if tensor.is_floating_point() and tensor.numel():
        raise refuse_float(f"the edge_index holds {tensor.dtype}")
    return from_array(tensor.detach().cpu().numpy().T, vertices)


def with_row_names(ends: Any, count: int, vertices: Sequence[Any] | None) -> Edges:
    """For sources that number their vertices themselves, so that `vertices` can only name them."""
    if vertices is not None and len(vertices) != count:
        raise ArgumentError(f"the graph has {count} vertices, but vertices has {len(vertices)}")
    numbered = from_numbers(ends, listed_vertices(count))
    return numbered if vertices is None else Edges(numbered.ends, vertices)
