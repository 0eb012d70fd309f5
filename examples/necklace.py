"""Beads in a ring: take two neighbours of different colours, and close the ring."""

from collections.abc import Iterator
from itertools import product


def moves(ring: str) -> Iterator[str]:
    for at in range(len(ring) - 1):
        if ring[at] != ring[at + 1]:
            yield ring[:at] + ring[at + 2 :]
    if ring and ring[0] != ring[-1]:
        yield ring[1:-1]


def canonical(ring: str) -> str:
    turns = [ring[at:] + ring[:at] for at in range(len(ring))]
    return min(turns + [turn[::-1] for turn in turns], default="")


def positions() -> Iterator[str]:
    for length in range(1, 9):
        yield from map("".join, product("rgb", repeat=length))
