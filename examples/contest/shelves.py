"""Take a book from the upper shelf, or two from the lower. Or take one and move one down."""

from collections.abc import Iterator


def moves(a: int, b: int) -> Iterator[tuple[int, int]]:
    if a >= 1:
        yield a - 1, b
    if b >= 2:
        yield a, b - 2
    if a >= 2:
        yield a - 2, b + 1
