"""Reads points, then programs, separated by form feeds, and prints the options at each point."""
import ast
import sys
import types
from typing import Any


class Sum:
    def __init__(self, *parts: Any) -> None:
        self.parts = parts


def loaded(program: types.CodeType) -> dict[str, Any]:
    scope: dict[str, Any] = {}
    exec(program, scope)  # noqa: S102 - running the program is the test
    return scope


def options(scope: dict[str, Any], point: list[int]) -> list[list[list[int]]]:
    found = set()
    for move in scope["moves"](*point):
        parts = tuple((a, b) for a, b in (move.parts if isinstance(move, Sum) else [move]))
        if "legal" not in scope or all(scope["legal"](*part) for part in parts):
            found.add(parts)
    return [[list(part) for part in parts] for parts in sorted(found)]


sys.modules["grundy"] = types.SimpleNamespace(Sum=Sum)  # type: ignore[assignment]
points, *programs = sys.stdin.read().split("\f")
for source in programs:
    program = compile(source, "random.py", "exec")
    scope = loaded(program)
    for point in ast.literal_eval(points):
        try:
            print(options(scope, point))
        except Exception:  # noqa: BLE001 - any error is an answer to compare
            print("fault")
            # The interpreter too starts afresh after a fault.
            scope = loaded(program)
