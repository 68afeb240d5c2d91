"""Clean-up that cannot swallow a Ctrl-C.

Python runs a signal's handler in whichever Python function comes next, and drops an exception that is raised in a
finaliser. So no finaliser may run one: they are put together from callables that are written in C.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller

Step = Callable[[], object]


def in_turn(*steps: Step) -> Step:
    """Takes the steps the first time that it is called."""
    return partial(list, map(methodcaller("__call__"), steps))


class Finaliser:
    """Takes a step, which must run no Python code, when it is dropped."""

    _step: Step = tuple
    __del__ = property(attrgetter("_step"))

    def __init__(self, step: Step) -> None:
        self._step = step
