"""Take any number of stones from one of the heaps."""

from collections.abc import Iterator
from itertools import product

Heaps = tuple[int, ...]


def moves(heaps: Heaps) -> Iterator[Heaps]:
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield heaps[:i] + (left,) + heaps[i + 1 :]


def positions() -> Iterator[Heaps]:
    for count in range(5):
        yield from product(range(6), repeat=count)
