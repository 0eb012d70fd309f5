"""Take up to FACTOR times what the opponent just took. The first move may not take everything."""

from collections.abc import Iterator

FACTOR = 2


def start(stones: int) -> tuple[int, int]:
    return stones, stones - 1


def moves(stones: int, most: int) -> Iterator[tuple[int, int]]:
    for taken in range(1, min(stones, most) + 1):
        yield stones - taken, FACTOR * taken
