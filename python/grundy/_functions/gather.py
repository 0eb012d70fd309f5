"""Writes functions, with the constants and helpers that they refer to, as one rule file.

Whether that file is inside the subset is for Grundy's compiler to say. This only makes sure that
the file means what the functions mean.
"""

import ast
import builtins
import copy
import functools
import math
import sys
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from .sets import has_fixed_order, spelling
from .syntax import UNDEFINED, Definition, OutsideSubset, definition, is_library, references

_ROLES = ("moves", "legal", "terminal", "canonical", "start", "positions")
_RESERVED = {*_ROLES, "MISERE", *dir(builtins)}
_CACHED = type(functools.cache(len))
_SCALARS = (type(None), bool, int, float, str, range)
# The limit on a rule file is 1 MiB, so more than this can never fit.
_MOST_VALUES = 1 << 19
# Rule files follow Python 3.11. With this last line, they fault where a later one may differ: in
# a sum of floats, or in sorting values that are only partly ordered.
_NEWER_PYTHON = "# From Python 3.12 or later."


def rule_file(functions: Mapping[str, object]) -> str:
    """A module that defines each function under its key. Raises `OutsideSubset`."""
    module = _Module(set(functions))
    try:
        for role, function in functions.items():
            module.export(role, function)
    except RecursionError:
        raise OutsideSubset("a function or a value that it uses is nested too deeply") from None
    text = "\n".join(module.lines).strip() + "\n"
    if sys.version_info >= (3, 12) and any(word in text for word in ("sum", "sort", "heapq")):
        text += f"{_NEWER_PYTHON}\n"
    return text


