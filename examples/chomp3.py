"""Chomp on three rows, given by their lengths from the poisoned one up."""

from collections.abc import Iterator


def legal(low: int, middle: int, top: int) -> bool:
    return low >= middle >= top >= 0 and low >= 1


def moves(low: int, middle: int, top: int) -> Iterator[tuple[int, int, int]]:
    for column in range(top):
        yield low, middle, column
    for column in range(middle):
        yield low, column, min(top, column)
    for column in range(1, low):
        yield column, min(middle, column), min(top, column)
