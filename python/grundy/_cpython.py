"""Rules that CPython runs, for whatever lies outside the subset of rule files."""

import __future__

import ast
import dis
import inspect
import itertools
import numbers
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ._errors import RuleError
from ._helpers import Score, Sum
from ._neighbours import Neighbourhood, read_neighbours
from ._scoring import uses_score

_UNHASHABLE_HELP = "positions must be hashable: use a tuple for a list, and a frozenset for a set"


class Tokens:
    """Stand-ins for objects that are no number, string, tuple or frozenset: `<their repr>`."""

    def __init__(self) -> None:
        self._tokens: dict[tuple[type, object], str] = {}
        self._objects: dict[str, object] = {}

    def __len__(self) -> int:
        return len(self._objects)

    def encode(self, value: object) -> object:
        if isinstance(value, numbers.Integral) and type(value).__module__ == "numpy":
            return int(value)
        if isinstance(value, Sum):
            raise TypeError(
                "a position cannot hold a Sum; a move is a position, or one Sum of them"
            )
        if isinstance(value, Score):
            raise TypeError("a position cannot hold a Score; a move is one Score around it all")
        if isinstance(value, Iterator):
            raise TypeError("a position cannot be or hold an iterator; wrap it in `tuple(...)`")
        try:
            token = self._tokens.get((type(value), value))
        except TypeError:
            name = type(value).__name__
            raise TypeError(f"a position cannot be or hold a {name}; {_UNHASHABLE_HELP}") from None
        if token is None:
            token = f"<{value!r}>"
            if token in self._objects:
                token = f"<{value!r} #{len(self._objects)}>"
            self._tokens[type(value), value], self._objects[token] = token, value
        return token

    def decode(self, text: str) -> object:
        return self._objects.get(text, text)


class Rules:
    """What a rule file defines, as crates/grundy-py/src/cpython.rs reads it."""

    def __init__(
        self, scope: Mapping[str, Any], tokens: Tokens, parameters: Sequence[tuple[str, int]] = ()
    ) -> None:
        for name in ("moves", "legal", "terminal", "start", "positions"):
            if not callable(rule := scope.get(name)) and (rule is not None or name == "moves"):
                raise RuleError(f"there is no function `{name}`")
        self.moves = scope["moves"]
        self.legal = scope.get("legal")
        self.terminal = scope.get("terminal")
        self.start = scope.get("start")
        self.positions = scope.get("positions")
        self.arguments = _arguments("moves", self.moves)
        canonical = scope.get("canonical")
        self.canonical = canonical if _can_be_canonical(canonical, len(self.arguments)) else None
        self.start_arguments = self.start and _arguments("start", self.start)
        self.is_misere = bool(scope.get("MISERE"))
        self.is_scored = uses_score([self.moves, *filter(inspect.isfunction, scope.values())])
        self.parameters = parameters
        self.tokens = tokens
        if scope.get("MISERE", False) not in (False, True):
            raise RuleError("`MISERE` must be True or False")
        if _is_silent(self.moves):
            raise RuleError("`moves` neither yields nor returns any positions")
        for name in ("legal", "terminal", "start"):
            if inspect.isgeneratorfunction(scope.get(name)):
                raise RuleError(f"`{name}` must return its answer, not yield it")


def _arguments(name: str, rule: Callable[..., object]) -> list[str]:
    try:
        # A wrapper that names its own arguments need not take those of what it wraps.
        is_own = inspect.isfunction(rule) and not rule.__code__.co_flags & inspect.CO_VARARGS
        parameters = list(inspect.signature(rule, follow_wrapped=not is_own).parameters.values())
    except ValueError:
        parameters = []
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if not names or any(each.kind == each.VAR_POSITIONAL for each in parameters):
        raise RuleError(f"`{name}` must name each of its arguments, and have at least one")
    return names


def _can_be_canonical(rule: Any, count: int) -> bool:
    """Whether it is a function that returns something for `count` arguments."""
    try:
        inspect.signature(rule).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return not inspect.isclass(rule) and not inspect.isgeneratorfunction(rule)


def _is_silent(rule: object) -> bool:
    """Whether it returns None and nothing else, which would pass for a game with no moves."""
    if not inspect.isfunction(rule) or inspect.isgeneratorfunction(rule):
        return False
    results = [
        step if step.opname == "RETURN_CONST" or step.is_jump_target else before
        for before, step in itertools.pairwise(dis.get_instructions(rule))
        if step.opname in ("RETURN_VALUE", "RETURN_CONST")
    ]
    return bool(results) and all("CONST" in one.opname and one.argval is None for one in results)


def run_file(
    path: str, source: str, given: list[tuple[str, int]], tokens: Tokens, files: dict[str, str]
) -> Rules:
    """Runs a rule file. The `given` parameters replace its assignments before later lines run.

    The neighbours that it imports are taken from `files`, or else read and added to them.
    """
    tree = ast.parse(source, path)
    declared = [name for statement in tree.body for name in _parameters(statement)]
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    assigned = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    for name, _ in given:
        if not name.isupper() or name not in assigned:
            known = f"; the parameters are {', '.join(declared)}" if declared else ""
            raise RuleError(f"there is no parameter {name}{known}")
    flags = compile(tree, path, "exec", dont_inherit=True).co_flags
    flags &= __future__.annotations.compiler_flag
    read_neighbours(path, source, files)
    with Neighbourhood(path, files).new_module(path) as module:
        scope = vars(module)
        for statement in tree.body:
            code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
            exec(code, scope)  # noqa: S102 - Running the file is what the user asked for.
            scope.update(given)
    names = dict.fromkeys([*declared, *dict(given)])
    parameters = [(name, scope[name]) for name in names if type(scope.get(name)) is int]
    if _uses_canonical(tree):
        return Rules({**scope, "canonical": None}, tokens, parameters)
    return Rules(scope, tokens, parameters)


def _uses_canonical(tree: ast.Module) -> bool:
    """Whether the file has `canonical` as a helper of its own, which may mean anything."""
    return any(
        isinstance(node, ast.Name) and node.id == "canonical" and isinstance(node.ctx, ast.Load)
        for statement in tree.body
        if not (isinstance(statement, ast.FunctionDef) and statement.name == "canonical")
        for node in ast.walk(statement)
    )


def _parameters(statement: ast.stmt) -> list[str]:
    """The upper-case names that a statement assigns from literals."""
    match statement:
        case ast.Assign(targets, value):
            pass
        case ast.AnnAssign(target, value=ast.expr() as value):
            targets = [target]
        case _:
            return []
    if any(isinstance(node, ast.Name) for node in ast.walk(value)):
        return []
    nodes = (node for target in targets for node in ast.walk(target))
    return [node.id for node in nodes if isinstance(node, ast.Name) and node.id.isupper()]


def describe(error: BaseException, path: str, activity: str) -> str:
    """What the rules raised, where, and in which call."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == path
    ]
    place = f"{path}, line {lines[-1]}" if lines else path
    what = str(error) if isinstance(error, RuleError) else f"{type(error).__name__}: {error}"
    return f"{place}: {what}" + (f", in {activity}" if activity else "")
