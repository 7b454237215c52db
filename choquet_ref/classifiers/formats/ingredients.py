"""What a user's function is made of: its code, and the values and helpers that the code reads."""

import dis
import gc
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from numbers import Number
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from choquet_ref.variants.user_functions import unwrapped


def ingredients(given: Any) -> Iterator[tuple[Any, bool]]:
    """Texts and numbers that are the same in every process, each with whether the code names it.

    It does not name data in a dict under a key that it never spells, as in a cache. What belongs
    to Python or another installed package counts by its name.
    """
    function = unwrapped(getattr(unwrapped(given), "term", given))
    home = str(getattr(function, "__module__", "")).partition(".")[0]
    words: set[str] = set()
    seen: dict[tuple[int, bool], tuple[int, Any]] = {}  # it holds each value, so no id is reused
    stack = [(function, True)]
    while stack:
        value, is_named = stack.pop()
        if value is None or isinstance(value, str | bytes | Number):
            yield value, is_named
        elif (id(value), is_named) in seen:
            yield f"part {seen[id(value), is_named][0]} again", False
        else:
            seen[id(value), is_named] = len(seen), value
            if isinstance(value, FunctionType):
                words.update(value.__code__.co_varnames, (n for _, n in _names(value.__code__)))
            if isinstance(value, dict | MappingProxyType):
                parts = [
                    ((k, v), is_named and (k in words or callable(v))) for k, v in value.items()
                ]
            else:
                parts = [(part, is_named) for part in _parts(value, home)]
            yield f"{type(value).__name__} of {len(parts)}", False
            stack += reversed(parts)


def _parts(value: Any, home: str) -> list[Any]:
    if isinstance(value, tuple | list | deque):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, np.ndarray):
        return [value.tolist() if value.size < 100 or value.dtype.hasobject else value.tobytes()]
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_names, *value.co_consts]
    if isinstance(value, FunctionType):
        return _function_parts(value, home)
    if isinstance(value, type) and _is_own(value.__module__, home):
        return [*value.__bases__, *vars(value).values()]
    if isinstance(value, type | ModuleType):
        return [value.__name__]
    if isinstance(value, np.ufunc):  # one from np.frompyfunc holds a function, and hides it
        return [value.__name__, *filter(callable, gc.get_referents(value))]
    parts: list[Any] = [type(value)]
    with suppress(Exception):  # any other object is what it wraps, and what a pickle would hold
        parts += [getattr(value, name, None) for name in ("__wrapped__", "fget")]
        pickled = value.__reduce_ex__(4)
        parts.append(pickled if isinstance(pickled, str) else pickled[:3])
    return parts


def _function_parts(function: FunctionType, home: str) -> list[Any]:
    parts = [function.__defaults__, function.__kwdefaults__, vars(function)]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            parts.append(cell.cell_contents)
    if not _is_own(function.__globals__.get("__name__"), home):
        return [function.__qualname__, *parts]
    names = dict.fromkeys(_names(function.__code__))
    scope = function.__globals__
    parts += [scope[name] for step, name in names if step == "LOAD_GLOBAL" and name in scope]
    imported = [sys.modules.get(name) for step, name in names if step == "IMPORT_NAME"]
    modules = [part for part in parts + imported if isinstance(part, ModuleType)]
    for module in modules:  # which grows, for package.module.name
        if _is_own(module.__name__, home):
            read = (name for step, name in names if step.endswith(("ATTR", "METHOD", "FROM")))
            found = [vars(module).get(name) for name in read]
            modules += [m for m in found if isinstance(m, ModuleType) and m not in modules]
            parts += found
    return [function.__code__, *parts]


def _names(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each name or text in the code, after the kind of instruction that uses it."""
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _names(step.argval)
        elif isinstance(step.argval, str):
            yield step.opname, step.argval


def _is_own(module: object, home: str) -> bool:
    package = str(module).partition(".")[0]
    is_installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
    is_standard = package in sys.stdlib_module_names or package in ("choquet_ref", "numpy")
    return not is_standard and (package == home or not is_installed)
