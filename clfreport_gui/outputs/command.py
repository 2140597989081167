"""The `clfreport` line that makes a request."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from clfreport_gui.request import Request
from clfreport_gui.schema import ReadOptions

_PAIR_OPTIONS = {
    "mapping": "--map",
    "map_true": "--map-true",
    "map_pred": "--map-pred",
    "names": "--name",
    "area": "--area",
}
_COMMA_LISTS = ("labels", "target_names", "metrics", "measures")
DELIMITER_NAMES = {"tab": "\t", "space": " ", "none": ""}


def _escaped(text: str, special: str) -> str:
    return re.sub(rf"([\\{special}])", r"\\\1", text)


def _option(flag: str, value: object) -> list[str]:
    text = str(value)
    return [f"{flag}={text}"] if text.startswith("-") or not text else [flag, text]


def options_for(choices: Mapping[str, Any]) -> list[str]:
    """The options for those of `choices` that are not the defaults."""
    defaults = Request().choices() | vars(ReadOptions())
    words: list[str] = []
    for name, value in choices.items():
        flag = "--" + name.replace("_", "-")
        if name == "readings":
            words += _reading_options(value)
        elif value == defaults[name]:
            continue
        elif name in _PAIR_OPTIONS:
            words += [
                word for old, new in value for word in _option(_PAIR_OPTIONS[name], f"{_escaped(old, '=')}={new}")
            ]
        elif name in ("threshold", "tune", "score_direction"):
            words += [word for model, own in value for word in _option(flag, f"{model}={own}" if model else own)]
        elif name == "figure_size":
            words += [flag, "{:.6g}x{:.6g}".format(*value)]
        elif name in _COMMA_LISTS:
            words += _option(flag, ",".join(_escaped(item, ",") for item in value))
        elif isinstance(value, tuple):
            words += [word for item in value for word in _option(flag, item)]
        elif isinstance(value, bool):
            words.append(flag if value else f"--no-{flag[2:]}")
        else:
            named = {text: word for word, text in DELIMITER_NAMES.items()} if name == "delimiter" else {}
            words += _option(flag, named.get(value, value))
    return words


def _reading_options(readings: Sequence[ReadOptions]) -> list[str]:
    if len(set(readings)) == 1:
        return options_for(vars(readings[0]))
    each = ((place, options_for(vars(reading))) for place, reading in enumerate(readings, 1))
    return [word for place, own in each if own for word in ("--for-file", str(place), *own)]


def arguments_for(request: Request) -> list[str]:
    """Pasted data is `-`, standard input."""
    words = [str(path) for source in request.sources for path in source.paths or ["-"]]
    return words + options_for({"readings": request.readings, **request.choices()})


def command_line(words: list[str]) -> str:
    return " ".join(map(for_powershell, words)) if os.name == "nt" else shlex.join(words)


def for_powershell(word: str) -> str:
    """cmd.exe has no quoting that keeps every character literal. PowerShell takes four curly quotes for ' too."""
    if re.fullmatch(r"[\w./:\\][\w./:\\-]*|-|--?[a-z][a-z-]*", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
