"""A ball fells one pin or two adjacent ones. The pins on either side are then separate games."""

from collections.abc import Iterator

from grundy import Sum

WIDEST = 2


def moves(pins: int) -> Iterator[Sum]:
    for felled in range(1, WIDEST + 1):
        standing = pins - felled
        for before in range(standing + 1):
            yield Sum(before, standing - before)
