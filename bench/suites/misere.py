"""Misère quotients, with no peer: no other solver of them is in a package registry."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, fastest_run, require_same

# The arguments, and the order that Plambeck and Siegel published.
QUOTIENTS = [
    (["kayles"], 40),
    (["0.07", "--heaps", "30"], 360),
    (["0.07", "--heaps", "33"], 638),
]


def measure(grundy: Path) -> Iterator[Row]:
    for arguments, order in QUOTIENTS:
        ours = fastest_run([grundy, "quotient", *arguments, "--json"])
        work = f"quotient {' '.join(arguments)}"
        require_same(work, ours.field("order"), order)
        yield Row(work, ours.seconds, f"order {order}, {ours.peak_bytes / 2**20:.0f} MiB")
