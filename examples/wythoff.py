"""A queen moves towards the corner (0, 0): left, down or diagonally."""

from collections.abc import Iterator


def moves(x: int, y: int) -> Iterator[tuple[int, int]]:
    yield from ((left, y) for left in range(x))
    yield from ((x, down) for down in range(y))
    yield from ((x - step, y - step) for step in range(1, min(x, y) + 1))
