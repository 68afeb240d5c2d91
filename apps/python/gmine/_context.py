"""Settings, and the started GPUs that graphs share."""

from __future__ import annotations

import ctypes
import os
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, NoReturn

from ._cells import Cells
from ._finaliser import Finaliser
from ._library import c_text, lib, written_text
from ._options import OPTIONS, FilePath, Settings, takes_options, value_text
from ._table import Table
from ._worker import Worker

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Context:
    """Holds settings, and starts a GPU at most once for all of its graphs.

    Any thread may use a context, but it runs one call at a time. Separate contexts run side by side.
    """

    @takes_options("settings")
    def __init__(self, config: FilePath | None = None, **settings: Unpack[Settings]) -> None:
        """Starts from the defaults, then reads the YAML file `config`, then applies the keywords."""
        self._worker = worker = Worker()
        self._finaliser = Finaliser(partial(methodcaller("close"), worker))
        if config is not None:
            path = c_text(os.fsdecode(config))
            worker.call(lambda: worker.check(lib.gmine_context_load_config, worker.context, path))
        if settings:
            self.set(**settings)

    @takes_options("settings")
    def set(self, **settings: Unpack[Settings]) -> None:
        """Changes settings, in the order given. Those of device and memory bind to a graph when it is made."""
        worker = self._worker
        given = {keyword: value for keyword, value in settings.items() if value is not None}

        def assign() -> None:
            for keyword, value in given.items():
                option = OPTIONS["settings"].get(keyword)
                key = option.name if option else c_text(keyword)
                worker.check(lib.gmine_context_set, worker.context, key, c_text(value_text(value)))

        worker.call(assign)

    @property
    def settings(self) -> dict[str, str]:
        """The settings in force, by their keywords."""
        worker = self._worker
        yaml = worker.call(lambda: written_text(lambda out: lib.gmine_context_write_config(worker.context, out)))
        values = [line.split()[1] for line in yaml.splitlines() if not line.endswith(":")]
        return dict(zip(OPTIONS["settings"], values, strict=True))

    def __repr__(self) -> str:
        changed = (f"{keyword}={value!r}" for keyword, value in self.settings.items() if value != "auto")
        return f"gmine.Context({', '.join(changed)})"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a gmine.Context cannot be pickled; send its settings, and make one in the other process")


_default = Context()


def default_context() -> Context:
    """The context of every graph that is not given one."""
    return _default


def devices() -> Table:
    """The GPUs: `device name memory_bytes multiprocessors capability supported uuid`. There may be none."""
    worker = _default._worker

    def list_devices() -> Cells:
        table = ctypes.c_void_p()
        worker.check(lib.gmine_list_devices, worker.context, table)
        return Cells(table.value)

    return Table(worker.call(list_devices))
