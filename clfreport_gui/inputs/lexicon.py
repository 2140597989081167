"""What the words of a header, a caption or a file's name suggest. The words are in `assets/lexicon.txt`."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from clfreport_gui.messages import ASSETS

SCORE_WORDS = ("probability", "logit", "confidence", "score")
_ROLES = frozenset({"truth", "outcome", "prediction", "output", *SCORE_WORDS})
_NAMES_A_COLUMN = _ROLES | {"id", "count", "sample weight", "weight", "model", "agreement"}
_LONGEST_HEADER = 12  # words; more make a sentence


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))


def _read() -> dict[str, frozenset[str]]:
    senses = defaultdict(set)
    text = re.sub(r"(?m)^#.*", "", (ASSETS / "lexicon.txt").read_text("utf-8"))
    for section, entries in re.findall(r"\[(.+)\]([^[]*)", text):
        for entry in _plain(entries).replace(" ", "").replace("\n", "").split(","):
            senses[entry].add(section)
    return {word: frozenset(sections) for word, sections in senses.items()}


_SENSES = _read()
_PIECE = re.compile(r"[⺀-鿿]|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_a-zA-Z⺀-鿿]+|(?<![^\s(])[+-](?![^\s)])")


@dataclass(frozen=True)
class Hints:
    words: tuple[str, ...]
    senses: frozenset[str]  # the sections of the lexicon that its words are in
    subject: frozenset[str]  # the stems of its other words: what it is about, or whose it is

    def says(self, *sections: str) -> bool:
        return not self.senses.isdisjoint(sections)

    def only(self, *sections: str) -> bool:
        """Whether every word is in one of these sections."""
        return bool(self.words) and all(not senses_of(word).isdisjoint(sections) for word in self.words)

    @property
    def names_a_role(self) -> bool:
        return self.says(*_NAMES_A_COLUMN)

    @property
    def side(self) -> int:
        """Of a matrix's axis: 1 for the truth, -1 for the predictions, 0 if it doesn't say."""
        return self.says("truth", "true axis") - self.says("prediction", "predicted axis", "model", "output")


def sign_of(label: str) -> str | None:
    """Whether a label is a word for "positive" or "negative"."""
    words = hints(re.sub(r"^[1-4]?[+＋]+$", "+", label).replace("−", "-").replace("－", "-"))
    return next((sign for sign in ("positive", "negative") if words.only(sign) and len(words.words) == 1), None)


def senses_of(word: str) -> frozenset[str]:
    return _SENSES.get(word, frozenset())


@lru_cache(maxsize=4096)
def hints(text: str) -> Hints:
    words = _words(text[:200])
    words = () if len(words) > _LONGEST_HEADER else words
    subject = (stem(word) for word in words if senses_of(word).isdisjoint(_ROLES | {"filler"}))
    return Hints(words, frozenset().union(*map(senses_of, words)), frozenset(subject))


def _words(text: str) -> tuple[str, ...]:
    """The longest run of pieces that the lexicon knows is one word."""
    pieces = [part for piece in _PIECE.findall(_plain(text)) for part in _unglued(piece.lower())]
    words, start = [], 0
    while start < len(pieces):
        stop = next((n for n in range(start + 5, start + 1, -1) if "".join(pieces[start:n]) in _SENSES), start + 1)
        words.append("".join(pieces[start:stop]))
        start = stop
    return tuple(words)


def _unglued(piece: str) -> tuple[str, ...]:
    """truelabel is two words."""
    for cut in range(4, len(piece) - 3) if piece not in _SENSES else ():
        if senses_of(piece[:cut]) & _ROLES and piece[cut:] in _SENSES:
            return piece[:cut], piece[cut:]
    return (piece,)


def stem(word: str) -> str:
    """The same for churn, churned and churners."""
    return re.sub(r"(?<=[a-z]{3})(?:e?d|e?s|ers?|ing|ulent|al|e)$", "", word)
