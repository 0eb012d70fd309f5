"""Peg solitaire for two: jump a peg over a neighbour into a hole, and remove the neighbour."""

ROWS, COLUMNS = 5, 5
JUMPS = [
    tuple(1 << (row + k * down) * COLUMNS + column + k * right for k in range(3))
    for row in range(ROWS)
    for column in range(COLUMNS)
    for down, right in [(0, 1), (0, -1), (1, 0), (-1, 0)]
    if 0 <= row + 2 * down < ROWS and 0 <= column + 2 * right < COLUMNS
]


def moves(pegs):
    for source, over, hole in JUMPS:
        if pegs & source and pegs & over and not pegs & hole:
            yield pegs ^ source ^ over ^ hole
