"""Take the coin at either end of a row, and keep it."""

from collections.abc import Iterator
from itertools import product

from grundy import Score


def moves(row: tuple[int, ...]) -> Iterator[Score]:
    if row:
        yield Score(row[0], row[1:])
        yield Score(row[-1], row[:-1])


def positions() -> Iterator[tuple[int, ...]]:
    for length in range(1, 5):
        yield from product((1, 2, 5), repeat=length)
