"""A drawn table."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ._errors import ArgumentError
from ._options import FilePath


@dataclass(frozen=True)
class Plot:
    """An SVG picture, which a notebook shows."""

    svg: str = field(repr=False)

    def save(self, path: FilePath) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise ArgumentError(f"a plot is SVG, so its file's name must end in .svg, unlike {path}")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
