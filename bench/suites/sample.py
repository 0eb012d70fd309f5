"""Rule files on tuples and strings, against the reference solver in CPython.

The environment variable GRUNDY_SAMPLE names a folder with `oracle.py` and `games/contest/`.
"""

import json
import os
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Row, fastest_run, require_same

ORACLE = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
from oracle import Oracle
start = time.perf_counter()
oracle = Oracle(sys.argv[2])
positions = oracle.positions(None)
if not all(isinstance(position[0], (tuple, str)) for position in positions):
    sys.exit(print("null"))
losses = oracle.outcomes(positions).count("loss")
print(json.dumps({"losses": losses, "seconds": time.perf_counter() - start}))
"""
"""Times the oracle without the start of Python. Prints null for a game on plain integers."""


def measure(grundy: Path) -> Iterator[Row]:
    if "GRUNDY_SAMPLE" not in os.environ:
        print("  skipped: GRUNDY_SAMPLE is not set")
        return
    sample = Path(os.environ["GRUNDY_SAMPLE"])
    folder = sample / "games" / "contest"
    ratios, total = [], 0.0
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8")):
        path = folder / f"{case['name']}.py"
        if case["ranges"]:
            continue
        command = [sys.executable, "-B", "-c", ORACLE, str(sample), str(path)]
        oracle = json.loads(fastest_run(command, repeats=1).output)
        if oracle is None:
            continue
        ours = fastest_run([grundy, "table", path, "--summary", "--json"])
        require_same(path.name, ours.field("losses"), oracle["losses"])
        ratios.append(oracle["seconds"] / ours.seconds)
        total += ours.seconds
        yield Row(path.name, ours.seconds, f"{ratios[-1]:.1f}x CPython ({oracle['seconds']:.3f} s)")
    yield Row("all", total, f"{statistics.geometric_mean(ratios):.1f}x, geometric mean")
