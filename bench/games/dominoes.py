"""Cram: place a domino on two free cells. A set bit is a free cell."""

ROWS, COLUMNS = 4, 6


def moves(free):
    for cell in range(ROWS * COLUMNS):
        if cell % COLUMNS < COLUMNS - 1 and free >> cell & 3 == 3:
            yield free ^ 3 << cell
        upright = 1 << cell | 1 << cell + COLUMNS
        if free & upright == upright:
            yield free ^ upright
