"""On a Dask worker, games run in a child process.

Dask cannot stop a task that has started, and hands one that ends its worker to the next worker.
A child can be killed at any moment, and its death costs the cluster nothing.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from .._errors import GrundyError
from .._native import VERSION

_POLL = 0.05
_IDLE_SECONDS = 5.0
_ENDED = object()

# The children between two batches. Each serves one survey, so the next finds no stale modules.
_idle: dict["_Child", threading.Timer] = {}


def call(survey: str, function: bytes, is_wanted: Callable[[], bool]) -> Any:
    """The result of the pickled function, or None if it ends its process or is no longer wanted."""
    rested = (child for child in list(_idle) if child.survey == survey and _claim(child))
    child = next(rested, None) or _Child(survey)
    try:
        result = child.call(function, is_wanted)
    except BaseException:
        child.close()
        raise
    if result is _ENDED:
        child.close()
        return None
    timer = _idle[child] = threading.Timer(_IDLE_SECONDS, _retire, [child])
    timer.daemon = True
    timer.start()
    return result


def _claim(child: "_Child") -> bool:
    """Takes an idle child, unless another thread has."""
    if timer := _idle.pop(child, None):
        timer.cancel()
    return timer is not None


def _retire(child: "_Child") -> None:
    if _claim(child):
        child.close()


class _Child:
    def __init__(self, survey: str) -> None:
        self.survey = survey
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._replies = _received(self._process.stdout, lambda: None)
        if (version := self._replies.get()) != VERSION:
            self.close()
            if version is _ENDED:
                raise GrundyError("a worker cannot start a Python process for its games")
            raise GrundyError(f"grundy {version} was installed while a worker ran: restart it")

    def call(self, function: bytes, is_wanted: Callable[[], bool]) -> object:
        # If the child has ended, its replies say so.
        with contextlib.suppress(OSError):
            _send(function, self._requests)
        while is_wanted():
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=_POLL)
        return _ENDED

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._requests.close()


def serve() -> None:
    """The child's whole life. It ends with the worker, even in the middle of a game."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What the rules read and print must stay out of the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    functions = _received(requests, lambda: os._exit(0))
    _send(VERSION, replies)
    try:
        while True:
            _send(pickle.loads(functions.get())(), replies)
    finally:
        os._exit(1)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _received(pipe: IO[bytes], at_end: Callable[[], None]) -> "queue.SimpleQueue[Any]":
    """The messages in the pipe as they come, and then `_ENDED`."""
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def read() -> None:
        with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        at_end()
        messages.put(_ENDED)

    threading.Thread(target=read, daemon=True).start()
    return messages
