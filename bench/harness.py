"""Builds programs and times them."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WORK = BENCH / ".work"

NO_ANSWER = 3
"""The exit status of grundy when a limit leaves the question open."""

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """A program failed, or two programs disagreed."""


@dataclass(frozen=True)
class Row:
    """One line of the report."""

    work: str
    seconds: float
    comparison: str


@dataclass(frozen=True)
class Run:
    """One whole process, from start to exit."""

    output: str
    seconds: float
    peak_bytes: int

    def field(self, key: str) -> object:
        """A value from output that is one JSON object."""
        return json.loads(self.output)[key]


def build(command: Command, env: Mapping[str, str] | None = None) -> None:
    WORK.mkdir(exist_ok=True)
    status = subprocess.call(command, cwd=BENCH.parent, env={**os.environ, **(env or {})})
    require_success(command, status)


def build_grundy() -> Path:
    target = BENCH.parent / "target"
    build(["cargo", "build", "--release", "--target-dir", target])
    return target / "release" / "grundy"


def run_once(
    command: Command, stdin: Path | None = None, allowed_status: int = 0, reads: bool = True
) -> Run:
    """A child's peak memory starts from this process's, so large output is better left unread."""
    # Output goes to a file, so that reading it is not part of the time.
    output = WORK / "output.txt"
    messages = WORK / "messages.txt"
    with (
        open(stdin or os.devnull, "rb") as source,
        output.open("wb") as sink,
        messages.open("wb") as notes,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=sink, stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, allowed_status):
        sys.stderr.write(messages.read_text(encoding="utf-8"))
        require_success(command, process.returncode)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(output.read_text(encoding="utf-8") if reads else "", seconds, peak_bytes)


def run_within(command: Command, seconds: float | None) -> str | None:
    """The output, unless the program has to be stopped."""
    try:
        return subprocess.check_output(command, text=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None


def fastest_run(command: Command, stdin: Path | None = None, repeats: int = 3) -> Run:
    return min((run_once(command, stdin) for _ in range(repeats)), key=lambda run: run.seconds)


def require_success(command: Command, status: int) -> None:
    if status != 0:
        raise BenchmarkError(f"`{' '.join(map(str, command))}` exited with status {status}")


def require_same(work: str, ours: object, expected: object) -> None:
    if ours != expected:
        raise BenchmarkError(f"{work}: grundy gave {ours!r:.80}, expected {expected!r:.80}")
