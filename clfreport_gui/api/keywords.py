"""The command line's options, as Python keywords."""

from collections.abc import Mapping
from typing import Any, get_args, get_origin

from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.messages import Remedy
from clfreport_gui.pipeline.decoding import choice_types
from clfreport_gui.pipeline.saved import decoded_choices
from clfreport_gui.request import EVERY_MODEL

_ALIASES = {"map": "mapping", "name": "names"}


def as_keywords(remedy: Remedy) -> str:
    changes = dict(remedy.changes)
    changes |= {
        name: own
        for reading in changes.pop("readings", ())[:1]
        for name, own in vars(reading).items()
        if own is not None
    }
    keywords = ", ".join(f"{name}={value!r}" for name, value in changes.items())
    ways = {
        "columns": "true='…', pred='…'",
        "labels": "map_pred={…}",
        "reading": "sheet=, encoding=, delimiter=, header=",
    }
    return f"  {remedy.title.rstrip('…')}: {keywords or ways.get(remedy.opens or '', 'give its path too')}"


def choices_of(options: Mapping[str, Any]) -> dict[str, Any]:
    types, plain = choice_types(), {}
    for given, value in options.items():
        if (name := _ALIASES.get(given, given)) not in types:
            raise TypeError(f"evaluate() got an unexpected keyword argument {given!r}")
        if name in ("threshold", "tune", "score_direction") and not isinstance(value, Mapping | list | tuple | None):
            value = {EVERY_MODEL: value}
        if name == "zero_division" and not isinstance(value, str):
            value = f"{value:g}"
        if value is not None and not (name == "zero_division" and value == "warn"):
            plain[name] = _plain(types[name], value)
    return decoded_choices(plain)


def _plain(kind: Any, value: Any) -> Any:
    """One name serves for a list of names, a dict for pairs, and a number for a label."""
    kind = (
        next((own for own in get_args(kind) if own is not type(None)), kind) if get_origin(kind) is not tuple else kind
    )
    value = value.tolist() if hasattr(value, "tolist") else value
    if get_origin(kind) is not tuple:
        return cell_text(value) if kind is str and isinstance(value, int | float) else value
    items = (
        list(value.items())
        if isinstance(value, Mapping)
        else [value]
        if isinstance(value, str | int | float)
        else list(value)
    )
    kinds = get_args(kind)
    return [
        _plain(kinds[0 if kinds[-1] is Ellipsis else min(place, len(kinds) - 1)], own)
        for place, own in enumerate(items)
    ]
