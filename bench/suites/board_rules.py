"""Board games as rule files, against memoised searches in CPython and C++, and built-in Cram."""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, WORK, Row, build, fastest_run, require_same, run_once

GAMES: list[tuple[str, str, list[int | str]]] = [
    ("dominoes", "placement", [2**24 - 2]),
    ("knights", "placement", [2**30 - 2]),
    ("pegs", "integers", [2**25 - 1 - 2**7]),
    ("two_colours", "integers", [0, 0]),
    ("juniper_green", "integers", [4, 2]),
    ("amazons", "structures", ["Q..............."]),
    ("no_three", "structures", [4, 5]),
    ("coin_stacks", "structures", [4, 4]),
]
"""The rule file, its kind, and the position. All but the structures are masks."""


def measure(grundy: Path) -> Iterator[Row]:
    mask_search, peak_memory = WORK / "mask_search", WORK / "peak_memory"
    for program in (mask_search, peak_memory):
        build(["g++", "-O2", "-o", program, BENCH / "peers" / f"{program.name}.cpp"])
    kinds: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for name, kind, position in GAMES:
        words = [str(BENCH / "games" / f"{name}.py"), *map(repr, position)]
        solve = [str(grundy), "solve", *words, "--json", "--threads"]
        ours = fastest_run([*solve, "1"])
        python = run_once([peak_memory, sys.executable, BENCH / "peers" / "memoised.py", *words])
        value, seconds, python_peak = python.output.split()
        require_same(name, ours.field("grundy"), value)
        kinds[kind].append((ours.seconds, float(seconds) / ours.seconds))
        ratios = [f"{float(seconds) / ours.seconds:.1f}x CPython ({float(seconds):.2f} s)"]
        if kind != "structures":
            plain = fastest_run([mask_search, name, *words[1:]])
            require_same(name, value, plain.output.strip())
            ratios.append(f"{plain.seconds / ours.seconds:.1f}x g++ -O2 ({plain.seconds:.2f} s)")
        peak = run_once([peak_memory, *solve, "1"]).output.split()[-1]
        ratios.append(f"{int(peak) / int(python_peak):.2f} of CPython's memory")
        yield Row(f"{name}.py, {kind}", ours.seconds, ", ".join(ratios))
        for flags, key in [("2", "moves"), ("1 --outcome", "outcome")]:
            other = fastest_run([*solve, *flags.split()])
            require_same(name, other.field(key), ours.field(key))
            comparison = f"{ours.seconds / other.seconds:.1f}x the value on one thread"
            yield Row(f"  --threads {flags}", other.seconds, comparison)
    for kind, runs in kinds.items():
        mean, ratio = map(statistics.geometric_mean, zip(*runs, strict=True))
        yield Row(f"{kind}, geometric mean", mean, f"{ratio:.1f}x CPython")
    yield against_cram(grundy, 5, 7)


def against_cram(grundy: Path, rows: int, columns: int) -> Row:
    dominoes = f"{BENCH / 'games' / 'dominoes.py'}:ROWS={rows},COLUMNS={columns}"
    flags = ["--threads", "1", "--json"]
    ours = fastest_run([grundy, "solve", dominoes, str(2 ** (rows * columns) - 1), *flags])
    built_in = fastest_run([grundy, "solve", "cram", f"{rows}x{columns}", *flags])
    work = f"dominoes.py on {rows}x{columns}"
    require_same(work, ours.field("grundy"), built_in.field("grundy"))
    comparison = f"{built_in.seconds / ours.seconds:.2f}x built-in Cram ({built_in.seconds:.2f} s)"
    return Row(work, ours.seconds, comparison)
