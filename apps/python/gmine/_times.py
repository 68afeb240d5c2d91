"""The times of events, on their way to the library and back."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._edges import as_list, is_missing


def listed_times(values: Any) -> list[Any]:
    """NumPy's own list would turn dates with nanoseconds into numbers."""
    is_dates = isinstance(values, np.ndarray) and values.dtype.kind == "M"
    return as_list(np.datetime_as_string(values) if is_dates else values)


def times_for_library(times: list[Any]) -> NDArray[np.int64] | list[str]:
    """Any but whole numbers go as the text that a CSV file would have."""
    if set(map(type, times)) <= {int} and max(map(abs, times), default=0) < 2**63:
        return np.array(times, np.int64)
    return ["" if is_missing(time) else str(time) for time in times]


def time_of_text(text: str) -> int | Decimal | str:
    if "T" in text:
        return text
    return Decimal(text) if "." in text else int(text)
