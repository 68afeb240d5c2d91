"""An exception for each of the library's statuses, and the way that its notes and warnings reach the user."""

from __future__ import annotations

import enum
import inspect
import logging
import warnings


class Error(Exception):
    """The base of gmine's exceptions."""


class ArgumentError(Error, ValueError):
    """An argument, option or setting is wrong."""


class InputError(Error):
    """A file is missing, unreadable or malformed."""


class OutOfMemoryError(Error, MemoryError):
    """Memory or a budget ran out."""


class DeviceError(Error):
    """The GPU asked for is absent or unsupported, or it failed."""


class OutputError(Error, OSError):
    """A write failed."""


class CountOverflowError(Error, OverflowError):
    """A count passed 128 bits, in a job other than counting cliques."""


class GmineWarning(UserWarning):
    """The call goes on, but may not do what was meant."""


class Status(enum.IntEnum):
    OK = 0
    ARGUMENT = 1
    INPUT = 2
    MEMORY = 3
    DEVICE = 4
    OUTPUT = 5
    OVERFLOW = 6
    CANCELLED = 7


_EXCEPTIONS: dict[int, type[Error]] = {
    Status.ARGUMENT: ArgumentError,
    Status.INPUT: InputError,
    Status.MEMORY: OutOfMemoryError,
    Status.DEVICE: DeviceError,
    Status.OUTPUT: OutputError,
    Status.OVERFLOW: CountOverflowError,
}

logger = logging.getLogger(__package__)


def error_for(status: int, message: bytes) -> Error:
    return _EXCEPTIONS.get(status, Error)(message.decode(errors="replace"))


def warn(message: str) -> None:
    """Warns at the caller's own line, however deep in the package this is."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, GmineWarning, stacklevel=level)
