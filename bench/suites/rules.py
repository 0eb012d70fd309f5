"""Integer rule files against hand-written loops in C++ and CPython."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, WORK, Row, build, fastest_run, require_same, run_once

EXAMPLES = BENCH.parent / "examples"
GAMES = [
    ("squares", 1, 300_000, "native"),
    ("fibonacci_nim", 2, 1000, "native"),
    ("chomp3", 3, 150, "native"),
    ("kayles", 1, 100_000, "auto"),
    ("wythoff", 2, 2000, "auto"),
]
"""The rule file, its number of arguments, the largest of each, and the engine."""


def measure(grundy: Path) -> Iterator[Row]:
    loops = WORK / "mex_loops"
    build(["g++", "-O2", "-o", loops, BENCH / "peers" / "mex_loops.cpp"])
    for game, arity, size, engine in GAMES:
        ranges = [f"0..{size}"] * arity
        table = ["table", str(EXAMPLES / f"{game}.py"), *ranges, "--engine", engine]
        ours = fastest_run([grundy, *table, "--summary", "--json"])
        is_plain = engine == "native"
        peers = {"g++ -O2": fastest_run([loops, game, str(size)], repeats=3 if is_plain else 1)}
        if is_plain:
            script = BENCH / "peers" / "mex_loops.py"
            peers["CPython"] = run_once([sys.executable, script, game, str(size)])
        work = f"{game}.py to {size:,}, {engine}"
        for peer in peers.values():
            require_same(work, ours.field("last"), peer.output.strip())
        ratios = [
            f"{peer.seconds / ours.seconds:.2f}x {name} ({peer.seconds:.2f} s)"
            for name, peer in peers.items()
        ]
        yield Row(work, ours.seconds, ", ".join(ratios))
    first_row = fastest_run([grundy, "table", EXAMPLES / "wythoff.py", "3", "3"], repeats=10)
    yield Row("wythoff.py, one row", first_row.seconds, f"{first_row.seconds * 1000:.1f} ms")
