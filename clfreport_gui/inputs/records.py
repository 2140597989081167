"""Splits delimited text into cells, and knows when a quote is only a quote."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from clfreport_gui.inputs.cells import MISSING_WORDS, is_list, is_number
from clfreport_gui.inputs.layout import HEAD_ROWS, role_cells

Record = tuple[int, list[str]]  # a line, counted from 1, and the cells that start on it

WHOLE_LINE = ""
SPACES = " "
DELIMITERS = ("\t", ";", "|", ",", "，", SPACES)  # in a tie, the one less likely inside a cell wins
_STAND_IN = "\x1f"
_QUOTED = r'"((?:[^"]++|"")*+)"'
_CAPTION = re.compile(r" *([^\W\d][\w ]{0,30}[:=：]) *\S")
_BACKSLASHED_QUOTE = re.compile(rb'\\"\w')  # as Spark escapes a quote; doubling it never gives this


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    bare_missing: Collection[str] = ()  # words that mean "missing" unless they are quoted
    captions: Collection[bytes] = ()  # such as "pred:" before its value on every line; each becomes a cell

    @property
    def separator(self) -> str:
        """The one ASCII character that stands between cells in normalised text."""
        return self.delimiter if len(self.delimiter.encode()) == 1 else _STAND_IN

    def normalised(self, text: bytes) -> bytes:
        """With every delimiter as the separator. A stray CR ends its line."""
        if _has_bare_carriage_return(text):
            text = re.sub(rb"\r(?![\r\n])", b"\n", text)
        if b"\\" in text and _BACKSLASHED_QUOTE.search(text):
            text = re.sub(rb'\\(["\\])', lambda found: b'""' if found[1] == b'"' else found[1], text)
        for caption in self.captions:
            text = text.replace(caption, caption + self.delimiter.encode())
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
        mark, pad = re.escape(self.separator), "" if self.delimiter == SPACES else " *"
        return re.compile(rf"(?:{pad}{_QUOTED}{pad}(?={mark}|\r*$|\r*\n)|([^{mark}\n]*+))({mark})?")

    def records(self, text: str) -> Iterator[Record]:
        """The records of normalised text, without blank lines."""
        lines, separator = text.split("\n"), self.separator
        known: set[tuple[int, str]] = set()
        number = offset = 0
        while number < len(lines):
            line, span = lines[number].rstrip("\r"), 1
            if '"' not in line and not self.bare_missing:
                cells = line.split(separator)
            else:
                cells, end = self._split(text, offset, len(text))
                span += text.count("\n", offset, end)
                if span > 1:
                    known = known or self._known_cells(lines)
                    if self._are_rows(lines[number : number + span], len(cells), known):
                        cells, span = self._split(line, 0, len(line))[0], 1
            if line.strip() or len(cells) > 1:
                yield number + 1, cells
            offset += len(lines[number]) + 1 if span == 1 else end - offset + 1
            number += span

    def _split(self, text: str, start: int, stop: int) -> tuple[list[str], int]:
        """The cells of the record at `start`, and where it ends. A quote that closes no cell is text."""
        cells = []
        for match in self._cell.finditer(text, start, stop):
            quoted, bare, more = match.groups()
            if quoted is not None:
                cells.append(quoted.replace('""', '"'))
            else:
                bare = bare.rstrip("\r")
                cells.append("" if bare in self.bare_missing else bare)
            if not more:
                break
        end = text.find("\n", match.end(), stop)
        return cells, stop if end < 0 else end

    def _known_cells(self, lines: Sequence[str]) -> set[tuple[int, str]]:
        """Values that recur in their column: labels, mostly."""
        rows = (self._split(line, 0, len(line))[0] for line in lines[:2000] if line.count('"') % 2 == 0)
        seen = Counter(cell for row in rows for cell in enumerate(row) if cell[1].strip())
        return {cell for cell, times in seen.items() if times > 1 or len(lines) < 20}

    def _are_rows(self, lines: Sequence[str], width: int, known: Collection[tuple[int, str]]) -> bool:
        """Whether lines that read as one quoted record are really rows between two stray quotes."""
        if self.delimiter == WHOLE_LINE:
            return True
        rows = [self._split(line, 0, len(line))[0] for line in lines if line.strip()]
        widths = {len(row) for row in rows}
        if len(widths) > 1 or widths == {1}:
            return False
        familiar = [any(cell in known for cell in enumerate(row)) for row in rows]
        inner = familiar[1:-1]  # the first and last lines have the record's own labels
        return widths != {width} or all(familiar) or (len(inner) > 1 and 2 * sum(inner) >= len(inner))

    def quotes_are_plain(self, text: bytes) -> bool:
        """Whether every quote opens or closes a cell within one line, so that any parser reads it alike."""
        if b'"' not in text:
            return True
        data = np.frombuffer(text, np.uint8)
        quotes = np.flatnonzero(data == ord('"'))
        if len(quotes) % 2:
            return False
        edge = np.zeros(256, bool)
        edge[list(b'"\r\n' + self.separator.encode())] = True
        before, after = data.take(quotes[::2] - 1, mode="clip"), data.take(quotes[1::2] + 1, mode="clip")
        breaks_inside = np.searchsorted(quotes, np.flatnonzero(data == ord("\n"))) & 1
        return bool(edge[before].all() and edge[after].all() and not breaks_inside.any())


def last_record_end(text: bytes) -> int:
    """The offset after the last line end that is outside quotes; 0 if there is no line end."""
    end = text.rfind(b"\n") + 1
    if not end or b'"' not in text:
        return end
    data = np.frombuffer(text, np.uint8, end)
    is_quote = data == ord('"')
    if np.count_nonzero(is_quote) % 2 == 0:
        return end
    ends = np.flatnonzero(data == ord("\n"))
    outside = ends[np.searchsorted(np.flatnonzero(is_quote), ends) % 2 == 0]
    return int(outside[-1]) + 1 if len(outside) else end


def head_records(dialect: Dialect, head: bytes, most: int) -> list[Record]:
    records = dialect.records(dialect.normalised(head).decode(errors="replace"))
    return list(islice((record for record in records if "".join(record[1]).strip()), most))


def guess_dialect(head: bytes, delimiter: str | None, *, paired: bool) -> Dialect:
    """`paired` says that the other labels are in another file, so this one may be a bare list."""
    if delimiter is None:
        delimiter = _guess_delimiter(head, paired)
    return Dialect(delimiter, _bare_missing_words(head.decode(errors="replace"), delimiter), _captions(head, delimiter))


def _captions(head: bytes, delimiter: str) -> list[bytes]:
    rows = [cells for _, cells in head_records(Dialect(delimiter), head, 30)] if delimiter else []
    seen = Counter(found[1] for row in rows for cell in row[:20] if (found := _CAPTION.match(cell)))
    captions = [caption for caption, times in seen.items() if 2 * times > len(rows)]
    if len(captions) < 2 or not role_cells(captions):
        return []
    if any(len(row) == len(rows[-1]) and captions[0] not in "".join(row) for row in rows):
        return []  # under a header, they are part of the text
    # One inside another, as "label:" is in "true label:", is cut off once.
    shortest = [own for own in captions if not any(own.endswith(other) for other in captions if other != own)]
    return [caption.encode() for caption in shortest]


def _guess_delimiter(head: bytes, paired: bool) -> str:
    lines = [line.strip() for line in head.decode(errors="replace").split("\n", HEAD_ROWS)[:HEAD_ROWS]]
    lines = [line for line in lines if line]
    if b"\t" not in head and len(lines) > 1 and all(_is_one_list(line) for line in lines[1:]):
        return WHOLE_LINE
    best, best_score = WHOLE_LINE, 0.5
    for delimiter in DELIMITERS:
        if delimiter.encode() not in head:
            continue
        rows = [cells for _, cells in head_records(Dialect(delimiter), head, HEAD_ROWS)]
        rows = [row for row in rows if not row[0].startswith("#")] or rows
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (paired and delimiter in ", " and len(rows) > 1 and not _has_columns(rows)):
            continue
        width, fitting = widths.most_common(1)[0]
        headers = [row for row in rows[:20] if delimiter != SPACES or not re.search(r"\w[,;|] ?\w", " ".join(row))]
        named = any(abs(len(row) - width) <= 1 and role_cells(row) > 1 for row in headers)
        score = fitting / len(rows) + 0.4 * named - 0.3 * (delimiter == SPACES)
        if score > best_score or (best == WHOLE_LINE and score == best_score):
            best, best_score = delimiter, score
    return best


def _is_one_list(line: str) -> bool:
    return is_list(line) and line.count("]") <= 1


def _has_columns(rows: Sequence[Sequence[str]]) -> bool:
    """Whether lines split at commas or spaces are columns, and not labels such as "New York"."""
    named = [cell for cell in rows[0] if not any(cell in row for row in rows[1:])]
    if len(rows[0]) > 1 and role_cells(named) and len(named) == len(rows[0]):
        return True
    body = [row for row in rows[1:] if len(row) > 1]
    if not body:
        return False
    numbered = len({row[0] for row in body}) == len(body) and all(re.search(r"\d", row[0]) for row in body)
    numeric = all(is_number(cell.strip()) for row in body for cell in row[:20])
    numeric = numeric or all(is_number(row[-1].strip()) and "." in row[-1] for row in body)  # a label and its score
    return numbered or numeric or len({tuple(row) for row in body}) > 2 * len({row[-1] for row in body})


def _bare_missing_words(head: str, delimiter: str) -> frozenset[str]:
    """R quotes every label and leaves NA bare, which is all that tells it from a class called NA."""
    bare, quoted = re.subn(_QUOTED, "\n", head[: 1 << 16].rpartition("\n")[0])
    words = {word.strip() for word in re.split(rf"[\n{re.escape(delimiter)}]", bare)} - {"", "TRUE", "FALSE"}
    if quoted < head.count("\n", 0, 1 << 16) / 2:
        return frozenset()
    texts = {word for word in words if not is_number(word)}
    return frozenset(texts | {"NA"}) if all(word.lower() in MISSING_WORDS for word in texts) else frozenset()


def _has_bare_carriage_return(data: bytes) -> bool:
    if b"\r" not in data:
        return False
    values = np.frombuffer(data, np.uint8)
    following = values[1:]
    return bool(((values[:-1] == ord("\r")) & (following != ord("\n")) & (following != ord("\r"))).any())
