"""Whether rules that run in CPython are a scored game, which must be known before any move."""

import functools
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType

from ._helpers import Score

_CACHED = type(functools.cache(len))


def uses_score(functions: Iterable[object]) -> bool:
    """Whether `Score` is among all that the functions refer to, at any remove."""
    pending = list(functions)
    # The values are kept so that no id is used again.
    seen: dict[int, object] = {}
    while pending:
        value = pending.pop()
        if value is Score or type(value) is Score:
            return True
        if id(value) not in seen and type(value) not in (int, str):
            seen[id(value)] = value
            pending.extend(_referents(value))
    return False


def _referents(value: object) -> Iterable[object]:
    if isinstance(value, FunctionType):
        # Grundy's own functions handle `Score`, and rules may call them.
        is_own = value.__globals__.get("__name__", "").partition(".")[0] == "grundy"
        return () if is_own else _of_function(value)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, _CACHED | staticmethod | classmethod):
        return [value.__wrapped__]
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, dict):
        return value.values()
    if isinstance(value, tuple | list | set | frozenset):
        return value
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__]
    return () if isinstance(value, ModuleType) else [type(value)]


def _of_function(function: FunctionType) -> Iterator[object]:
    names = set(_names(function.__code__))
    values = [function.__globals__[name] for name in names & function.__globals__.keys()]
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:
            continue
    modules = [value for value in values if isinstance(value, ModuleType)]
    if "Score" in names and ("grundy" in names or any(it.__name__ == "grundy" for it in modules)):
        yield Score
    for module in modules:
        yield from (vars(module)[name] for name in names & vars(module).keys())
    yield from (*values, function.__defaults__, function.__kwdefaults__)


def _names(code: CodeType) -> Iterator[str]:
    """The globals, attributes and imports in the code, and in the code inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
