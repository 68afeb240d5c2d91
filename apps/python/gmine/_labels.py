"""The caller's labels, which may be any hashable values, and the text that stands for each in the library."""

from __future__ import annotations

import csv
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._edges import Edges, as_list, is_instance, is_missing
from ._errors import ArgumentError
from ._library import c_strings
from ._options import csv_row
from ._tables import trimmed

LabelSource: TypeAlias = str | Mapping[Any, Hashable] | Iterable[Hashable]


def label_of_each_vertex(source: Any, edges: Edges) -> list[Any]:
    if isinstance(source, str):
        if edges.attribute is None:
            raise ArgumentError("labels can name an attribute only for networkx and igraph; pass the labels themselves")
        return list(edges.attribute(source))
    if is_instance(source, "pandas", "Series"):
        if not source.index.is_unique:
            raise ArgumentError("a series of labels is read by its index, which must name each vertex once")
        source = source.to_dict()
    if isinstance(source, Mapping):
        # A table's names have lost the blanks around them, which the keys may still have.
        padded = {trimmed(key): label for key, label in source.items() if isinstance(key, str) and key != trimmed(key)}
        return [source.get(vertex, padded.get(vertex)) for vertex in edges.vertices]
    if isinstance(source, (set, frozenset)) or not isinstance(source, Iterable) or getattr(source, "ndim", 1) != 1:
        raise ArgumentError("labels is an attribute's name, a mapping, or a sequence with one label for each vertex")
    labels = as_list(source)
    if len(labels) != len(edges.vertices):
        raise ArgumentError(f"there are {len(edges.vertices)} vertices, but {len(labels)} labels")
    return labels


def _text_of(label: object) -> str:
    """The library trims the labels of a pattern, so quotes protect the space around one."""
    text = str(label)
    return text if text == text.strip() else repr(text)


class Labels:
    """With no source, as for a file, labels are just their text."""

    def __init__(self, source: LabelSource | None = None, edges: Edges | None = None, default: Hashable = None) -> None:
        self.attribute = source if isinstance(source, str) else None
        self._by_text: dict[str, Any] = {}
        self._texts: dict[Any, str] = {}
        self._codes: NDArray[np.uint32] | None = None
        if source is None or edges is None:
            return
        labels = label_of_each_vertex(source, edges)
        if default is not None:
            labels = [default if is_missing(label) or label == "" else label for label in labels]
        attribute = f" in the attribute {source!r}" if isinstance(source, str) else ""
        self._encode(
            labels, lambda v: f"the vertex {edges.vertices[v]!r} has no label{attribute}; default_label gives it one"
        )

    @classmethod
    def of_edges(cls, edges: Edges | None, source: object) -> Labels:
        labels = cls(source if isinstance(source, str) and source != "none" else None)
        if edges is not None and edges.labels is not None:
            labels._encode(
                edges.labels,
                lambda row: f"the edge {tuple(edges.vertices[end] for end in edges.ends[row])} has no label",
            )
        return labels

    def _encode(self, labels: list[Any], describe_lack: Callable[[int], str]) -> None:
        codes = {label: code for code, label in enumerate(dict.fromkeys(labels))}
        self._codes = np.fromiter(map(codes.__getitem__, labels), np.uint32, len(labels))
        for label, code in codes.items():
            text = self._texts[label] = _text_of(label)
            if is_missing(label) or not text:
                raise ArgumentError(describe_lack(int(np.argmax(self._codes == code))))
            if self._by_text.setdefault(text, label) is not label:
                raise ArgumentError(f"the labels {self._by_text[text]!r} and {label!r} differ, but print alike")
        self._strings = c_strings(list(self._by_text))

    def __contains__(self, label: object) -> bool:
        return isinstance(label, Hashable) and label in self._texts

    def pointers(self) -> NDArray[np.uintp] | None:
        """The address of each vertex's or edge's text, valid while this object lives."""
        if self._codes is None:
            return None
        return np.frombuffer(bytes(self._strings), np.uintp).take(self._codes)

    def row(self, labels: Iterable[Hashable] | None) -> str | None:
        """Text is taken as the command takes it, for a CSV row already."""
        if labels is None or isinstance(labels, str):
            return labels
        return csv_row(self._texts.get(label) or _text_of(label) for label in as_list(labels))

    def tuples(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Turns a column of labels into tuples of the caller's labels."""
        read = (tuple(self._by_text.get(text, text) for text in row) for row in csv.reader(rows))
        return np.fromiter(read, object, len(rows))
