"""From what a user passes to `Game`, to its definition."""

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from . import _words
from ._errors import InputError, RuleError
from ._functions.gather import rule_file
from ._functions.syntax import OutsideSubset
from ._graphs import Graph, adjacency_list
from ._runner import Definition

_FORMULA_PATH = "the formula.py"
_GRAPH_PATH = "networkx"


def define(
    rules: object,
    companions: Mapping[str, Callable[..., Any] | None],
    python: bool | None,
    name: str | None,
) -> Definition:
    given = {role: function for role, function in companions.items() if function is not None}
    if callable(rules):
        return _of_functions({"moves": rules, **given}, python, name)
    if not isinstance(rules, str | os.PathLike):
        raise InputError(f"expected a name, a path or a function, not a {type(rules).__name__}")
    if given or name is not None:
        raise InputError(f"{next(iter(given), 'name')}: only a game made of functions takes it")
    return Definition(rules if isinstance(rules, str) else _words.path(rules), python=bool(python))


def on_graph(game: object, graph: object) -> Definition:
    """One of the games that take a graph's file, on a networkx graph."""
    if not isinstance(graph, Graph):
        raise InputError(f"graph: expected a networkx graph, not a {type(graph).__name__}")
    if game not in ("graph", "node-kayles"):
        raise InputError('graph: only the games "graph" and "node-kayles" take it')
    files = {_GRAPH_PATH: adjacency_list(graph)}
    return Definition(f"{game}:{_GRAPH_PATH}", files=files, graph_format="adjacency")


def _of_functions(
    functions: dict[str, Callable[..., Any]], python: bool | None, name: str | None
) -> Definition:
    if getattr(functions["moves"], "__defaults__", None):
        message = "every argument of `moves` is part of the position; keep a constant as `*, k=k`"
        warnings.warn(message, stacklevel=4)
    if name is None:
        name = getattr(functions["moves"], "__name__", "")
        name = name if name.isidentifier() else "moves"
    path = f"{name.removesuffix('.py')}.py"
    definition = Definition(
        _words.path(path), python=python, files={path: ""}, functions=functions, path=path
    )
    if python:
        return definition
    try:
        definition.files[path] = rule_file(functions)
    except OutsideSubset as obstacle:
        if python is None:
            return definition.in_cpython(str(obstacle))
        raise RuleError(f"{path}: {obstacle}") from None
    return definition


def with_formula(definition: Definition, formula: object) -> tuple[Definition, str]:
    """The definition that can test a formula, and the formula as the command takes it."""
    if isinstance(formula, str | os.PathLike):
        return definition, os.fspath(formula).strip()
    if not callable(formula):
        raise InputError(f"a formula is text, a path or a function, not a {type(formula).__name__}")
    try:
        files = {**definition.files, _FORMULA_PATH: rule_file({"f": formula})}
    except OutsideSubset as obstacle:
        raise InputError(f"a formula must be inside the subset of rule files: {obstacle}") from None
    return replace(definition, files=files), _FORMULA_PATH
