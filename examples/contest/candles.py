"""Burn one candle down by 2 or by 3."""

from collections.abc import Iterator


def moves(candles: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for i, height in enumerate(candles):
        for burnt in (2, 3):
            if burnt <= height:
                yield (*candles[:i], height - burnt, *candles[i + 1 :])
