"""Exact graph pattern mining on a GPU or on all CPU cores.

>>> import gmine
>>> gmine.Graph([(0, 1), (1, 2), (2, 0), (2, 3)]).count_patterns(3).counts
{'wedge': 2, 'triangle': 1}
"""

from ._collection import Collection
from ._context import Context, default_context, devices
from ._errors import (
    ArgumentError,
    CountOverflowError,
    DeviceError,
    Error,
    GmineWarning,
    InputError,
    OutOfMemoryError,
    OutputError,
)
from ._graph import Graph
from ._library import lib as _lib
from ._plot import Plot
from ._table import Table

__version__: str = _lib.gmine_version().decode()

__all__ = [
    "ArgumentError",
    "Collection",
    "Context",
    "CountOverflowError",
    "DeviceError",
    "Error",
    "GmineWarning",
    "Graph",
    "InputError",
    "OutOfMemoryError",
    "OutputError",
    "Plot",
    "Table",
    "default_context",
    "devices",
]

# Tracebacks and pickles should show the names that users import.
for _name in __all__:
    globals()[_name].__module__ = __name__
