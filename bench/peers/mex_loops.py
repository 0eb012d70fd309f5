"""The same plain loops in CPython. Prints the last Grundy value."""

import sys
from math import isqrt


def mex(seen: set[int]) -> int:
    value = 0
    while value in seen:
        value += 1
    return value


def squares(size: int) -> int:
    g: list[int] = []
    for n in range(size + 1):
        g.append(mex({g[n - r * r] for r in range(1, isqrt(n) + 1)}))
    return g[size]


def fibonacci_nim(size: int) -> int:
    g = [[0] * (size + 1) for _ in range(size + 1)]
    for n in range(size + 1):
        for cap in range(size + 1):
            g[n][cap] = mex({g[n - t][min(2 * t, size)] for t in range(1, min(n, cap) + 1)})
    return g[size][size]


def chomp3(size: int) -> int:
    g = [[[0] * (b + 1) for b in range(a + 1)] for a in range(size + 1)]
    for a in range(1, size + 1):
        for b in range(a + 1):
            for c in range(b + 1):
                seen = {g[a][b][x] for x in range(c)}
                seen |= {g[a][x][min(c, x)] for x in range(b)}
                seen |= {g[x][min(b, x)][min(c, x)] for x in range(1, a)}
                g[a][b][c] = mex(seen)
    return g[size][size][size]


if __name__ == "__main__":
    games = {"squares": squares, "fibonacci_nim": fibonacci_nim, "chomp3": chomp3}
    print(games[sys.argv[1]](int(sys.argv[2])))
