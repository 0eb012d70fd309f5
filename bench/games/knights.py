"""Place a knight on a square that is neither taken nor attacked. A set bit is such a square."""

ROWS, COLUMNS = 5, 6
LEAPS = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if abs(r * c) == 2]


def covered(row, column):
    squares = [(row + r, column + c) for r, c in [(0, 0), *LEAPS]]
    return sum(1 << r * COLUMNS + c for r, c in squares if 0 <= r < ROWS and 0 <= c < COLUMNS)


COVERED = [covered(row, column) for row in range(ROWS) for column in range(COLUMNS)]


def moves(safe):
    return [safe & ~lost for square, lost in enumerate(COVERED) if safe & 1 << square]
