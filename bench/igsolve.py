"""The peer for board games: Piotr Beling's igsolve."""

import re

from harness import WORK, BenchmarkError, build, run_within

IGSOLVE = WORK / "bin" / "igsolve"


def run_igsolve(*arguments: str, patience: float | None = None) -> tuple[float, str | None]:
    """The calculation time that it reports, and the value; or `patience`, and no value."""
    if not IGSOLVE.exists():
        install = ["cargo", "install", "igsolve", "--version", "0.1.2", "--root", str(WORK)]
        build(install, {"RUSTFLAGS": "-C target-cpu=native"})
    output = run_within([IGSOLVE, *arguments], patience)
    if output is None:
        return patience or 0, None
    value = re.search(r"Nimber of initial position: (\d+)", output)
    time = re.search(r"Calculation time: ([\d.]+)(m?)s", output)
    if not value or not time:
        raise BenchmarkError(f"igsolve printed no value or no time:\n{output}")
    return float(time[1]) / (1000 if time[2] else 1), value[1]
