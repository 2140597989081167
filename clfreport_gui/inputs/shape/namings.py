"""The classes that a row of headers stands for."""

import re
from collections.abc import Sequence

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.cells import common_start, loose_key

_BREAK = re.compile(
    r"(?<=[^\w-]|_)(?![^\w-]|_)|(?<=[⺀-鿿])|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d]-)(?=\D)|(?<=[^\W\d])(?=-?\d+$)"
)
_BREAK_BEFORE = re.compile(r"(?<![\W_])(?=[\W_])|(?=[⺀-鿿])")


def starts_of(header: str) -> list[str]:
    """What could stand before the name of a class in this header, shortest first."""
    return [header[: found.start()] for found in _BREAK.finditer(header) if 0 < found.start() < len(header)]


def ends_of(header: str) -> list[str]:
    return [header[found.start() :] for found in _BREAK_BEFORE.finditer(header) if found.start()][::-1]


def class_namings(headers: Sequence[str]) -> list[list[str]]:
    """The headers with less and less of what they share. Pred Low Risk and Pred High Risk end as Low and High."""
    if len(set(headers)) < 2:
        return [list(headers)]
    prefix, suffix = common_start(headers), common_start([header[::-1] for header in headers])[::-1]
    starts = [0, *(len(start) for start in starts_of(headers[0]) if len(start) <= len(prefix))]
    ends = [0, *(len(end) for end in ends_of(headers[0]) if len(end) <= len(suffix))]
    cuts = sorted(((start, end) for start in starts[:8] for end in ends[:8]), key=sum)
    namings = ([header[start : len(header) - end].strip() for header in headers] for start, end in cuts)
    return [names for names in namings if all(names)] or [list(headers)]


def affix(header: str, name: str) -> str:
    """What a header says besides the name of its class."""
    return header.replace(name, " ", 1) if header.startswith(name) else " ".join(header.rsplit(name, 1))


def class_names(headers: Sequence[str]) -> list[str]:
    """Without the shared words that name a role, but with any others."""
    namings = class_namings(headers)

    def is_role(names: list[str]) -> bool:
        dropped = hints(affix(headers[0], names[0]))
        return dropped.names_a_role and not dropped.subject

    return next(filter(is_role, reversed(namings)), namings[0])


def class_key(name: str) -> str:
    """Equal for a label and a header made from it, which tools such as R respell."""
    key = loose_key(name)
    return key if re.fullmatch(r"-?[\d.]+", key) else re.sub(r"[^\w+]+|_", "", key) or key
