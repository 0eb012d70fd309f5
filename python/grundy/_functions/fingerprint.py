"""A digest that changes when functions or what they refer to change, and not between runs."""

import functools
import hashlib
import io
import pickle
from types import FunctionType, ModuleType
from typing import Any

from .syntax import essence, is_library, references

_CACHED = type(functools.cache(len))


def fingerprint(value: object, own_modules: set[str] | None = None) -> str:
    """Raises what `pickle` raises for an object that has no contents to compare.

    The names of the user's own modules that it meets are added to `own_modules`.
    """
    stream = io.BytesIO()
    _Describer(stream, set() if own_modules is None else own_modules).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()[:16]


class _Describer(pickle.Pickler):
    """Pickles code by its contents, where `pickle` would give only its name."""

    def __init__(self, stream: io.BytesIO, own_modules: set[str]) -> None:
        super().__init__(stream, protocol=5)
        self._own_modules = own_modules
        self._seen: dict[object, int] = {}

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, set | frozenset):
            return self._set(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if not isinstance(value, FunctionType | _CACHED | type):
            return None
        name = f"{value.__module__}.{value.__qualname__}"
        if isinstance(value, type) and is_library(value.__module__):
            return name
        if value in self._seen:
            return self._seen[value]
        self._seen[value] = len(self._seen)
        self._own_modules.update(() if is_library(value.__module__) else [value.__module__])
        if isinstance(value, FunctionType):
            if is_library(value.__globals__.get("__name__")):
                # A library's decorator keeps the user's function here.
                return name, getattr(value, "__wrapped__", None)
            defaults = value.__defaults__, value.__kwdefaults__
            return essence(value.__code__), references(value), defaults, vars(value)
        if isinstance(value, type):
            members = vars(value).items()
            return name, value.__bases__, [_member(*member) for member in members]
        return (value.__wrapped__,)

    def _set(self, members: set[Any] | frozenset[Any]) -> object:
        """Its order may change from run to run, so each member is described alone."""

        def alone(member: object) -> bytes:
            describer = _Describer(stream := io.BytesIO(), self._own_modules)
            describer._seen = dict(self._seen)
            describer.dump(member)
            return stream.getvalue()

        return sorted(map(alone, members))

    def _module(self, module: ModuleType) -> object:
        if is_library(module.__name__) or module in self._seen:
            return module.__name__
        self._seen[module] = len(self._seen)
        self._own_modules.add(module.__name__)
        return [member for member in vars(module).items() if not member[0].startswith("__")]


def _member(name: str, value: object) -> object:
    if isinstance(value, property):
        return name, value.fget
    value = getattr(value, "__func__", value)
    if isinstance(value, FunctionType) and name.startswith("__"):
        # Those that dataclasses generate hold the addresses of objects.
        return name, value if value.__code__.co_filename != "<string>" else None
    is_machinery = name.startswith(("__", "_abc_")) or hasattr(type(value), "__get__")
    return name, value if isinstance(value, FunctionType | _CACHED) or not is_machinery else None
