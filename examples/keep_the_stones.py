"""Take 1 stone or 4, and keep them."""

from grundy import Score


def moves(n: int) -> list[Score]:
    return [Score(k, n - k) for k in (1, 4) if k <= n]
