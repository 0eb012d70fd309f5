"""A 2,000 x 2,000 board, which should draw in under twice the time of its table plus a second."""

from collections.abc import Iterator
from pathlib import Path

from harness import WORK, Row, fastest_run

BOARD = ["wythoff", "0..1999", "0..1999"]


def measure(grundy: Path) -> Iterator[Row]:
    table = fastest_run([grundy, "table", *BOARD, "--summary"])
    allowed = f"table {table.seconds:.3f} s, so {2 * table.seconds + 1:.3f} s allowed"
    for flags, extension in [([], "svg"), ([], "png"), (["--values"], "png")]:
        picture = WORK / f"board.{extension}"
        ours = fastest_run([grundy, "plot", *BOARD, *flags, "-o", picture])
        work = " ".join(["plot", *BOARD, *flags, "-o", picture.name])
        yield Row(work, ours.seconds, f"{allowed}; {picture.stat().st_size:,} bytes")
