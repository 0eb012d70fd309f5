"""Answers: the fields of the command's JSON, as attributes."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeVar

from . import _native
from ._errors import InputError, LimitError
from ._words import frozen

T = TypeVar("T")
Outcome: TypeAlias = Literal["win", "loss", "draw"]
Basis: TypeAlias = Literal["theorem", "computed", "proved", "conjectured"]
Target: TypeAlias = Literal["grundy", "outcome"]
Limit: TypeAlias = tuple[str, str | None] | None
Reply: TypeAlias = tuple[str, str, Limit]

# JSON holds these as decimal text, since they can pass 2**53.
_INTEGER_KEYS = frozenset(
    {"count", "grundy", "last", "lead", "losses", "max", "period", "points", "preperiod"}
)
_LONGEST_SHOWN = 200
_MOST_ITEMS_SHOWN = 3


def with_integers(fields: dict[str, Any]) -> dict[str, Any]:
    for key in _INTEGER_KEYS & fields.keys():
        if isinstance(fields[key], str) and (number := _native.integer(fields[key])) is not None:
            fields[key] = number
    if "ruled_out" in fields:
        fields["ruled_out"] = [_native.integer(str(text)) for text in fields["ruled_out"]]
    return fields


def whole(result: T, limit: Limit) -> T:
    """A table or a picture, unless a limit cut it short."""
    if limit:
        raise LimitError(*limit, partial=result)
    return result


class Record:
    """Named fields, read as attributes or by key."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._keys = tuple(fields)
        vars(self).update(with_integers(fields))

    @classmethod
    def _from_json(cls, text: str) -> Self:
        return cls({key: _nested(value) for key, value in json.loads(text).items()})

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain Python values."""
        return {key: _plain(self[key]) for key in self._keys}

    def __getitem__(self, key: str) -> Any:
        if key not in self._keys:
            raise KeyError(key)
        return vars(self)[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={_brief(self[key])}" for key in self._keys)
        return f"{type(self).__name__}({fields})"

    if TYPE_CHECKING:
        # Any other field of the JSON is an attribute too.
        def __getattr__(self, name: str) -> Any: ...


def _nested(value: Any) -> Any:
    if isinstance(value, list):
        return [_nested(item) for item in value]
    if isinstance(value, dict):
        kind = Move if {"text", "to"} <= value.keys() else Record
        return kind({key: _nested(item) for key, item in value.items()})
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Record) else value


def _brief(value: Any) -> str:
    if isinstance(value, list):
        rest = ["..."] if len(value) > _MOST_ITEMS_SHOWN else []
        return f"[{', '.join([*map(_brief, value[:_MOST_ITEMS_SHOWN]), *rest])}]"
    if isinstance(value, int) and value.bit_length() > 3 * _LONGEST_SHOWN:
        return f"<an int of {value.bit_length()} bits>"
    if isinstance(value, str) and len(value) > _LONGEST_SHOWN:
        return f"{value[:_LONGEST_SHOWN]!r}..."
    return repr(value)


class Answer(Record):
    """A record that prints, and shows in a notebook, as the command's text.

    Attributes:
        stop: The limit that ended the work, in words, or None.
    """

    stop: str | None = None
    _json = "{}"
    _text = ""

    @classmethod
    def _from_reply(cls, reply: Reply) -> Self:
        """Raises `LimitError` if a limit left the question open."""
        fields, text, limit = reply
        answer = cls._from_json(fields)
        answer._json, answer._text = fields, text.rstrip("\n")
        answer.stop = limit[0] if limit else None
        if limit and not answer._is_settled(limit[1]):
            raise LimitError(*limit, partial=answer)
        return answer

    def _is_settled(self, limit: str | None) -> bool:
        """Whether this is an answer even though that limit was reached."""
        return False

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(self._text)


class Move(Record):
    """A move in words, and the whole next position as text that `solve` accepts."""

    text: str
    to: str
    points: int | None = None


class Row(Record):
    """One position of a table."""

    position: str
    outcome: Outcome
    grundy: int | None
    lead: int | None = None


class GameInfo(Record):
    """A built-in game's entry in the manual."""

    name: str
    aliases: list[str]
    position: str
    rule: str
    example: str


class Solution(Answer):
    """Who wins a position, for the player to move, and how."""

    position: str
    outcome: Outcome | None
    grundy: int | None
    basis: Basis | None
    moves: list[Move]
    moves_complete: bool
    lead: int | None = None
    remoteness: int | None = None
    ruled_out: list[int] | None = None
    explanation: str | None = None
    line: Record | None = None

    def _is_settled(self, limit: str | None) -> bool:
        return self.outcome is not None