class _Module:
    def __init__(self, roles: set[str]) -> None:
        self.lines: list[str] = []
        self._taken = _RESERVED | roles
        self._names: dict[object, str] = {}
        # Keeps alive whatever is known by its id.
        self._seen: dict[int, object] = {}
        self._value_count = 0

    def export(self, role: str, function: object) -> None:
        if not isinstance(function, FunctionType | _CACHED):
            raise OutsideSubset(f"`{role}` is a {type(function).__name__}, not a plain function")
        if id(function) in self._names:
            self.lines.append(f"{role} = {self._names[id(function)]}")
        else:
            self._names[id(function)] = role
            self._define(role, function)

    def _bind(self, wish: str, value: object, avoid: frozenset[str] = frozenset()) -> str:
        """The name under which the file has `value`. Equal names in two scopes get two names."""
        key = (wish, id(value)) if type(value) in _SCALARS else id(value)
        if key not in self._names:
            name = wish
            while name in self._taken or name in avoid - {wish}:
                name += "_"
            self._taken.add(name)
            self._names[key] = name
            self._define(name, value, wish)
        return self._names[key]

    def _define(self, name: str, value: Any, known_as: str | None = None) -> None:
        if value is UNDEFINED:
            raise OutsideSubset(f"`{known_as}` is not defined yet")
        if isinstance(value, ModuleType):
            if not is_library(value.__name__):
                raise OutsideSubset(f"the module `{value.__name__}` is not supported in rule files")
            self.lines.append(f"import {_aliased(value.__name__, name)}")
        elif origin := _origin(value):
            self.lines.append(f"from {origin} import {_aliased(value.__name__, name)}")
        elif isinstance(value, _CACHED):
            if value.cache_parameters()["typed"]:
                raise OutsideSubset(f"the cache of `{known_as or name}` is typed")
            decorator = self._bind("cache", functools.cache)
            inner = self._bind(f"uncached_{name}", value.__wrapped__)
            self.lines.append(f"{name} = {decorator}({inner})")
        elif isinstance(value, FunctionType):
            self.lines.append(f"\n{ast.unparse(self._function(name, value))}\n")
        else:
            self.lines.append(f"{name} = {self._literal(value, known_as or name)}")
        self._seen[id(value)] = value

    def _function(self, name: str, function: FunctionType) -> ast.stmt:
        node = copy.deepcopy(definition(function))
        _strip(node)
        outer = references(function)
        for child in ast.walk(node):
            if isinstance(child, ast.Global) or (
                isinstance(child, ast.Nonlocal) and outer.keys() & child.names
            ):
                raise OutsideSubset(f"`{function.__name__}` changes a variable outside itself")
        used = frozenset(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        declared = _declared(node)
        renamed = {old: self._bind(old, value, used | declared) for old, value in outer.items()}
        for old, new in renamed.items():
            if new != old and (old in declared or new in (used | declared) - outer.keys()):
                raise OutsideSubset(f"`{old}` has two meanings in `{function.__name__}`")
        for child in ast.walk(node):
            if isinstance(child, ast.Name):
                child.id = renamed.get(child.id, child.id)
        self._set_defaults(node.args, function)
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        statement = ast.parse(f"def {name}(): pass").body[0]
        assert isinstance(statement, ast.FunctionDef)
        statement.args, statement.body = node.args, list(body)
        return statement

    def _set_defaults(self, arguments: ast.arguments, function: FunctionType) -> None:
        """Defaults were evaluated when the function was made, so their syntax is out of date."""

        def written(value: object) -> ast.expr:
            return ast.Name(self._literal(value, "a default"))

        by_name = function.__kwdefaults__ or {}
        arguments.defaults = [written(value) for value in function.__defaults__ or ()]
        arguments.kw_defaults = [
            written(by_name[each.arg]) if each.arg in by_name else None
            for each in arguments.kwonlyargs
        ]

    def _literal(self, value: Any, owner: str) -> str:
        self._value_count += 1
        if self._value_count > _MOST_VALUES:
            raise OutsideSubset(f"`{owner}` is too large for a rule file")
        kind = type(value)
        if kind is int and value.bit_length() > 1000:
            return hex(value)
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if kind in _SCALARS:
            return repr(value)
        if isinstance(value, FunctionType | _CACHED) or _origin(value):
            return self._bind(value.__name__ if value.__name__.isidentifier() else "helper", value)
        if kind in (list, set, dict):
            if id(value) in self._seen:
                raise OutsideSubset(f"`{owner}` shares a {kind.__name__} that could be changed")
            self._seen[id(value)] = value
        if kind is dict:
            pairs = ((self._literal(part, owner) for part in pair) for pair in value.items())
            return f"{{{', '.join(map(': '.join, pairs))}}}"
        if kind not in (tuple, list, set, frozenset):
            raise OutsideSubset(f"`{owner}` is or holds a value of type {kind.__name__}")
        items = [self._literal(item, owner) for item in value]
        if kind is tuple:
            return f"({', '.join(items)}{',' * (len(items) == 1)})"
        if kind is list:
            return f"[{', '.join(items)}]"
        if not has_fixed_order(value):
            # Its order changes from run to run, and the file should not.
            return f"{kind.__name__}([{', '.join(sorted(items))}])"
        if (found := spelling(value)) is None:
            raise OutsideSubset(f"the order of a set in `{owner}` cannot be rebuilt; use a tuple")
        template, order = found
        return template.format(f"[{', '.join(items[place] for place in order)}]")


def _aliased(original: str, name: str) -> str:
    return name if name == original else f"{original} as {name}"


def _origin(value: object) -> str | None:
    """The library module from which a function or a class can be imported."""
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    if not isinstance(module, str) or not isinstance(name, str) or not is_library(module):
        return None
    for candidate in (module.partition(".")[0].lstrip("_"), module):
        if getattr(sys.modules.get(candidate), name, None) is value:
            return candidate
    return None


def _strip(node: Definition) -> None:
    """Removes what ran in the enclosing scope, when the function was made."""
    if isinstance(node, ast.FunctionDef):
        node.decorator_list, node.returns = [], None
    node.args.defaults, node.args.kw_defaults = [], []
    for argument in ast.iter_child_nodes(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None


def _declared(node: Definition) -> frozenset[str]:
    """The names that a function binds in ways that renaming would miss."""
    names = set()
    for child in ast.walk(node):
        match child:
            case ast.arg(name) | ast.FunctionDef(name) if child is not node:
                names.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                names.add(name)
            case ast.MatchMapping(rest=str(name)):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.Nonlocal(inner):
                names.update(inner)
    return frozenset(names)
