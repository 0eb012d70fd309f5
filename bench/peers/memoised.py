"""The Grundy value of a rule file's position under functools.cache, and the seconds it took."""

import ast
import functools
import runpy
import sys
import time


def main() -> None:
    rules = runpy.run_path(sys.argv[1])
    moves = rules["moves"]
    typed = tuple(map(ast.literal_eval, sys.argv[2:]))
    has_one_argument = moves.__code__.co_argcount == 1

    @functools.cache
    def value(position: tuple[object, ...]) -> int:
        options = moves(position) if has_one_argument else moves(*position)
        seen = {value(option) for option in options}
        mex = 0
        while mex in seen:
            mex += 1
        return mex

    start = time.perf_counter()
    if "start" in rules:
        answer = value(rules["start"](*typed))
    else:
        answer = value(typed[0] if has_one_argument else typed)
    print(answer, time.perf_counter() - start)


if __name__ == "__main__":
    main()
