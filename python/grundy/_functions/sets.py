"""Sets, written so that they are rebuilt in their own order, on which rules may depend."""

import random
import sys
from collections.abc import Iterator
from typing import Any

# Shuffles stop after this many members in all.
_MOST_SHUFFLED = 20_000


def has_fixed_order(value: object) -> bool:
    """Whether its hash is the same on every run, as that of a string is not."""
    if isinstance(value, tuple | set | frozenset):
        return all(map(has_fixed_order, value))
    return isinstance(value, int | float) or (value is None and sys.version_info >= (3, 12))


def spelling(value: set[Any] | frozenset[Any]) -> tuple[str, list[int]] | None:
    """A template for a list of its members, and their order in it, as places in its own."""
    kind, members = type(value), list(value)
    for order in _orders(members):
        listed = [members[place] for place in order]
        if list(kind(listed)) == members:
            return f"{kind.__name__}({{}})", order
        # A literal is built in two steps, which can leave it another size of table.
        if list(kind(set(frozenset(listed)))) == members:
            return f"{kind.__name__}(set(frozenset({{}})))", order
    return None


def _orders(members: list[Any]) -> Iterator[list[int]]:
    places = list(range(len(members)))
    yield places
    if all(isinstance(member, int | float) for member in members):
        yield sorted(places, key=members.__getitem__)
    shuffler = random.Random(0)
    for _ in range(_MOST_SHUFFLED // max(1, len(members))):
        yield shuffler.sample(places, len(places))