class Summary(Answer):
    """A table in one line: its size, its last and largest values, and its losses."""

    count: int
    last: int | None
    max: int | None
    losses: int
    basis: Basis


class Periodicity(Answer):
    """Whether G(n + period) = G(n) + saltus was proved for all n >= preperiod."""

    game: str
    found: bool
    period: int | None
    preperiod: int | None
    saltus: int | None
    checked_to: int | None
    basis: Basis | None
    statistics: Record | None

    def _is_settled(self, limit: str | None) -> bool:
        return self.found or limit == "limit"


class Quotient(Answer):
    """A misère quotient: of heaps up to `heaps`, or of all if that is None."""

    game: str
    order: int
    losing: int
    heaps: int | None
    generators: list[str]
    relations: list[str]
    losing_elements: list[str]
    elements: list[str]
    period: int | None
    preperiod: int | None
    basis: Basis


class _Provable(Answer):
    """An answer that may hold a theorem."""

    _exportable: _native.Exportable | None = None

    @cached_property
    def _lean(self) -> str:
        if self._exportable is None:
            raise InputError('a copy of an answer has a Lean form only if code("lean") came first')
        is_code, text = self._exportable.lean()
        if not is_code:
            raise InputError(text)
        return text

    def __getstate__(self) -> dict[str, Any]:
        left_out = ("_exportable", "_function")
        return {key: value for key, value in vars(self).items() if key not in left_out}


class Guess(_Provable):
    """A game's formula, if one was found. Call it to evaluate the formula."""

    domain: str
    found: bool
    target: Target
    formula: str | None
    python: str | None
    basis: Basis | None
    theorem: str | None
    holds_for: str | None
    unproved: str | None
    fitted_on: int | None
    confirmed_on: int | None
    seen: Record | None = None
    _code: dict[str, list[str | None]]

    @classmethod
    def _with_code(cls, reply: tuple[Reply, list[list[str | None]], _native.Exportable]) -> Self:
        guess = cls._from_reply(reply[0])
        guess._code = dict(zip(("python", "cpp", "rust"), reply[1], strict=True))
        guess._exportable = reply[2]
        return guess

    def _is_settled(self, limit: str | None) -> bool:
        return self.found or limit is not None

    def code(
        self, language: Literal["python", "cpp", "rust", "lean"] = "python", *, main: bool = False
    ) -> str:
        """The formula as self-contained source code that defines `f`, or its proof in Lean.

        With `main`, it is a whole program that reads the number of cases and then each case.
        """
        if language == "lean" and main:
            raise InputError("a Lean proof has no `main` that reads cases")
        if language == "lean":
            return self._lean
        if language not in self._code:
            raise InputError(f'expected "python", "cpp", "rust" or "lean", not {language!r}')
        if not self.found:
            raise InputError("no formula was found")
        if (code := self._code[language][bool(main)]) is None:
            raise InputError(
                "a formula on nested tuples has a form only in Python, with no `main`; nor is there "
                "a `main` if an argument never changed in the part of `positions` that was solved"
            )
        return code

    @cached_property
    def _function(self) -> Callable[..., int]:
        scope: dict[str, Callable[..., int]] = {}
        exec(self.code(), scope)  # noqa: S102 - Grundy wrote this code.
        return scope["f"]

    def __call__(self, *arguments: Any) -> int:
        return self._function(*map(frozen, arguments))


class Check(_Provable):
    """What became of a formula, and the smallest position at which it is wrong."""

    domain: str
    target: Target
    verdict: Literal["refuted", "holds", "proved"] | None
    counterexample: str | None
    claimed: str | None
    outcome: Outcome | None
    grundy: int | None
    move: Move | None
    checked: int
    theorem: str | None
    holds_for: str | None
    unproved: str | None

    @classmethod
    def _with_theorem(cls, reply: tuple[Reply, _native.Exportable]) -> Self:
        check = cls._from_reply(reply[0])
        check._exportable = reply[1]
        return check

    def _is_settled(self, limit: str | None) -> bool:
        return self.verdict is not None

    def code(self, language: Literal["lean"] = "lean") -> str:
        """The theorem as a self-contained proof in Lean."""
        if language != "lean":
            raise InputError(f'expected "lean", not {language!r}')
        return self._lean
