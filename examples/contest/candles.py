"""Burn one candle down by 2 or by 3."""

from collections.abc import Iterator
from itertools import product


def moves(candles: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for i, height in enumerate(candles):
        for burnt in (2, 3):
            if burnt <= height:
                yield (*candles[:i], height - burnt, *candles[i + 1 :])


def positions() -> Iterator[tuple[int, ...]]:
    for count in range(1, 4):
        yield from product(range(12), repeat=count)
