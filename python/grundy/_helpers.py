"""What rules import from `grundy`, beside the arithmetic of the native module."""

import functools
import operator
from collections.abc import Iterable
from typing import final


@final
class Sum:
    """A move that splits the game into independent parts. `Sum()` leaves nothing."""

    __module__ = "grundy"
    __slots__ = ("parts",)

    def __init__(self, *parts: object) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


@final
class Score:
    """A move to `position` that earns the mover `points`, which may be negative."""

    __module__ = "grundy"
    __slots__ = ("points", "position")

    def __init__(self, points: int, position: object) -> None:
        try:
            self.points = int(operator.index(points))
        except TypeError:
            kind = type(points).__name__
            raise TypeError(f"the points of a Score are an integer, not {kind}") from None
        self.position = position

    def __repr__(self) -> str:
        return f"Score({self.points}, {self.position!r})"


def xor(values: Iterable[int]) -> int:
    """The nim-sum of the values."""
    return functools.reduce(operator.xor, values, 0)


def v2(n: int) -> int:
    """How many times 2 divides `n`."""
    n = operator.index(n)
    if n == 0:
        raise ValueError("v2(0) is undefined")
    return (n & -n).bit_length() - 1
