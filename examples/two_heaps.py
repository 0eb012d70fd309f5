"""Take one stone from either heap, or one from each."""

from collections.abc import Iterator


def moves(a: int, b: int) -> Iterator[tuple[int, int]]:
    for left, right in (a - 1, b), (a, b - 1), (a - 1, b - 1):
        if left >= 0 and right >= 0:
            yield left, right
