"""A million lines of three-heap Nim, against a contest solution in C++."""

import random
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, WORK, Row, build, fastest_run, require_same

LINES = 10**6


def write_positions(path: Path) -> None:
    rng = random.Random(1)
    with path.open("w", encoding="ascii") as file:
        for _ in range(LINES):
            a, b, c = (rng.randrange(10**9) for _ in range(3))
            # Random heaps almost always win, which would check only one answer.
            file.write(f"{a} {b} {rng.choice([c, a ^ b])}\n")


def measure(grundy: Path) -> Iterator[Row]:
    program, positions = WORK / "nim", WORK / "nim.txt"
    build(["c++", "-O2", "-o", program, BENCH / "peers" / "nim.cpp"])
    write_positions(positions)
    peer = fastest_run([program], positions)
    ours = fastest_run([grundy, "solve", "nim", "--batch"], positions)
    work = f"solve nim --batch, {LINES:,} lines"
    require_same(work, ours.output, peer.output)
    ratio = peer.seconds / ours.seconds
    yield Row(work, ours.seconds, f"{ratio:.1f}x scanf/printf C++ ({peer.seconds:.3f} s)")
