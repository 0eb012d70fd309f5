"""Remove a square number of stones from the heap."""

from math import isqrt


def moves(stones: int) -> list[int]:
    return [stones - side * side for side in range(1, isqrt(stones) + 1)]
