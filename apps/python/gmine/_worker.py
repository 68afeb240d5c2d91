"""One C context, and the thread that makes every call on it.

Callers queue their calls, which is the context's lock, and wait in Python. So a signal's exception is raised at
once and in the caller, where one raised inside a ctypes callback would be lost; and a listing can pause.
They share no lock with the worker, since Ctrl-C can leave one held, even in a `with` statement.
"""

from __future__ import annotations

import _thread
import atexit
import ctypes
import os
import queue
import threading
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, Generic, TypeVar

from ._errors import Error, Status, error_for, logger, warn
from ._finaliser import Finaliser, Step, in_turn
from ._library import SEVERITY_WARNING, MessageCallback, lib, quick

Result = TypeVar("Result")

# How many ids a listing may hold in memory to get out of the way of another call.
RUN_AHEAD_CELLS = 1 << 23


class Call(Generic[Result]):
    """A function that runs on the worker, and what it sends back meanwhile."""

    def __init__(self, function: Callable[[], Result]) -> None:
        self.function = function
        self.caller = threading.get_ident()
        self.events: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.running = threading.Lock()  # Held while it runs.
        self.context = ctypes.c_void_p()  # NULL unless it runs, so that a late request stops no other call.
        self.wakeups: queue.SimpleQueue[None] = queue.SimpleQueue()  # For a listing that has paused.
        self.cancelled = False
        self.sent_cells = self.read_cells = 0

    def canceller(self) -> Step:
        """It takes no lock and runs no Python code, so it suits a finaliser."""
        return in_turn(
            partial(setattr, self, "cancelled", True),
            partial(quick.gmine_context_cancel, self.context),
            partial(self.wakeups.put, None),
        )

    def receive(self) -> tuple[str, Any]:
        """The next "rows" or "result". Messages and failures take effect here, in the caller's thread."""
        while True:
            kind, value = self.events.get()
            if kind == "note":
                logger.info("%s", value)
            elif kind == "warning":
                warn(value)
            elif kind == "failure":
                try:
                    raise value
                finally:
                    del value  # A cycle through this frame would keep the caller's graph alive.
            else:
                return kind, value


