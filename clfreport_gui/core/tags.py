"""Tags of a chunking scheme, and the spans that they mark."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from clfreport_gui.core.predictions import Array

OUT, BEGIN, INSIDE, END, SINGLE = range(5)
_ROLES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
_TAG = re.compile(r"([BIMELSU])(?:[-_]([^\s,;|/]+))?")
FILLERS = frozenset({"X", "[CLS]", "[SEP]", "[PAD]", "PAD", "<pad>", "<PAD>", "-100"})  # of pieces that are no words


def is_tag(text: str) -> bool:
    return text in ("O", "o") or text in FILLERS or _TAG.fullmatch(text) is not None


def are_tags(labels: Collection[str]) -> bool:
    """B-cell and T-cell are none, nor are the sizes S, M and L: some type has to begin and also go on or stop."""
    if not all(map(is_tag, labels)):
        return False
    tags = {found.groups() for label in labels if (found := _TAG.fullmatch(label))}
    goes_on = any(prefix != "B" and ("B", kind) in tags and (kind or len(labels) > 2) for prefix, kind in tags)
    return goes_on or ("O" in labels and any(kind for _, kind in tags))


@dataclass(frozen=True, eq=False)
class Spans:
    starts: Array
    stops: Array
    types: Array


@dataclass(frozen=True, eq=False)
class _Chunks:
    """Each chunk's first and last role, and whether the token before and after it is of its type."""

    first: Array
    last: Array
    follows: Array
    is_followed: Array
    before: Array  # roles
    after: Array


# Which chunks a strict reading keeps, as seqeval's does.
_STRICT: dict[str, Callable[[_Chunks], Array]] = {
    "IOB1": lambda c: ~((c.last == BEGIN) & (c.after == BEGIN) & ~c.is_followed),
    "IOB2": lambda c: c.first == BEGIN,
    "IOE1": lambda c: ((c.first == INSIDE) | (c.follows & (c.before == END))) & ((c.last == INSIDE) | c.is_followed),
    "IOE2": lambda c: c.last == END,
    "IOBES": lambda c: (c.first == SINGLE) | ((c.first == BEGIN) & (c.last == END)),
}


@dataclass(frozen=True, eq=False)
class Tagging:
    """Arrays go by class code, with "no prediction" last. What is no tag is outside."""

    roles: Array
    types: Array
    names: tuple[str, ...]
    prefixes: frozenset[str]
    is_filler: Array

    @classmethod
    def of(cls, classes: Sequence[str]) -> Self:
        tags = [_TAG.fullmatch(label) for label in (*classes, "")]
        names = sorted({tag[2] or "_" for tag in tags if tag})
        code_of = {name: code for code, name in enumerate(names)}
        roles = np.array([_ROLES[tag[1]] if tag else OUT for tag in tags], np.int8)
        types = np.array([code_of[tag[2] or "_"] if tag else -1 for tag in tags], np.int32)
        return cls(
            roles,
            types,
            tuple(names),
            frozenset(tag[1] for tag in tags if tag),
            np.array([label in FILLERS for label in classes]),
        )

    def is_in_order(self, truth: Array) -> bool:
        """Whether tags go on from the one before, as in a text. Classes that only look like tags come in any order."""
        roles, types = self.roles[truth], self.types[truth]
        is_later = (roles[1:] == INSIDE) | (roles[1:] == END)
        return bool(
            is_later.any() and np.mean((types[1:] == types[:-1])[is_later] & (roles[:-1][is_later] <= INSIDE)) > 0.8
        )

    def scheme_of(self, truth: Array, is_first: Array) -> str:
        tokens = self.roles[truth], self.types[truth], is_first
        chunks = _described(self._chunks(*tokens), *tokens)
        roles = set(np.flatnonzero(np.bincount(self.roles[truth])).tolist())
        if SINGLE in roles or {BEGIN, END} <= roles:
            return "IOBES"
        if END in roles:
            return "IOE2" if np.mean(chunks.last == END) > 0.75 else "IOE1"
        return "IOB2" if BEGIN in roles and np.mean(chunks.first == BEGIN) > 0.75 else "IOB1"

    def spans(self, codes: Array, is_first: Array, scheme: str | None) -> Spans:
        """Without a scheme, every tag but O is part of an entity, as in conlleval."""
        roles, types = self.roles[codes], self.types[codes]
        if scheme == "IOB1":  # there B only parts two entities of one type
            is_stray = (roles == BEGIN) & (is_first | (types != np.roll(types, 1)))
            spans = self._chunks(np.where(is_stray, OUT, roles), types, is_first)
        else:
            spans = self._chunks(roles, types, is_first)
        kept = _STRICT[scheme](_described(spans, roles, types, is_first)) if scheme else slice(None)
        return Spans(spans.starts[kept], spans.stops[kept], spans.types[kept])

    @staticmethod
    def _chunks(roles: Array, types: Array, is_first: Array) -> Spans:
        is_open, is_later = (roles == BEGIN) | (roles == INSIDE), (roles == INSIDE) | (roles == END)
        goes_on = is_later & np.roll(is_open, 1) & (types == np.roll(types, 1)) & ~is_first
        starts = np.flatnonzero((roles != OUT) & ~goes_on)
        return Spans(starts, np.flatnonzero((roles != OUT) & ~np.roll(goes_on, -1)) + 1, types[starts])


def _described(spans: Spans, roles: Array, types: Array, is_first: Array) -> _Chunks:
    starts, nexts = spans.starts, spans.stops % len(roles)
    follows = ~is_first[starts] & (types[starts - 1] == spans.types)
    is_followed = ~is_first[nexts] & (types[nexts] == spans.types)
    after = np.where(is_first[nexts], OUT, roles[nexts])
    return _Chunks(roles[starts], roles[spans.stops - 1], follows, is_followed, roles[starts - 1], after)
