"""The `.py` files beside a rule file that it imports.

Each rule file gets its own modules of them. `sys.modules` would mix up two folders' files of one
name, and would keep a file that has changed.
"""

import ast
import builtins
import contextlib
import os
import sys
import tokenize
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from ._errors import RuleError


def _beside(path: str, name: str) -> str | None:
    """Where the neighbour of this name would be."""
    if name == "grundy" or name in sys.stdlib_module_names:
        return None
    return os.path.join(os.path.dirname(path), f"{name}.py")


def read_neighbours(path: str, source: str, files: dict[str, str]) -> None:
    """Adds to `files` those that `source` imports, and those that they import."""
    try:
        tree = ast.parse(source, path)
    except (SyntaxError, ValueError):
        # Running the file reports that.
        return
    for name in _imported(tree):
        neighbour = _beside(path, name)
        if neighbour and neighbour not in files and os.path.isfile(neighbour):
            try:
                with tokenize.open(neighbour) as file:
                    files[neighbour] = file.read()
            except (OSError, SyntaxError, UnicodeError) as error:
                raise RuleError(f"cannot read {neighbour}: {error}") from None
            read_neighbours(neighbour, files[neighbour], files)


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


class Neighbourhood:
    """The modules of one rule file, whose imports look in `files` first."""

    def __init__(self, path: str, files: Mapping[str, str]) -> None:
        self._path = path
        self._files = files
        self._modules: dict[str, ModuleType] = {}
        self._builtins = {**vars(builtins), "__import__": self._import}

    @contextlib.contextmanager
    def new_module(self, path: str) -> Iterator[ModuleType]:
        """An empty module, which dataclasses can find while its code runs."""
        module = ModuleType(f"grundy_rules_{id(self)}_{len(self._modules)}")
        vars(module).update(__file__=path, __builtins__=self._builtins)
        self._modules[path] = sys.modules[module.__name__] = module
        try:
            yield module
        except BaseException:
            del self._modules[path]
            raise
        finally:
            sys.modules.pop(module.__name__, None)

    def _import(
        self, name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
    ) -> ModuleType:
        path = None if level else _beside(self._path, name)
        if path is None or path not in self._files or path == self._path:
            return builtins.__import__(name, scope, local, names, level)
        if path not in self._modules:
            with self.new_module(path) as module:
                code = compile(self._files[path], path, "exec", dont_inherit=True)
                exec(code, vars(module))  # noqa: S102 - The user's file imports this one.
        return self._modules[path]
