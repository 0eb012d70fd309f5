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
"""Also times the solving alone. Prints null for a game on plain integers."""


def measure(grundy: Path) -> Iterator[Row]:
    if "GRUNDY_SAMPLE" not in os.environ:
        print("  skipped: GRUNDY_SAMPLE is not set")
        return
    sample = Path(os.environ["GRUNDY_SAMPLE"])
    folder = sample / "games" / "contest"
    whole: list[float] = []
    solving: list[float] = []
    total = 0.0
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8")):
        path = folder / f"{case['name']}.py"
        if case["ranges"]:
            continue
        command = [sys.executable, "-B", "-c", ORACLE, str(sample), str(path)]
        peer = fastest_run(command)
        oracle = json.loads(peer.output)
        if oracle is None:
            continue
        ours = fastest_run([grundy, "table", path, "--summary", "--json"])
        require_same(path.name, ours.field("losses"), oracle["losses"])
        whole.append(peer.seconds / ours.seconds)
        solving.append(oracle["seconds"] / ours.seconds)
        total += ours.seconds
        yield Row(path.name, ours.seconds, comparison(whole[-1], solving[-1]))
    means = map(statistics.geometric_mean, [whole, solving])
    yield Row("all, geometric mean", total, comparison(*means))


def comparison(whole: float, solving: float) -> str:
    return f"{whole:.1f}x CPython's process, {solving:.1f}x its solving alone"
