"""Cover three free cells in the shape of an L. A bit is a covered cell."""

ROWS, COLUMNS = 3, 5
SQUARE = [0, 1, COLUMNS, COLUMNS + 1]


def moves(covered: int) -> list[int]:
    corners = [r * COLUMNS + c for r in range(ROWS - 1) for c in range(COLUMNS - 1)]
    pieces = [sum(1 << at + k for k in SQUARE if k != gap) for at in corners for gap in SQUARE]
    return [covered | piece for piece in pieces if not covered & piece]
