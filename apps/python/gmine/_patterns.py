"""Spells a pattern in the library's notation."""

from __future__ import annotations

import os

import numpy as np

from ._edges import read_edges
from ._errors import ArgumentError


def pattern_text(pattern: object, directed: bool) -> str:
    if isinstance(pattern, (str, bytes, os.PathLike)):
        return os.fsdecode(pattern)
    edges = read_edges(pattern)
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
