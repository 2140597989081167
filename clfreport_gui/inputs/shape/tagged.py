"""Text that language tools write: CoNLL columns, a sentence of tags on each line, and fastText's labels."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.core.tags import are_tags, is_tag
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts, to_numpy
from clfreport_gui.inputs.read.encoding import is_utf8
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.inputs.read.table import Origin, Table
from clfreport_gui.messages import UserError, tr

SENTENCE = "sentence"
_NO_TOKEN = r"^(-DOCSTART-|# \S+ ?[=:]|# (id|text|newdoc)\b)"
_WORD_AND_TAG = re.compile(r".+/([A-Za-z$.,:`'()-][^/\s]{0,19})")
_FASTTEXT = "__label__"


def tagged_table(store: Store, origin: Origin, head: str, paired: bool) -> Table | None:
    """`head` is the start of the text."""
    lines = head.split("\n")[: -1 if len(head) > 60_000 else None]
    rows = [line.split() for line in lines[:400] if line.strip() and not re.match(_NO_TOKEN, line)]
    if len(rows) < 2:
        return None
    if all(row[0].startswith(_FASTTEXT) and "," not in row[0] for row in rows) and paired:
        return _fasttext(store, origin)
    cells, is_ragged = [cell for row in rows for cell in row], len(set(map(len, rows))) > 2
    if paired and len(rows[0]) + len(rows[1]) > 2 and all(map(_WORD_AND_TAG.fullmatch, cells)):
        return _a_sentence_a_line(store, origin, has_words=True)
    if paired and is_ragged and are_tags(set(cells)):
        return _a_sentence_a_line(store, origin, has_words=False)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    header = rows[0] if len(rows[0]) == width and not is_tag(rows[0][-1]) else None
    if header is None and not is_tag(rows[0][-1]):
        return None
    body = [row for row in rows[header is not None :] if len(row) >= width]
    if width > 1 and 2 * sum(row[-2].endswith((",", ";")) for row in body) > len(body):  # CSV, typed with spaces
        return None
    tags = [[row[-place] for row in body] for place in range(1, width + 1)]
    count = next((n for n, own in enumerate(tags) if sum(map(is_tag, own)) < 0.9 * len(own)), width)
    if not count or not are_tags({tag for own in tags[:count] for tag in own if is_tag(tag)}):
        return None
    return _columns(store, origin, header or _names(width, tags[:count]), count, has_header=header is not None)


def _names(width: int, tags: Sequence[Sequence[str]]) -> list[str]:
    """`tags` are the last columns, last first. The truth comes before the predictions, and after any chunk tags."""
    kinds = [{tag[2:] for tag in own} - {""} for own in tags]
    later = [set[str]().union(*kinds[:n]) for n in range(len(kinds))]
    count = next((n for n, own in enumerate(kinds) if own and later[n] and own.isdisjoint(later[n])), len(tags))
    ends = (
        ["tag"] if count == 1 else ["true", *(f"predicted {n}" if count > 2 else "predicted" for n in range(1, count))]
    )
    return [*("token" if not place else f"feature {place}" for place in range(width - count)), *ends]


def _lines(data: bytes) -> pa.Array:
    import pyarrow.compute as pc

    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n")
    content = pa.py_buffer(data if is_utf8(data) else data.decode(errors="replace").encode())
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
    offsets = pa.py_buffer(np.concatenate([[0], ends, [len(content)]]).astype(np.int64))
    return pc.ascii_trim_whitespace(pa.Array.from_buffers(pa.large_string(), len(ends) + 1, [None, offsets, content]))


def _flags(found: pa.Array) -> Array:
    return to_numpy(found.cast(pa.int8())).view(bool)


def _with_sentences(
    origin: Origin, names: Sequence[str], columns: list[pa.Array], numbers: Array, lines: Array
) -> Table:
    origin = replace(origin.with_reading(header=None), format="tagged", path_columns=1)
    return MemoryTable(origin, [*names, SENTENCE], [*columns, from_numpy(numbers)], lines)


def _cut(data: bytes, width: int, tags: int) -> tuple[int, Array, Array, list[pa.Array]]:
    """Of some lines: how many; the places of those with tokens; whether each lacks a tag; and their columns.

    Cells are cut from the right, so a token may be a quote or hold a space.
    """
    import pyarrow.compute as pc

    lines = _lines(data)
    is_token = to_numpy(pc.binary_length(lines)) > 0
    doubtful = np.flatnonzero(_flags(pc.starts_with(lines, "# ")) | _flags(pc.starts_with(lines, "-D")))
    is_token[doubtful] = ~_flags(pc.match_substring_regex(lines.take(from_numpy(doubtful)), _NO_TOKEN))
    places = np.flatnonzero(is_token)
    cells = pc.ascii_split_whitespace(lines, max_splits=width - 1, reverse=True)
    offsets, values = to_numpy(cells.offsets), pa.concat_arrays([cells.values, from_texts([""])])
    ends, widths = offsets[1:][places], np.diff(offsets)[places]
    columns = [
        values.take(from_numpy(np.where(widths >= back, ends - back, len(values) - 1))) for back in range(width, 0, -1)
    ]
    short, lacks_tag = np.flatnonzero(widths < width), np.zeros(len(places), bool)
    lacks_tag[short] = [not is_tag(cell) for cell in columns[-tags].take(from_numpy(short)).to_pylist()]
    columns[-tags:] = [column.dictionary_encode() for column in columns[-tags:]]
    return len(lines), places.astype(np.int32), lacks_tag, columns


def _columns(store: Store, origin: Origin, names: Sequence[str], tags: int, *, has_header: bool) -> Table:
    limits.check_size(store.name, store.size, limits.MAX_DOCUMENT_BYTES)
    counts, own, lacking, parts = zip(*store.scanned(partial(_cut, width=len(names), tags=tags)), strict=True)
    starts = np.cumsum([0, *counts[:-1]], dtype=np.int32)
    places = np.concatenate([start + rows for start, rows in zip(starts, own, strict=True)])[has_header:]
    if (lacks_tag := np.concatenate(lacking)[has_header:]).any():
        text = tr(
            "Line {line} of {file} lacks a tag. Each token needs one in every column.",
            line=places[lacks_tag.argmax()] + 1,
            file=origin.name,
        )
        raise UserError(text)
    columns = [pa.concat_arrays(column)[int(has_header) :] for column in zip(*parts, strict=True)]
    numbers = np.cumsum(np.append(True, np.diff(places) > 1), dtype=np.int32)
    if any(hints(name).says("sentence") for name in names):
        return MemoryTable(replace(origin, format="tagged"), names, columns, places + 1)
    return _with_sentences(origin, names, columns, numbers, places + 1)


def _a_sentence_a_line(store: Store, origin: Origin, *, has_words: bool) -> Table:
    import pyarrow.compute as pc

    sentences = pc.ascii_split_whitespace(_lines(store.whole()))
    is_filled = _flags(pc.binary_length(sentences.flatten()).cast(pa.bool_()))
    cells = sentences.flatten().take(from_numpy(np.flatnonzero(is_filled)))
    lines = to_numpy(pc.list_parent_indices(sentences))[is_filled] + 1
    if not has_words:
        return _with_sentences(origin, ["tag"], [cells], lines, lines)
    halves = [pc.replace_substring_regex(cells, part, "") for part in ("/[^/]*$", "^.*/")]
    return _with_sentences(origin, ["token", "tag"], halves, lines, lines)


def _fasttext(store: Store, origin: Origin) -> Table:
    """Labels start a line. In the output of predict-prob, each is followed by its probability."""
    lines = store.whole().decode("utf-8-sig", "replace").rstrip().split("\n")
    label = re.compile(rf"(?:^|\s){_FASTTEXT}(\S+)")
    sets = [label.findall(line) for line in lines]
    labels = [repr(own) for own in sets] if max(map(len, sets)) > 1 else ["".join(own) for own in sets]
    texts = [label.sub("", line).strip() for line in lines]
    has_text = any(re.search(r"[^\d.e\s-]", text) for text in texts[:100])
    names, columns = (["true", "text"], [labels, texts]) if has_text else (["predicted"], [labels])
    return MemoryTable(replace(origin, format="tagged"), names, list(map(from_texts, columns)))
