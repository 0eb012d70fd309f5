"""Player 0 takes 1 stone or 2, and player 1 takes 1 or 3."""


def moves(n: int, turn: int) -> list[tuple[int, int]]:
    amounts = (1, 2) if turn == 0 else (1, 3)
    return [(n - k, 1 - turn) for k in amounts if k <= n]


def legal(n: int, turn: int) -> bool:
    return turn in (0, 1)
