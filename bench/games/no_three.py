"""Mark a cell of a grid, unless that makes three marks in a row, a column or a diagonal."""


def start(rows, columns):
    return ((0,) * columns,) * rows


def run(grid, row, column, down, right):
    """The marks next to a cell in one direction."""
    row, column = row + down, column + right
    if 0 <= row < len(grid) and 0 <= column < len(grid[0]) and grid[row][column]:
        return 1 + run(grid, row, column, down, right)
    return 0


def moves(grid):
    for r, row in enumerate(grid):
        for c, mark in enumerate(row):
            lines = ((0, 1), (1, 0), (1, 1), (1, -1))
            if not mark and all(
                run(grid, r, c, a, b) + run(grid, r, c, -a, -b) < 2 for a, b in lines
            ):
                yield grid[:r] + (row[:c] + (1,) + row[c + 1 :],) + grid[r + 1 :]
