"""How delimited text is cut into cells, and which delimiter a file has."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from clfreport_gui.inputs.read.cells import MISSING_WORDS, is_list, is_number

Record = tuple[int, list[str]]  # a line, counted from 1, and the cells that start on it

WHOLE_LINE = ""
SPACES = " "
DELIMITERS = ("\t", ";", "|", ",", "，", SPACES)  # in a tie, the one less likely inside a cell wins
_STAND_IN = "\x1f"
_QUOTED = r'"((?:[^"]++|"")*+)"'
_VOTERS = 300


class Quotes(Enum):
    STANDARD = auto()
    BACKSLASHED = auto()  # \" for a quote inside quotes, as Spark writes it
    PADDED = auto()  # with spaces before the opening quote, as people type it
    PLAIN = auto()  # characters like any other


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quotes: Quotes = Quotes.STANDARD
    bare_missing: Collection[str] = ()  # words that mean "missing" unless they are quoted

    @property
    def separator(self) -> str:
        """The one ASCII character that stands between cells in normalised text."""
        return self.delimiter if len(self.delimiter.encode()) == 1 else _STAND_IN

    def requoted(self, text: bytes) -> bytes:
        """With quotes as the standard has them. No byte changes its line, or its offset between lines."""
        if self.quotes is Quotes.BACKSLASHED:
            return re.sub(rb'\\["\\]', lambda found: b'""' if found[0] == b'\\"' else found[0], text)
        if self.quotes is Quotes.PADDED:
            return re.sub(b"(?<=" + re.escape(self.delimiter.encode()) + b')( +)"', rb'"\1', text)
        return text

    def normalised(self, text: bytes) -> bytes:
        """With standard quotes, and every delimiter as the separator."""
        text = self.requoted(text)
        if self.delimiter == SPACES:
            text = text.replace(b"\t", b" ")
            while b"  " in text:
                text = text.replace(b"  ", b" ")
            return text.replace(b"\n ", b"\n").replace(b" \r", b"\r").replace(b" \n", b"\n").strip(b" ")
        if self.delimiter == WHOLE_LINE and any(end in text for end in (b" \n", b" \r", b"\t\n", b"\t\r")):
            return re.sub(rb"(?m)^[ \t]+(?=\r?$)", b"", text)
        if self.delimiter and self.separator == _STAND_IN:
            return text.replace(self.delimiter.encode(), _STAND_IN.encode())
        return text

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        mark = re.escape(self.separator)
        return re.compile(rf"(?:{_QUOTED})?([^{mark}\r\n]*+)({mark})?")

    def records(self, data: bytes) -> Iterator[Record]:
        """Without blank lines. It cuts cells as Arrow does, but takes rows of any width, and knows their lines."""
        text = self.normalised(data).decode(errors="replace")
        lines, start, number = re.compile(r"[^\r\n]*+"), 0, 1
        while line := lines.match(text, start) if start < len(text) else None:
            if self.quotes is Quotes.PLAIN or ('"' not in line[0] and not self.bare_missing):
                cells, end = line[0].split(self.separator), line.end()
            else:
                cells, end = self._unquoted(text, start)
            if len(cells) > 1 or line[0].strip():
                yield number, cells
            end += 2 if text.startswith("\r\n", end) else 1
            start, number = end, number + text.count("\n", start, end)

    def _unquoted(self, text: str, start: int) -> tuple[list[str], int]:
        cells = []
        for match in self._cell.finditer(text, start):
            quoted, bare, more = match.groups()
            if quoted is None:
                cells.append("" if bare in self.bare_missing else bare)
            else:
                cells.append(quoted.replace('""', '"') + bare)
            if not more:
                break
        return cells, match.end()


def delimiter_of(head: bytes) -> str:
    """The one that cuts the most lines into the same number of cells."""
    lines = [line.strip() for line in head.decode(errors="replace").split("\n", _VOTERS)[:_VOTERS] if line.strip()]
    if b"\t" not in head and len(lines) > 1 and all(is_list(line) and line.count("]") <= 1 for line in lines[1:]):
        return WHOLE_LINE
    present = [delimiter for delimiter in DELIMITERS if delimiter.encode() in head]
    styles = (Quotes.STANDARD, Quotes.PLAIN) if b'"' in head else (Quotes.PLAIN,)
    votes = {own: max(_regularity(Dialect(own, style), head) for style in styles) for own in present}
    if votes.get(SPACES):  # most text has spaces, so they need a clear lead
        votes[SPACES] -= 0.3
    best = max(votes, key=votes.__getitem__, default=WHOLE_LINE)
    return best if votes.get(best, 0) >= 0.4 else WHOLE_LINE


def _regularity(dialect: Dialect, head: bytes) -> float:
    """The share of rows that have the usual width, where that is more than one cell."""
    rows = [cells for _, cells in islice(dialect.records(head), _VOTERS)]
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if dialect.quotes is Quotes.PLAIN and any(row[0][:1] == row[-1][-1:] == '"' != row[0][-1:] for row in rows):
        return 0.0  # a list of quoted labels
    return max(widths.values(), default=0) / max(len(rows), 1)


def with_bare_missing(dialect: Dialect, head: bytes) -> Dialect:
    """R quotes every label and leaves NA bare, which is all that tells it from a class called NA."""
    text = head[: 1 << 16].decode(errors="replace").rpartition("\n")[0]
    bare, quoted = re.subn(_QUOTED, "\n", text)
    if dialect.quotes is not Quotes.STANDARD or not quoted or quoted < bare.count("\n") / 3:
        return dialect
    words = {word.strip() for word in re.split(rf"[\n{re.escape(dialect.delimiter)}]", bare)} - {"", "TRUE", "FALSE"}
    texts = {word for word in words if not is_number(word)}
    is_r = all(word.lower() in MISSING_WORDS for word in texts)
    return replace(dialect, bare_missing=frozenset(texts | {"NA"})) if is_r else dialect
