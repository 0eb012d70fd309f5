"""Cram against igsolve, Node Kayles against a plain search, published values, and the reach."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from harness import (
    BENCH,
    NO_ANSWER,
    WORK,
    Row,
    build,
    fastest_run,
    require_same,
    run_once,
    run_within,
)
from igsolve import run_igsolve
from published import published

# The order of moves was tuned on none of these.
BOARDS = [(3, 15), (3, 16), (3, 18), (4, 11), (5, 9), (6, 7)]
# igsolve is stopped once it has taken this many times as long as one thread of ours.
PATIENCE = 25
MOST_PUBLISHED_CELLS = 45
PLAIN_SECONDS = 60


def measure_cram(grundy: Path) -> Iterator[Row]:
    results: dict[int, list[tuple[float, float]]] = {1: [], 2: []}
    mean_bound = ""
    for rows, columns in BOARDS:
        board = ["cram", f"{rows}x{columns}"]
        ours = {
            threads: run_once([grundy, "solve", *board, "--threads", str(threads), "--json"])
            for threads in results
        }
        peer, value = run_igsolve(
            *["--tt", "hash-map", "cram", "-r", str(rows), "-c", str(columns)],
            patience=PATIENCE * ours[1].seconds,
        )
        bound = "" if value else "over "
        mean_bound = mean_bound or bound
        for threads, run in ours.items():
            work = f"{' '.join(board)} --threads {threads}"
            if value:
                require_same(work, run.field("grundy"), value)
            results[threads].append((run.seconds, peer / run.seconds))
            comparison = f"{bound}{peer / run.seconds:.1f}x igsolve ({bound}{peer:.2f} s)"
            if not value:
                comparison += f", value {run.field('grundy')} not confirmed"
            yield Row(work, run.seconds, f"{comparison}, {run.peak_bytes / 1e6:.0f} MB")
    for threads, runs in results.items():
        seconds, ratio = map(statistics.geometric_mean, zip(*runs, strict=True))
        yield Row(
            f"geometric mean, --threads {threads}", seconds, f"{mean_bound}{ratio:.1f}x igsolve"
        )


def measure_node_kayles(grundy: Path) -> Iterator[Row]:
    plain = WORK / "node_kayles"
    build(["g++", "-O2", "-o", plain, BENCH / "peers" / "node_kayles.cpp"])
    for columns in ["16", "22"]:
        work = ["node-kayles", "grid", f"3x{columns}", "--threads", "1"]
        ours = fastest_run([grundy, "solve", *work, "--json"])
        start = time.perf_counter()
        value = run_within([plain, "3", columns], PLAIN_SECONDS)
        peer, bound = time.perf_counter() - start, "" if value else "over "
        if value:
            require_same(" ".join(work), ours.field("grundy"), value.strip())
        comparison = f"{bound}{peer / ours.seconds:.0f}x a plain search ({bound}{peer:.2f} s)"
        yield Row(" ".join(work), ours.seconds, comparison)


def measure_reach(grundy: Path) -> Iterator[Row]:
    yield from reach(grundy, [f"node-kayles grid 3x{columns}" for columns in range(17, 43)], 600)
    yield from reach(grundy, [f"node-kayles queens {side}" for side in range(10, 14)], 180)
    yield from reach(grundy, [f"divisors {last} --search" for last in range(90, 129, 5)], 180)


def reach(grundy: Path, positions: list[str], seconds: float) -> Iterator[Row]:
    """The values that this time gives, for all the positions together."""
    left = seconds
    for position in positions:
        flags = ["--time", f"{left:.1f}", "--json"]
        run = run_once([grundy, "solve", *position.split(), *flags], allowed_status=NO_ANSWER)
        value, left = run.field("grundy"), left - run.seconds
        yield Row(position, run.seconds, f"{value or 'not reached'}, {run.peak_bytes / 1e6:.0f} MB")
        if value is None or left < 1:
            return


def check_published(grundy: Path) -> Iterator[Row]:
    for board in published("cram"):
        size = f"{board['rows']}x{board['cols']}"
        cells = int(board["rows"]) * int(board["cols"])
        if board["convention"] == "normal" and cells <= MOST_PUBLISHED_CELLS:
            run = run_once([grundy, "solve", "cram", size, "--json"])
            require_same(f"cram {size}", run.field("grundy"), board["grundy"])
            yield Row(f"cram {size}", run.seconds, f"{board['grundy']}, as published")
