"""The work of a survey: one game with its question, and the row that it becomes."""

import contextlib
import json
import os
import pickle
import sys
import time
from dataclasses import dataclass, replace
from typing import Any

from .. import _definitions, _questions
from .._answers import Answer
from .._errors import GrundyError, LimitError, RuleError
from .._game import Game
from .._limits import MEMORY, Engine, Limits, options
from .._native import VERSION, Session
from .._neighbours import read_neighbours
from .._runner import Definition, Runner
from .families import Member, Rules

# A worker hands back what it has after this long, so that rows are saved as they come.
_SLICE_SECONDS = 0.2


@dataclass(frozen=True)
class Question:
    """What is asked of every game, and what each may cost."""

    name: str
    ranges: str
    outcome: bool
    misere: bool
    python: bool
    engine: Engine
    budget: Limits
    threads: int

    @property
    def memory(self) -> int:
        return int(self.budget.get("memory", MEMORY))

    def within(self, memory: int) -> "Question":
        return replace(self, budget={**self.budget, "memory": min(memory, self.memory)})


@dataclass(frozen=True)
class Task:
    """A game in a form that another host can play.

    Attributes:
        heading: The fields of the row that say what was asked.
        game: A built-in game's name, or a pickled `Definition`.
        fallback: Its functions for CPython, in case Grundy faults on their compiled form.
        error: Why there is no game.
        has_own_rules: Whether it is a rule file or functions, and not a built-in game.
    """

    heading: dict[str, Any]
    game: str | bytes = ""
    fallback: bytes | None = None
    error: str | None = None
    has_own_rules: bool = False

    def row(self, answer: Answer | None, stop: str | None, error: str | None) -> str:
        status = "error" if error else "solved" if answer and answer.found else "unsolved"
        row = {"game": self.heading["game"], "status": status}
        row |= json.loads(answer._json) if answer else {}
        row |= {"stop": stop, "error": error} | self.heading
        return json.dumps(row, separators=(",", ":"), default=str)

    def failed(self, error: str) -> str:
        return self.row(None, None, error)


def prepare(member: Member | Rules, question: Question) -> Task:
    """Reads what the game needs from this host, such as its rule file."""
    if not isinstance(member, Member):
        member = Member(_name(member), member)
    heading: dict[str, Any] = {
        "game": member.name,
        "parameters": member.parameters or None,
        "rules": None,
        "question": question.name,
        "ranges": question.ranges or None,
        "outcome_only": question.outcome,
        "misere": question.misere,
        "budget": question.budget,
        "version": VERSION,
    }
    rules = member.rules
    if isinstance(rules, str) and ".py" not in rules.lower():
        return Task(heading | {"rules": _digest(Definition(rules), member.name, set())}, rules)
    if isinstance(rules, Exception):
        return Task(heading, error=_described(rules))
    try:
        definition = _definition(rules, question)
        own_modules: set[str] = set()
        # A `Game` may write its name in another way than it was given.
        name = definition.text if member.name == _name(rules) else member.name
        digest = _digest(definition, name, own_modules)
        heading |= {"misere": definition.misere, "rules": digest}
        game, fallback = _pickled(definition, own_modules)
        has_own_rules = bool(definition.files or definition.functions)
        return Task(heading, game, fallback, has_own_rules=has_own_rules)
    except Exception as error:  # noqa: BLE001 - A failing game is one row.
        return Task(heading, error=_described(error))


def _name(rules: object) -> str:
    if isinstance(rules, str | os.PathLike):
        return str(os.fspath(rules))
    return rules._name if isinstance(rules, Game) else getattr(rules, "__name__", repr(rules))


def _definition(rules: Rules, question: Question) -> Definition:
    if callable(rules):
        rules = Game(rules, python=question.python or None, engine=question.engine)
    if isinstance(rules, Game):
        definition = rules._runner.definition
        return replace(definition, misere=definition.misere or question.misere)
    definition = _definitions.define(rules, {}, question.python, None)
    definition.misere, definition.engine = question.misere, question.engine
    _read_files(definition)
    return definition


def _pickled(definition: Definition, own_modules: set[str]) -> tuple[bytes, bytes | None]:
    """Compiled functions travel as their rule file, which needs none of the user's modules."""
    import cloudpickle

    if definition.python:
        # A worker would import the user's modules afresh, without what has been set in them.
        names = own_modules - cloudpickle.list_registry_pickle_by_value() - {"__main__"}
        with contextlib.ExitStack() as stack:
            for module in filter(None, map(sys.modules.get, names)):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            return cloudpickle.dumps(definition), None
    fallback = (
        cloudpickle.dumps(definition.in_cpython("")) if definition.may_use_cpython() else None
    )
    return pickle.dumps(replace(definition, functions={}, python=False)), fallback


def _read_files(definition: Definition) -> None:
    """Lets the native module find and read the rule file, and stops it before any of that runs."""

    def keep(path: str, texts: tuple[str, str], *_: object) -> None:
        definition.files[path] = texts[0]
        raise RuleError("only reading")

    try:
        Session(options({}, False, "auto", None), {}, keep).game(definition.text)
    except RuleError:
        if not definition.files:
            raise
    for path, source in list(definition.files.items()) if definition.python else ():
        read_neighbours(path, source, definition.files)


def _digest(definition: Definition, name: str, own_modules: set[str]) -> str | None:
    """Tells a later run whether the rules have changed, unless the name says all."""
    if not definition.files and definition.text == name:
        return None
    from .._functions.fingerprint import fingerprint

    if definition.functions and definition.python:
        return fingerprint(definition.functions, own_modules)
    return fingerprint([definition.text, *definition.files.values()])


def _described(error: BaseException) -> str:
    return str(error) if isinstance(error, GrundyError) else f"{type(error).__name__}: {error}"


def work(tasks: list[Task], question: Question) -> list[str]:
    """Runs on a worker. It returns the rows of the first few tasks, and of one at least."""
    deadline, rows = time.monotonic() + _SLICE_SECONDS, []
    for task in tasks:
        # A worker may have lowered the budget.
        heading = task.heading | {"budget": question.budget}
        rows.append(_row(replace(task, heading=heading), question))
        if time.monotonic() > deadline:
            break
    return rows


def _row(task: Task, question: Question) -> str:
    try:
        try:
            answer = _answer(task.game, question)
        except RuleError:
            if task.fallback is None or question.name == "period":
                raise
            answer = _answer(task.fallback, question)
        return task.row(answer, answer.stop, None)
    except LimitError as error:
        return task.row(error.partial, error.reason, None)
    except Exception as error:  # noqa: BLE001 - A failing game is one row.
        return task.failed(_described(error))


def _answer(game: str | bytes, question: Question) -> Answer:
    runner = Runner(
        Definition(game, question.misere) if isinstance(game, str) else pickle.loads(game)
    )
    limits: Limits = {**question.budget, "threads": question.threads, "progress": False}
    if question.name == "period":
        return _questions.period(runner, limits)
    return _questions.guess(runner, question.ranges, question.outcome, limits)
