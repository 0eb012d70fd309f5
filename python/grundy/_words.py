"""Python values as the words of a question. Reading those is the native module's job."""

import operator
import os
from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

from ._cpython import Tokens
from ._errors import InputError
from ._native import literal

Range: TypeAlias = range | str | SupportsIndex


def path(name: str | os.PathLike[str]) -> str:
    return '"' + os.fspath(name).replace('"', '""') + '"'


def position(values: Iterable[object], strings_are_text: bool, tokens: Tokens) -> str:
    """A string is either the text of a position, or one of its values."""
    try:
        return " ".join(
            value if strings_are_text and isinstance(value, str) else literal(frozen(value), tokens)
            for value in values
        )
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError("the position is nested too deeply") from None


def frozen(value: object) -> object:
    """The value as rules see it: with Python's own ints, and with tuples for lists."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()
    if type(value) in (list, tuple, range) and isinstance(value, Iterable):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def ranges(given: Iterable[Range]) -> str:
    return " ".join(map(_range, given))


def _range(given: Range) -> str:
    if isinstance(given, str):
        return given
    if isinstance(given, range):
        if given.step != 1 or not given:
            raise InputError(f"expected a range with a step of 1 that is not empty, not {given}")
        return f"{_number(given.start)}..{_number(given.stop - 1)}"
    try:
        return _number(operator.index(given))
    except TypeError:
        kind = type(given).__name__
        raise InputError(f'expected range(21), "0..20" or one number, not a {kind}') from None


def _number(value: int) -> str:
    return literal(value, Tokens())
