"""Reads a C table."""

from __future__ import annotations

import ctypes
import decimal
import itertools
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Status
from ._finaliser import Finaliser
from ._library import SCRATCH_SIZE, quick


def _whole_number(digits: str) -> int:
    """int() alone refuses more than 4300 digits."""
    return int(decimal.Decimal(digits))


class Cells:
    def __init__(self, table: int | None, *, borrowed: bool = False) -> None:
        self.table = table
        if not borrowed:
            self._finaliser = Finaliser(partial(quick.gmine_table_free, table))
        self.row_count: int = quick.gmine_table_row_count(table)
        self.column_count: int = quick.gmine_table_column_count(table)

    def names(self) -> list[str]:
        return [quick.gmine_table_column_name(self.table, column).decode() for column in range(self.column_count)]

    def report(self) -> dict[str, str]:
        keys = itertools.takewhile(bool, (quick.gmine_table_report_key(self.table, i) for i in itertools.count()))
        return {key.decode(): quick.gmine_table_report(self.table, key).decode() for key in keys}

    def block(self, first: int, count: int) -> NDArray[Any]:
        """Some columns of one kind: uint64 where that holds them, or else objects, which are int or str."""
        values = np.empty((self.row_count, count), np.uint64)
        status = quick.gmine_table_u64_columns(self.table, first, count, values.ctypes.data)
        if status == Status.OK:
            return values
        if count > 1:
            return np.hstack([self.block(column, 1).astype(object) for column in range(first, first + count)])
        scratch = ctypes.create_string_buffer(SCRATCH_SIZE)
        texts = (quick.gmine_table_text(self.table, row, first, scratch).decode() for row in range(self.row_count))
        cells = map(_whole_number, texts) if status == Status.OVERFLOW else texts
        return np.fromiter(cells, object, self.row_count).reshape(-1, 1)

    def column(self, column: int) -> NDArray[Any]:
        return self.block(column, 1)[:, 0]
