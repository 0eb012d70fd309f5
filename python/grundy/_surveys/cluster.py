"""A survey on a Dask cluster: what the client does, and what each worker does for it."""

import contextlib
import functools
import pickle
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import distributed

from .._errors import GrundyError, InputError
from .._native import VERSION
from . import isolation
from .pools import Future, WorkerDied
from .tasks import Question, Task, work

_LOOPBACK = "127.0.0.1"
_RECOUNT_SECONDS = 2.0
# Of a worker's memory, what its games' tables may take. Python and Dask need the rest.
_SHARE_FOR_TABLES = 0.75


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._survey = uuid.uuid4().hex
        self._slots = 1
        self._next_count = 0.0
        self._has_warned = False

    def fit(self, question: Question) -> Question:
        """Also refuses workers of another version. Those that join later are checked as they work."""
        with self._connection():
            replies = self._client.run(_in_this_version("memory_for_a_game"), on_error="ignore")
        limits = [_accepted(reply) for reply in replies.values()]
        if not limits or None in limits:
            return question
        self._warn_if_lowered(question.memory, max(limits))
        return question.within(max(limits))

    def slots(self) -> int:
        if time.monotonic() >= self._next_count:
            with self._connection():
                threads = sum(self._client.nthreads().values())
            if not threads and self._slots != 0:
                warnings.warn("the cluster has no workers, so the survey waits", stacklevel=1)
            self._slots = threads
            self._next_count = time.monotonic() + _RECOUNT_SECONDS
        return max(1, self._slots)

    def submit(self, batch: list[Task], question: Question) -> Future:
        task = _in_this_version("work_apart", self._survey, batch, question)
        with self._connection():
            future: Future = self._client.submit(task, key=f"grundy-{uuid.uuid4().hex}")
        return future

    def result(self, future: Any) -> list[str]:
        with self._connection():
            try:
                reply = future.result()
            except distributed.KilledWorker as error:
                raise WorkerDied from error
        rows, asked, given = _accepted(reply)
        self._warn_if_lowered(asked, given)
        if rows is None:
            raise WorkerDied
        return list(rows)

    def abandon(self, futures: list[Any]) -> None:
        if futures and self._client.status == "running":
            self._client.cancel(futures)

    def _warn_if_lowered(self, asked: int, given: int) -> None:
        if given < asked and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"Dask's memory limit leaves a game {given >> 20:,} MiB, and not the "
                f"{asked >> 20:,} MiB of its budget; start the workers with more memory to lift this",
                stacklevel=1,
            )

    @contextlib.contextmanager
    def _connection(self) -> Iterator[None]:
        """A game's own failure comes back as a row, so any exception is the cluster's."""
        try:
            yield
        except (WorkerDied, GrundyError):
            raise
        except Exception as error:
            raise GrundyError(
                f"the cluster failed ({type(error).__name__}: {error}). Its scheduler must stay "
                "up, and its hosts need the same versions of Python and Dask"
            ) from error


def _in_this_version(function: str, *arguments: object) -> Callable[[], tuple[str | None, Any]]:
    """A call of one of this module's functions on a worker, which only one with our version makes.

    It gives the worker's version and the result. It travels as code, and refers to nothing in
    Grundy, so that a worker with any version or none can run it.
    """
    version, module, pickled = VERSION, __name__, pickle.dumps(arguments)

    def call(dask_worker: Any = None) -> tuple[str | None, Any]:
        import importlib

        try:
            found = importlib.import_module("grundy").__version__
        except (ImportError, AttributeError):
            found = None
        if found != version:
            return found, None
        # `Client.run` passes the worker, and a task must ask for it.
        worker = dask_worker or distributed.get_worker()
        ours = getattr(importlib.import_module(module), function)
        return found, ours(worker, *pickle.loads(pickled))

    return call


def _accepted(reply: tuple[str | None, Any]) -> Any:
    version, result = reply
    if version != VERSION:
        found = f"grundy {version}" if version else "no grundy"
        raise InputError(f"a worker has {found}; install grundy {VERSION} on each, as it is here")
    return result


def memory_for_a_game(worker: Any) -> int | None:
    """Runs on a worker: the bytes that Dask's limit leaves each of its threads, if it has one."""
    limit = worker.memory_manager.memory_limit
    return int(_SHARE_FOR_TABLES * limit / worker.state.nthreads) if limit else None


def work_apart(
    worker: Any, survey: str, batch: list[Task], question: Question
) -> tuple[list[str] | None, int, int]:
    """Runs on a worker: the rows unless their process ended, and the memory asked for and given."""
    task = worker.state.tasks[worker.get_current_task()]
    fitted = question.within(memory_for_a_game(worker) or question.memory)
    function = pickle.dumps(functools.partial(work, batch, fitted))
    # Dask marks a running task when its client cancels it or goes away.
    rows = isolation.call(survey, function, lambda: task.state != "cancelled")
    return rows, question.memory, fitted.memory


@contextlib.contextmanager
def connect(cluster: Any, workers: int | None) -> Iterator[Cluster]:
    """Closes what it starts, and leaves the user's own client open."""
    with contextlib.ExitStack() as stack:
        if cluster == "local":
            cluster = stack.enter_context(local_cluster(workers))
        if not isinstance(cluster, distributed.Client):
            try:
                cluster = stack.enter_context(distributed.Client(cluster, set_as_default=False))
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {cluster}: {error}") from None
        yield Cluster(cluster)


@contextlib.contextmanager
def local_cluster(workers: int | None) -> Iterator[Any]:
    import dask.config
    import loky

    # Even with no dashboard Dask opens HTTP ports. These settings leave nothing to serve on them.
    routes: dict[str, list[str]] = {
        f"distributed.{node}.http.routes": [] for node in ("scheduler", "worker")
    }
    with (
        dask.config.set(routes),
        distributed.LocalCluster(
            host=_LOOPBACK,
            n_workers=workers or loky.cpu_count(),
            threads_per_worker=1,
            memory_limit=None,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
        ) as cluster,
    ):
        yield cluster
