"""Reads programs separated by form feeds, and prints a line for what each one's f() gives."""
import sys
import warnings

warnings.simplefilter("ignore")
sys.setrecursionlimit(20_000)
for program in sys.stdin.buffer.read().decode().split("\f"):
    scope = {"__name__": "rules"}
    try:
        exec(program, scope)  # noqa: S102 - running the program is the test
        answer = repr(scope["f"]())
    except Exception as error:  # noqa: BLE001 - any error is an answer to compare
        answer = f"{type(error).__name__}: {error}"
    sys.stdout.buffer.write(answer.encode() + b"\n")
