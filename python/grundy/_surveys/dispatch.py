"""Feeds a pool with batches of tasks, a few at a time.

Most games take far less time than a message to a worker, and a few take minutes. So batches grow
while they come back whole, and a worker returns the tasks that it has not reached in its slice.
"""

import contextlib
import itertools
import queue
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

from .pools import Pool, WorkerDied
from .tasks import Question, Task

_LARGEST_BATCH = 256
# One to run, and one that is ready when it ends.
_BATCHES_PER_SLOT = 2
_POLL = 0.2


def rows(
    tasks: Iterator[Task], question: Question, pool: Pool
) -> Generator[list[tuple[Task, str]], None, None]:
    """Yields each task once with its row, in groups as they come. A group may be empty."""
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    running: dict[Any, list[Task]] = {}
    returned: deque[Task] = deque()
    # Tasks whose worker died. Each runs again alone, so that no other is blamed for it.
    suspects: deque[Task] = deque()
    size, is_alone = 1, False

    def submit(batch: list[Task]) -> None:
        future = pool.submit(batch, question)
        running[future] = batch
        future.add_done_callback(done.put)

    try:
        while True:
            while not is_alone and len(running) < _BATCHES_PER_SLOT * pool.slots():
                batch = [returned.popleft() for _ in range(min(size, len(returned)))]
                if not (batch := batch or list(itertools.islice(tasks, size))):
                    break
                submit(batch)
            if not running and suspects:
                is_alone = True
                submit([suspects.popleft()])
            if not running:
                return
            future = None
            with contextlib.suppress(queue.Empty):
                future = done.get(timeout=_POLL)
            if future is None:
                yield []
                continue
            batch = running.pop(future)
            try:
                lines = pool.result(future)
            except WorkerDied:
                if is_alone:
                    yield [(batch[0], batch[0].failed("the game ended the process that ran it"))]
                else:
                    suspects += batch
                continue
            returned += batch[len(lines) :]
            size = min(2 * len(lines), _LARGEST_BATCH) if len(lines) == len(batch) else len(lines)
            yield list(zip(batch, lines, strict=False))
    finally:
        pool.abandon(list(running))
