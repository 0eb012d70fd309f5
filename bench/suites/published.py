"""`period` against published periods, statistics and value counts, the cheapest first.

The environment variable GRUNDY_SAMPLE names a folder with the tables in `published/`.
"""

import csv
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import NO_ANSWER, Row, require_same, run_once

MOST_HEAPS = 2**24 + 1
"""For the statistics and the counts."""
LARGEST_PREPERIOD = 2 * 10**8
PERIOD_LIMIT = 10**9

Published = dict[str, str]


def read(name: str) -> list[Published]:
    path = Path(os.environ["GRUNDY_SAMPLE"]) / "published" / f"octal_{name}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader((line for line in lines if line[:1] != "#"), delimiter="\t"))


def period(grundy: Path, code: str, limit: int) -> tuple[dict[str, Any], float]:
    game = code if code == "grundy" else f"hex:{code}"
    command = ["period", game, "--limit", str(limit), "--counts", "--json"]
    run = run_once([grundy, *command], allowed_status=NO_ANSWER)
    return json.loads(run.output), run.seconds


def compare_statistics(row: Published, ours: dict[str, Any]) -> None:
    rare = ours["rare"] or {}
    found = {
        "max": ours["max"],
        "max_index": ours["max_at"],
        "mask": f"{rare.get('mask', 0):x}",
        "mask_kind": "value" if rare.get("heap_offset") is None else "position",
        "rare_count": rare.get("count"),
        "last_rare": rare.get("last"),
    }
    for key, value in found.items():
        if row[key] != "-":
            require_same(f"{key} of {row['code']}", str(value), row[key])


def open_games(grundy: Path) -> Iterator[Row]:
    counts = {(row["code"], int(row["last_heap"]) + 1): row for row in read("histograms")}
    facts = {(row["code"], int(row["heaps"])): row for row in read("open") if row["heaps"] != "all"}
    for code, heaps in sorted({*counts, *facts}, key=lambda key: key[::-1]):
        if heaps > MOST_HEAPS:
            return
        answer, seconds = period(grundy, code, heaps - 1)
        ours, matched = answer["statistics"], []
        if row := facts.get((code, heaps)):
            compare_statistics(row, ours)
            matched.append("statistics")
        if row := counts.get((code, heaps)):
            # The published counts leave out heap 0.
            ours["counts"][0] -= 1
            require_same(code, ours["counts"], [int(count) for count in row["counts"].split(",")])
            matched.append("counts")
        yield Row(f"{code}, {heaps:,} heaps", seconds, f"{' and '.join(matched)} match")


def solved_games(grundy: Path) -> Iterator[Row]:
    facts = {row["code"]: row for row in read("open") if row["heaps"] == "all"}
    rows = [row for row in read("periods") if row["code"][0].isdigit()]
    quick: list[float] = []
    for row in sorted(rows, key=lambda row: int(row["preperiod"])):
        code, preperiod = row["code"], int(row["preperiod"])
        if preperiod > LARGEST_PREPERIOD or row["checked"] != "yes":
            if code in facts:
                answer, seconds = period(grundy, code, MOST_HEAPS - 1)
                compare_statistics(facts[code], answer["statistics"])
                yield Row(f"{code}, {MOST_HEAPS:,} heaps", seconds, "statistics match")
            continue
        answer, seconds = period(grundy, code, PERIOD_LIMIT)
        for key in ("preperiod", "period", "saltus"):
            require_same(f"{key} of {code}", str(answer[key]), row[key])
        if code in facts:
            compare_statistics(facts[code], answer["statistics"])
        if preperiod < 10**6:
            quick.append(seconds)
            continue
        if quick:
            yield Row(f"{len(quick)} preperiods below 10^6", sum(quick), "all match")
            quick.clear()
        yield Row(f"{code}, {answer['checked_to']:,} heaps", seconds, "period matches")


def measure(grundy: Path) -> Iterator[Row]:
    if "GRUNDY_SAMPLE" not in os.environ:
        print("  skipped: GRUNDY_SAMPLE is not set")
        return
    yield from solved_games(grundy)
    yield from open_games(grundy)
