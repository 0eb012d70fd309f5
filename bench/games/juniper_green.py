"""Name an unused number up to TOP that divides the last one, or is a multiple of it."""

TOP = 30


def moves(used, last):
    for number in range(1, TOP + 1):
        if used & 1 << number == 0 and (number % last == 0 or last % number == 0):
            yield used + (1 << number), number
