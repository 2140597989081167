"""Plain values, as from JSON or a Python call, checked against the types of a request's choices."""

from dataclasses import fields, is_dataclass
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from clfreport_gui.request import ALLOWED, RANGES, Request


@cache
def _types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def choice_types() -> dict[str, Any]:
    groups = (kind for kind in _types(Request).values() if isinstance(kind, type) and is_dataclass(kind))
    return {name: own for group in groups for name, own in _types(group).items()}


def decoded(kind: Any, value: Any, name: str) -> Any:
    """Raises ValueError, with the name of what doesn't fit."""
    parts = get_args(kind)
    if isinstance(kind, UnionType):
        return None if value is None else decoded(next(own for own in parts if own is not NoneType), value, name)
    if get_origin(kind) is tuple and isinstance(value, list | tuple):
        kinds = parts[:1] * len(value) if parts[-1] is Ellipsis else parts
        if len(kinds) == len(value):
            return tuple(decoded(own, item, name) for own, item in zip(kinds, value, strict=True))
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        if unknown := value.keys() - {item.name for item in fields(kind)}:
            raise ValueError(f"{name} has no {min(unknown)!r}")
        try:
            return kind(**{key: decoded(_types(kind)[key], own, key) for key, own in value.items()})
        except TypeError as error:
            raise ValueError(f"{name} is incomplete") from error
    elif kind is str and isinstance(value, str):
        if name in ALLOWED and value not in ALLOWED[name]:
            raise ValueError(f"{name} must be one of {', '.join(ALLOWED[name])}, not {value!r}")
        return value
    elif kind is bool and isinstance(value, bool):
        return value
    elif kind in (int, float) and isinstance(value, int | kind) and not isinstance(value, bool):
        low, high = RANGES.get(name, (-1e300, 1e300))
        if low <= value <= high and isfinite(value):
            return kind(value)
    raise ValueError(f"{name} cannot be {str(value)[:40]!r}")
