"""Peg solitaire for two, on a line: a peg jumps over its neighbour into a hole, and removes it."""

from collections.abc import Iterator
from itertools import product

JUMPS = {"oo.": "..o", ".oo": "o.."}


def moves(line: str) -> Iterator[str]:
    for at in range(len(line) - 2):
        if after := JUMPS.get(line[at : at + 3]):
            yield line[:at] + after + line[at + 3 :]


def positions() -> Iterator[str]:
    for length in range(1, 13):
        yield from map("".join, product("o.", repeat=length))
