"""Acyclic graphs at two sizes: the time should grow as the size does, in little memory."""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from harness import WORK, Row, fastest_run, require_same

SIZES = [10**6, 10**7]
SHAPES = {"random graph": (10, 10**9), "path": (1, 1)}
"""By name, the edges that leave each vertex and how far down they may lead."""


def write_graph(path: Path, edges: int, degree: int, reach: int) -> tuple[int, int]:
    """Returns the highest vertex and its Grundy value."""
    rng = random.Random(1)
    values = bytearray([0])
    with path.open("w", encoding="ascii") as file:
        for vertex in range(1, edges // degree + 1):
            targets = rng.choices(range(max(0, vertex - reach), vertex), k=degree)
            file.writelines(f"{vertex} {target}\n" for target in targets)
            reached = {values[target] for target in targets}
            values.append(next(value for value in count() if value not in reached))
    return len(values) - 1, values[-1]


def measure(grundy: Path) -> Iterator[Row]:
    path = WORK / "edges.txt"
    for shape, (degree, reach) in SHAPES.items():
        for edges in SIZES:
            vertex, value = write_graph(path, edges, degree, reach)
            solve = ["solve", f"graph:{path}", str(vertex), "--no-header", "--json"]
            ours = fastest_run([grundy, *solve])
            path.unlink()
            work = f"{shape}, {edges:,} edges"
            require_same(work, ours.field("grundy"), str(value))
            nanoseconds, memory = ours.seconds / edges * 1e9, ours.peak_bytes / edges
            yield Row(work, ours.seconds, f"{nanoseconds:.0f} ns and {memory:.0f} bytes an edge")
