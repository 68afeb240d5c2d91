"""Keyword arguments as the library's options. Its table holds their defaults, choices and help, and checks them."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias, TypedDict, TypeVar

import numpy as np

from ._errors import ArgumentError
from ._library import ALL_SIZES, Option, lib

FilePath: TypeAlias = str | os.PathLike[str]
Sizes: TypeAlias = int | tuple[int, int] | range | str
Share: TypeAlias = float | str
Documented = TypeVar("Documented", bound=Callable[..., object])


class LoadOptions(TypedDict, total=False):
    input_format: str
    columns: str | Sequence[str | int]
    skip_lines: int
    delimiter: str
    comment: str
    ids: str
    bipartite: bool
    encoding: str
    min_weight: float
    vertex_labels: FilePath
    keep: str | Sequence[str]
    label_column: str | int
    default_label: Hashable
    edge_labels: str | int | Iterable[Hashable]
    graph_column: str | int
    time: str | int | Iterable[object]
    copy: bool


class Settings(TypedDict, total=False):
    device: str
    threads: int | str
    strategy: str
    tensor_cores: str
    memory_mode: str
    memory_device_budget: int | str
    memory_host_budget: int | str
    memory_device_share: float | str
    memory_batch: int | str


def keyword_of(name: str) -> str:
    return name.replace("-", "_").replace(".", "_")


def _read_table() -> dict[str, dict[str, Option]]:
    scopes: dict[str, dict[str, Option]] = {}
    for row in itertools.takewhile(bool, map(lib.gmine_option_at, itertools.count())):
        option = row.contents
        scopes.setdefault(option.scope.decode(), {})[keyword_of(option.name.decode())] = option
    return scopes


OPTIONS = _read_table()
"""By scope, and then by keyword."""


def csv_row(fields: Iterable[str]) -> str:
    return ",".join('"' + field.replace('"', '""') + '"' for field in fields)


def sizes_text(sizes: Sizes | None) -> str | None:
    if isinstance(sizes, range):
        if sizes.step != 1 or not sizes:
            raise ArgumentError(f"size: {sizes} is not a run of consecutive sizes")
        sizes = (sizes[0], sizes[-1])
    if isinstance(sizes, tuple):
        return "-".join(map(str, sizes))
    return None if sizes is None else str(sizes)


def size_bounds(sizes: str) -> tuple[int, int]:
    """The first and last of the clique sizes that the library has accepted as this text."""
    if sizes.strip().lower() == "all":
        return 3, ALL_SIZES
    first, _, last = sizes.partition("-")
    return int(first), int(last or first)


def value_text(value: object) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (list, tuple)):
        return ",".join(map(str, value))
    return str(value)


def option_list(scope: str, keywords: Mapping[str, object]) -> list[str]:
    """None leaves an option out. An unknown keyword is passed on, for the library to name the nearest."""
    listed = []
    for keyword, value in keywords.items():
        name = keyword.replace("_", "-")
        option = OPTIONS[scope].get(keyword)
        if option and not option.value_name and isinstance(value, (bool, np.bool_)):
            listed += [name] if value else []
        elif option and not option.value_name and value is not None:
            raise ArgumentError(f"{keyword} is True or False, not {value!r}")
        elif keyword in ("keep", "anchor") and isinstance(value, (list, tuple)):
            listed += [f"{name}={item}" for item in value]
        elif value is not None:
            listed.append(f"{name}={value_text(value)}")
    return listed


def _help_line(keyword: str, option: Option) -> str:
    choices = [choice.decode() for choice in itertools.takewhile(bool, option.choices)] if option.choices else []
    listed = f" ({', '.join(choices)})" if len(choices) > 1 else ""
    default = f"; default {option.default_value.decode()}" if option.default_value else ""
    return f"    {keyword}: {option.help.decode()}{listed}{default}"


def takes_options(scope: str) -> Callable[[Documented], Documented]:
    """Ends a docstring with the library's help for the keywords that the function takes."""

    def document(function: Documented) -> Documented:
        parameters = inspect.signature(function).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        lines = [_help_line(*item) for item in OPTIONS[scope].items() if takes_all or item[0] in parameters]
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", "Options:", *lines])
        return function

    return document
