"""Take 1, 3 or LARGEST stones."""

LARGEST = 4


def moves(n: int) -> list[int]:
    return [n - k for k in (1, 3, LARGEST) if k <= n]
