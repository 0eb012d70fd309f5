"""`survey`: decides which games still need asking, and keeps their rows."""

import contextlib
import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, Literal, Unpack

from .. import _words
from .._errors import InputError
from .._limits import FORMULA_TIME, Engine, Limits, count, options
from .._progress import Progress
from .._words import Range
from .families import Member, Rules
from .journal import Journal, key
from .results import Survey
from .tasks import Question, Task, prepare

_USUAL_LIMIT = {"period": 10**6, "guess": 10**7}
# The versions that could compile a user's rules wrongly. Rows of the first release name none.
_FAULTY_COMPILERS = (None, "0.1.0")


def survey(
    games: Iterable[Rules | Member],
    question: Literal["period", "guess"] = "period",
    *,
    output: str | os.PathLike[str] | None = None,
    cluster: Any = None,
    workers: int | None = None,
    ranges: Range | list[Range] | tuple[Range, ...] = (),
    outcome: bool = False,
    misere: bool = False,
    python: bool = False,
    engine: Engine = "auto",
    on_row: Callable[[str], object] | None = None,
    **limits: Unpack[Limits],
) -> Survey:
    """Asks `period` or `guess` of each game, and returns a row for each in their order.

    >>> [row["period"] for row in survey(["kayles", "subtract:1,3,4"])]
    [12, 7]

    Args:
        games: Anything that `Game` takes, or games. See `octal_codes`, `subtraction_sets`, `grid`.
        output: A JSON Lines file that gets each row as it comes. Running again resumes from it,
            and redoes an unsolved game only under a larger limit.
        cluster: A `dask.distributed` client or cluster, a scheduler's address, or "local" to start
            a cluster on 127.0.0.1. By default the games run in local processes, without Dask.
        workers: How many processes to start: one for each core by default.
        ranges, outcome: As for `Game.guess`.
        misere, python, engine: As for `Game`.
        on_row: Called with each new row, as its line of JSON.
        limits: `time`, `memory`, `limit` and `threads` (here 1 by default) apply to each game.
    """
    from . import dispatch, pools

    if isinstance(games, str | os.PathLike) or not isinstance(games, Iterable):
        raise InputError('expected several games, such as ["kayles", "0.137"] or octal_codes(3)')
    words = _words.ranges(ranges if isinstance(ranges, list | tuple) else [ranges])
    asked = _question(question, words, outcome, misere, python, engine, limits)
    total = len(games) if isinstance(games, Sized) else None
    with (
        Journal(output) as journal,
        pools.open_pool(cluster, count("workers", workers)) as pool,
        Progress(limits.get("progress")) as progress,
    ):
        asked = pool.fit(asked)
        ledger = _Ledger(journal, on_row, lambda done: progress.show(done, total, "games"))
        tasks = ledger.open_tasks(prepare(member, asked) for member in games)
        with contextlib.closing(dispatch.rows(tasks, asked, pool)) as groups:
            for group in groups:
                ledger.record(group)
    return Survey([ledger.unsaved.get(each) or journal.rows[each] for each in ledger.digests])


def _question(
    name: str,
    ranges: str,
    outcome: bool,
    misere: bool,
    python: bool,
    engine: Engine,
    limits: Limits,
) -> Question:
    if name not in ("period", "guess"):
        raise InputError(f'a survey asks "period" or "guess", not {name!r}')
    if name == "period" and (ranges or outcome):
        raise InputError("only `guess` takes ranges or `outcome`")
    if name == "period" and misere:
        raise InputError("a period is one of Grundy values, and there are none under misère play")
    checked = options(limits, misere, engine, None)
    if checked.checkpoint is not None:
        raise InputError("a survey takes no checkpoint: it resumes from its output")
    budget: Limits = {"time": checked.time, "memory": checked.memory, "limit": checked.limit}
    if name == "guess" and checked.time is None:
        budget["time"] = FORMULA_TIME
    threads = checked.threads or 1
    return Question(name, ranges, bool(outcome), checked.misere, python, engine, budget, threads)


class _Ledger:
    """Which games the family has, and how many of them have their row."""

    def __init__(
        self, journal: Journal, on_row: Callable[[str], object] | None, show: Callable[[int], None]
    ) -> None:
        self.digests: dict[str, str | None] = {}
        # New rows that would have cost the file a better one.
        self.unsaved: dict[str, str] = {}
        self._journal = journal
        self._on_row = on_row
        self._show = show
        self._done = 0

    def open_tasks(self, tasks: Iterable[Task]) -> Iterator[Task]:
        """Those that need a worker."""
        for task in tasks:
            name, digest = key(task.heading), task.heading["rules"]
            if name in self.digests and self.digests[name] != digest:
                game = task.heading["game"]
                raise InputError(f"two different games are called {game}: give each a `name`")
            is_new, self.digests[name] = name not in self.digests, digest
            if is_new and task.error is not None:
                self.record([(task, task.failed(task.error))])
            elif is_new and not _stands(self._journal.rows.get(name), task):
                yield task
            else:
                self._done += 1
                self._show(self._done)

    def record(self, group: list[tuple[Task, str]]) -> None:
        news = []
        for task, line in group:
            name = key(task.heading)
            if _tells_more(self._journal.rows.get(name), line, task):
                self.unsaved[name] = line
            else:
                news.append((name, line))
        self._journal.add(news)
        if self._on_row is not None:
            for _, line in group:
                self._on_row(line)
        self._done += len(group)
        self._show(self._done)


def _stands(line: str | None, task: Task) -> bool:
    """Whether asking again would tell no more. An error may have been the host's, so it might."""
    if line is None:
        return False
    row = json.loads(line)
    if row["rules"] != task.heading["rules"] or row["status"] == "error" or _is_suspect(row, task):
        return False
    return row["status"] == "solved" or not _is_larger(task.heading["budget"], row)


def _is_suspect(row: dict[str, Any], task: Task) -> bool:
    return task.has_own_rules and row.get("version") in _FAULTY_COMPILERS


def _tells_more(earlier: str | None, line: str, task: Task) -> bool:
    """Whether the earlier row knows more, of rules that are not known to have changed."""
    if earlier is None:
        return False
    old, new = json.loads(earlier), json.loads(line)
    if (
        old["status"] == "error"
        or new["rules"] not in (old["rules"], None)
        or _is_suspect(old, task)
    ):
        return False
    if new["status"] == "unsolved" and new["rules"] == old["rules"]:
        return (old.get("checked_to") or 0) > (new.get("checked_to") or 0)
    return bool(new["status"] == "error")


def _is_larger(budget: dict[str, Any], row: dict[str, Any]) -> bool:
    """Whether the budget passes the row's in any way. None is no time limit, and the usual `limit`."""
    earlier, usual = row["budget"], _USUAL_LIMIT[row["question"]]
    defaults = {"time": math.inf, "memory": 0, "limit": usual}
    # The usual limit is lower for some games, and their rows say how far they came.
    had = defaults | {"limit": min(usual, row.get("checked_to") or usual)}
    return any(
        _given(now, defaults[name]) > _given(earlier.get(name), had[name])
        for name, now in budget.items()
        if now != earlier.get(name)
    )


def _given(limit: float | None, default: float) -> float:
    return default if limit is None else limit