class Worker:
    def __init__(self) -> None:
        self.context = ctypes.c_void_p()
        if status := lib.gmine_context_create(self.context):
            raise error_for(status, lib.gmine_context_error(None))
        self._on_message = MessageCallback(self._pass_on_message)
        lib.gmine_context_on_message(self.context, self._on_message, None)
        self._reset()
        _workers.add(self)

    def _reset(self) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        # These two are for finalisers. The first queues clean-up, and the second frees the context.
        self.later: Callable[[Step], None] = self._tasks.put
        self.close = in_turn(partial(_workers.discard, self), partial(lib.gmine_context_free, self.context))
        self._starting = threading.RLock()
        self._has_thread = False
        self._ended: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._waiting: list[Call[Any]] = []  # Callers only append.
        self._running: Call[Any] | None = None

    # For callers.

    def call(self, function: Callable[[], Result]) -> Result:
        call = Call(function)
        try:
            self._submit(call)
            result: Result = call.receive()[1]
        except BaseException:
            call.canceller()()
            with call.running:
                raise
        return result

    def stream(self, function: Callable[[], object]) -> Generator[Any, None, None]:
        """Yields what `function` gives to send(). Closing the iterator stops it."""
        call = Call(function)
        finaliser = Finaliser(call.canceller())
        try:
            self._submit(call)
            while (event := call.receive())[0] == "rows":
                rows, cell_count = event[1]
                call.caller = threading.get_ident()
                call.read_cells += cell_count
                call.wakeups.put(None)
                yield rows
        finally:
            del finaliser  # A traceback could keep it.

    def _start_thread(self) -> None:
        """In one move, which Ctrl-C cannot cut short as it can Thread.start()."""
        with self._starting:
            if not self._has_thread:
                close_on_thread = in_turn(partial(self._tasks.put, self.close), partial(self._tasks.put, None))
                in_turn(
                    partial(_thread.start_new_thread, self._serve, ()),
                    partial(vars(self).update, _has_thread=True, close=close_on_thread),
                )()

    def _submit(self, call: Call[Any]) -> None:
        if not self._has_thread:
            self._start_thread()
        in_turn(partial(self._waiting.append, call), partial(self._tasks.put, partial(self._run, call)))()
        if running := self._running:
            running.wakeups.put(None)

    # For functions that run on the worker.

    def check(self, function: Callable[..., int], *arguments: object) -> None:
        """Calls the library, and raises its failure."""
        status = function(*arguments)
        # A request that came too late for the call it was meant for stops the next one before it starts.
        if status == Status.CANCELLED and self._running and not self._running.cancelled:
            status = function(*arguments)
        if status:
            raise error_for(status, lib.gmine_context_error(self.context))

    def send(self, rows: object, cell_count: int) -> bool:
        """Hands rows to the iterator, and waits until more are wanted. False if none are."""
        call = self._running
        assert call
        call.sent_cells += cell_count
        call.events.put(("rows", (rows, cell_count)))
        while not call.cancelled and self._must_pause(call):
            call.wakeups.get()
        return not call.cancelled

    def _must_pause(self, listing: Call[Any]) -> bool:
        waiting = [other for other in self._waiting if not other.cancelled]
        # Read after those, so that it is seen to be cancelled if it was before they came.
        if listing.cancelled or listing.sent_cells - listing.read_cells <= (RUN_AHEAD_CELLS if waiting else 0):
            return False
        for blocked in [other for other in waiting if other.caller == listing.caller]:
            self._waiting.remove(blocked)
            blocked.events.put(("failure", Error(_BUSY_LISTING)))
        return True

    def abandon(self, failure: BaseException) -> None:
        """Ends the running call from inside a callback, which cannot raise."""
        assert self._running
        self._running.events.put(("failure", failure))
        self._running.canceller()()

    def _pass_on_message(self, _user: int, severity: int, message: bytes) -> None:
        if self._running:
            kind = "warning" if severity == SEVERITY_WARNING else "note"
            self._running.events.put((kind, message.decode(errors="replace")))

    def _serve(self) -> None:
        while task := self._tasks.get():
            task()
            del task  # It may hold the last reference to the context.
        self._ended.put(None)

    def _run(self, call: Call[Any]) -> None:
        if call not in self._waiting:
            return
        # Only a caller that has given up can hold it already.
        is_held = call.running.acquire(blocking=False)
        self._running = call
        self._waiting.remove(call)
        call.context.value = self.context.value
        event: tuple[str, Any]
        try:
            event = ("failure", Error("cancelled")) if call.cancelled else ("result", call.function())
        except BaseException as failure:  # noqa: BLE001 - the caller raises it.
            event = ("failure", failure.with_traceback(None))
        self._running = call.context.value = None
        if is_held:
            call.running.release()
        call.events.put(event)

    # For the process.

    def restart_in_child(self) -> None:
        if self._running:
            self._running.context.value = None
            self._running.events.put(("failure", Error("a listing cannot go on in a forked process")))
        self._reset()

    def come_to_rest(self) -> None:
        for call in [*self._waiting, self._running]:
            if call:
                call.canceller()()
        if self._has_thread:
            self._tasks.put(None)
            self._ended.get()
            self._reset()
        self.close = tuple  # Freeing would only delay the exit.


_BUSY_LISTING = (
    "this context is busy with a long listing that is not finished; close its iterator, "
    "or give the graphs that are used meanwhile a gmine.Context of their own"
)

_workers: set[Worker] = set()


def _restart_all() -> None:
    for worker in list(_workers):
        worker.restart_in_child()


def _rest_all() -> None:
    """The library must not be running while the interpreter and CUDA are torn down."""
    for worker in list(_workers):
        worker.come_to_rest()


os.register_at_fork(after_in_child=_restart_all)
atexit.register(_rest_all)
