"""Spells a pattern in the library's notation, and finds its labels and anchors."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

import numpy as np

from ._edges import Edges, is_missing
from ._errors import ArgumentError, warn
from ._labels import Labels

Anchors: TypeAlias = Mapping[Any, Any] | str | Sequence[str]


class MatchOptions(TypedDict, total=False):
    induced: bool
    pattern_labels: Iterable[Hashable] | None
    pattern_edge_labels: Iterable[Hashable] | None
    anchor: Anchors | None
    mappings: bool
    directed: bool | None


def pattern_text(edges: Edges, directed: bool) -> str:
    if edges.directed not in (None, directed):
        raise ArgumentError(
            "the pattern is directed, so both Graph() and the job need directed=True"
            if edges.directed
            else "the pattern is undirected; pass directed=False to ignore the graph's direction"
        )
    # The notation cannot show a vertex with no edge, so the library would match a smaller pattern.
    if not edges.count_is_guessed and len(np.unique(edges.ends)) < len(edges.vertices):
        raise ArgumentError("the pattern is disconnected: one of its vertices has no edge")
    if not len(edges.ends):
        raise ArgumentError("the pattern has no edges")
    return ",".join(f"{first}{'>' if directed else '-'}{second}" for first, second in edges.ends.tolist())


def own_labels(pattern: Edges, graph_labels: Labels, graph_is_labelled: bool) -> Sequence[Any] | None:
    """The attribute that labels the graph; else `label`; else the only one whose values are the graph's labels."""
    read = pattern.attribute
    if read is None:
        return None
    present = [name for name in (graph_labels.attribute, "label") if name and not all(map(is_missing, read(name)))]
    fitting = [name for name in pattern.attribute_names if all(label in graph_labels for label in read(name))]
    if not graph_is_labelled or (not present and len(fitting) != 1):
        if present or (graph_is_labelled and pattern.attribute_names):
            reason = (
                "none is known to be the label; pass pattern_labels" if graph_is_labelled else "the graph has no labels"
            )
            warn(f"the pattern's attributes {list(pattern.attribute_names)} are ignored, since {reason}")
        return None
    name = (present or fitting)[0]
    labels = read(name)
    if any(map(is_missing, labels)):
        raise ArgumentError(f"some of the pattern's vertices have the attribute {name!r}, but not all")
    return labels


def own_edge_labels(pattern: Edges, graph_labels: Labels) -> Sequence[Any] | None:
    """The attribute that labels the graph's edges. An edge that lacks it may have any label."""
    labels = pattern.edge_values().get(graph_labels.attribute or "")
    return None if labels is None else ["*" if is_missing(label) else label for label in labels]


def anchor_texts(anchors: Anchors, pattern: Sequence[Any] | None, graph: Sequence[Any] | None) -> list[str]:
    """`pattern` and `graph` are the caller's vertices, where the library knows those only by their places."""

    def spelt(vertex: object, vertices: Sequence[Any] | None, owner: str) -> object:
        for place, own in enumerate(vertices or ()):
            if (str(own) if isinstance(anchors, (str, list, tuple)) else own) == vertex:
                return place
        if vertices is not None:
            raise ArgumentError(f"anchor: the {owner} has no vertex {vertex!r}")
        return vertex

    texts = [anchors] if isinstance(anchors, str) else anchors
    if not isinstance(texts, Mapping) and not all(isinstance(text, str) and "=" in text for text in texts):
        raise ArgumentError(
            f"anchor maps vertices of the pattern to those of the graph, as {{0: 'a'}}, not {anchors!r}"
        )
    pairs = texts.items() if isinstance(texts, Mapping) else [text.split("=", 1) for text in texts]
    return [f"{spelt(own, pattern, 'pattern')}={spelt(vertex, graph, 'graph')}" for own, vertex in pairs]
