"""Slide one coin to the left along a strip, never onto or past another."""

from collections.abc import Iterator
from itertools import combinations

Coins = tuple[int, ...]


def moves(coins: Coins) -> Iterator[Coins]:
    for index, square in enumerate(coins):
        first_free = coins[index - 1] + 1 if index else 0
        for target in range(first_free, square):
            yield (*coins[:index], target, *coins[index + 1 :])


def positions() -> Iterator[Coins]:
    for count in range(1, 6):
        yield from combinations(range(12), count)
