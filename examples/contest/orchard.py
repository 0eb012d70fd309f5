"""Pick the last tree for 1 point, or the last three for 2."""

from collections.abc import Iterator

from grundy import Score


def moves(n: int) -> Iterator[Score]:
    if n >= 1:
        yield Score(1, n - 1)
    if n >= 3:
        yield Score(2, n - 3)
