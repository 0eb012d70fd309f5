"""How long Lean takes to check exported theorems, and which axioms it finds in them.

`LEAN` names the program, if it is not on the PATH. Some games are from `GRUNDY_SAMPLE`.
"""

import os
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, NO_ANSWER, WORK, Row, run_once

LONGEST_CHECK = 300
DRAWN = 50
STANDARD_AXIOMS = "'main' depends on axioms: [propext, Classical.choice, Quot.sound]"
ACCEPTED = "accepted"

NIM = str(BENCH.parent / "examples" / "nim.py")
THEOREMS = {
    "Three-heap Nim": ["nim", "0..", "0..", "0.."],
    "Three-heap misère Nim": ["nim", "0..", "0..", "0..", "--misere"],
    "Nim on any number of heaps": [NIM],
    "Misère Nim on any number of heaps": [NIM, "--misere"],
    "Bash for all M": ["bash:3"],
    "Misère take P to Q": ["take:3,7", "--misere"],
    "Empty-and-divide": ["empty-and-divide", "--outcome"],
    "Wythoff": ["wythoff", "--outcome"],
    "Fibonacci Nim": ["fibonacci-nim", "--outcome"],
    "The values of Kayles": ["kayles"],
}
SAMPLE_GAMES = ["contest/corner_king.py", "contest/chomp_two_rows.py", "research/exact_nim_5_2.py"]


def measure(grundy: Path) -> Iterator[Row]:
    """The classical theorems."""
    if lean := find_lean():
        for name, question in THEOREMS.items():
            yield checked(name, question, grundy, lean)
        if games := sample_games():
            for name in SAMPLE_GAMES:
                yield checked(name, [str(games / name), "--outcome"], grundy, lean)


def measure_sample(grundy: Path) -> Iterator[Row]:
    """Proved games, drawn at random from the ICG benchmark."""
    if not ((lean := find_lean()) and (games := sample_games())):
        return
    paths = sorted((games / "icg").glob("*.py"))
    random.Random(1).shuffle(paths)
    rows: list[Row] = []
    for path in paths:
        question = [str(path), "--outcome"]
        guess = run_once([grundy, "guess", *question, "--json"], allowed_status=NO_ANSWER)
        if guess.field("basis") == "proved":
            rows.append(checked(path.name, question, grundy, lean))
            yield rows[-1]
        if len(rows) == DRAWN:
            break
    times = [row.seconds for row in rows if row.comparison.startswith(ACCEPTED)]
    yield Row("the median", statistics.median(times), f"{len(times)} of {len(rows)} {ACCEPTED}")


def checked(name: str, question: list[str], grundy: Path, lean: str) -> Row:
    command = [str(grundy), "guess", *question, "--emit", "lean", "--time", "60"]
    source = run_once(command, allowed_status=NO_ANSWER).output
    if "theorem main" not in source:
        return Row(name, 0, "no Lean form")
    path = WORK / "Theorem.lean"
    path.write_text(source, encoding="utf-8")
    start = time.perf_counter()
    try:
        ended = subprocess.run(
            [lean, path], capture_output=True, encoding="utf-8", timeout=LONGEST_CHECK, check=False
        )
    except subprocess.TimeoutExpired:
        return Row(name, LONGEST_CHECK, "stopped")
    said = ended.stdout.strip()
    axioms = "the standard axioms" if said == STANDARD_AXIOMS else said
    verdict = f"{ACCEPTED}, with {axioms}" if ended.returncode == 0 else "REJECTED"
    return Row(name, time.perf_counter() - start, verdict)


def find_lean() -> str | None:
    lean = os.environ.get("LEAN") or shutil.which("lean")
    if not lean:
        print("  skipped: Lean is not installed")
    return lean


def sample_games() -> Path | None:
    if "GRUNDY_SAMPLE" not in os.environ:
        print("  skipped in part or whole: GRUNDY_SAMPLE is not set")
        return None
    return Path(os.environ["GRUNDY_SAMPLE"]) / "games"
