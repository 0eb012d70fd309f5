"""The whole process for a question that takes no work."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, fastest_run, require_same


def measure(grundy: Path) -> Iterator[Row]:
    solve = ["solve", "nim", "3", "4", "5"]
    work = " ".join(solve)
    answer = fastest_run([grundy, *solve, "--json"], repeats=1)
    require_same(work, answer.field("grundy"), "2")
    ours = fastest_run([grundy, *solve], repeats=20)
    yield Row(work, ours.seconds, f"{ours.seconds * 1e3:.1f} ms")
