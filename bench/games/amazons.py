"""Impartial Amazons: move any queen Q like a chess queen, then shoot an arrow # in the same way."""

WIDTH = 4
DIRECTIONS = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


def in_sight(board, square):
    for down, right in DIRECTIONS:
        row, column = square // WIDTH + down, square % WIDTH + right
        while 0 <= column < WIDTH and 0 <= row < len(board) // WIDTH:
            if board[row * WIDTH + column] != ".":
                break
            yield row * WIDTH + column
            row, column = row + down, column + right


def put(board, square, mark):
    return board[:square] + mark + board[square + 1 :]


def moves(board):
    for queen, mark in enumerate(board):
        if mark == "Q":
            for square in in_sight(board, queen):
                moved = put(put(board, queen, "."), square, "Q")
                for arrow in in_sight(moved, square):
                    yield put(moved, arrow, "#")
