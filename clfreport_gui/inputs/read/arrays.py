"""Arrow arrays as the three things a column is read as: coded labels, numbers or text.

Arrow's own bridges to Python and numpy import pandas, which would double the time of a small report.
"""

from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array, code_type
from clfreport_gui.inputs.read.cells import LIMIT_SIGNS, cell_text
from clfreport_gui.progress import advance, chunks, side_by_side

TEXT_CODES = pa.dictionary(pa.int32(), pa.large_string())
_AT_ONCE = 1 << 16  # cells; other threads, such as the window's, wait for so many
# What may stand between thousands, and a number written with it: by whether the decimal mark is a comma.
_GROUP_MARKS = {False: ", '\xa0\u202f", True: ". '\xa0\u202f"}
_UNIT = r"^[\d.,]+ \pL+/\pL+$"
GROUPED = {comma: rf"^[+-]?[1-9]\d{{0,2}}([{marks}]\d{{3}})+([.,]\d*)?$" for comma, marks in _GROUP_MARKS.items()}


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct values. Each part has its own codes, and their places in `values`."""

    values: Sequence[str]
    parts: Sequence[tuple[Array, Array]]

    @classmethod
    def of(cls, values: Sequence[str], codes: Array) -> Self:
        return cls(values, [(codes, np.arange(len(values)))])

    def __len__(self) -> int:
        return sum(len(codes) for codes, _ in self.parts)

    def recode(self, lookup: Array | None = None) -> Array:
        """Each row's entry in `lookup`, which follows `values`; by default its place in them."""
        if lookup is None:
            lookup = np.arange(len(self.values), dtype=code_type(len(self.values)))
        result, start = np.empty(len(self), lookup.dtype), 0
        for codes, places in self.parts:
            local, target = lookup[places], result[start : start + len(codes)]
            for rows in chunks(len(codes), 1 << 15):
                local.take(codes[rows], out=target[rows], mode="clip")
            start += len(codes)
        return result


def from_numpy(values: Array) -> pa.Array:
    """A one-dimensional array of integers or floats."""
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def from_texts(cells: Sequence[str]) -> pa.Array:
    offsets, pieces = np.zeros(len(cells) + 1, np.int64), []
    for start in range(0, len(cells), _AT_ONCE):
        part: Sequence[Sized] = (texts := cells[start : start + _AT_ONCE])
        if not (joined := "".join(texts)).isascii():  # so that lengths are of bytes
            part = [cell.encode(errors="replace") for cell in texts]
        offsets[start + 1 : start + 1 + len(part)] = np.fromiter(map(len, part), np.int64, len(part))
        pieces.append(joined.encode(errors="replace"))
    buffers = [None, pa.py_buffer(offsets.cumsum()), pa.py_buffer(b"".join(pieces))]
    return pa.Array.from_buffers(pa.large_string(), len(cells), buffers)


def from_values(values: Sequence[Any]) -> pa.Array:
    """Python values of any mix of types, as from a workbook or JSON."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return from_texts(values)
    if kinds in ({float}, {int}):
        with suppress(OverflowError):
            return from_numpy(np.fromiter(values, np.float64 if float in kinds else np.int64, len(values)))
    return from_texts([cell_text(value) for value in values])


def to_numpy(array: pa.Array, missing: float = 0) -> Array:
    if array.null_count:
        array = array.fill_null(from_numpy(np.array([missing])).cast(array.type)[0])
    return np.from_dlpack(array)


def to_texts(array: pa.Array) -> list[str]:
    # In Python, a float32's 0.1 would read 0.10000000149, and dates end with the year 9999.
    if pa.types.is_timestamp(array.type):
        array = array.cast(pa.timestamp(array.type.unit))
    if pa.types.is_float32(array.type) or (pa.types.is_temporal(array.type) and not pa.types.is_interval(array.type)):
        array = array.cast(pa.string())
    return [cell if type(cell) is str else cell_text(cell) for cell in array.to_pylist()]


def as_text(array: pa.Array) -> pa.Array:
    kind = array.type
    if kind == pa.large_string() and not array.null_count:
        return array
    if pa.types.is_dictionary(kind):
        return as_text(as_text(array.dictionary).take(array.indices))
    if kind in (pa.string(), pa.large_string()) or pa.types.is_integer(kind):
        return array.cast(pa.large_string()).fill_null(from_texts([""])[0])
    return from_texts(to_texts(array))


def as_codes(array: pa.Array) -> tuple[Array, pa.Array]:
    """Each row's code, and the text of each code."""
    if not pa.types.is_dictionary(array.type):
        plain = not pa.types.is_nested(array.type) and not pa.types.is_null(array.type)
        array = (array if plain else as_text(array)).dictionary_encode()
    values, indices = as_text(array.dictionary), array.indices
    if array.null_count:
        values, indices = pa.concat_arrays([values, from_texts([""])]), indices.cast(pa.int32())
    return to_numpy(indices, len(values) - 1).astype(code_type(len(values))), values


def merged(blocks: Sequence[pa.Array]) -> tuple[pa.Array, list[Array]]:
    """The distinct texts of all the blocks, and the place among them of each block's own."""
    if len(blocks) == 1 and len(blocks[0]) < 5000 and len(set(blocks[0].to_pylist())) == len(blocks[0]):
        # Arrow's functions take longer to import than a small file takes to read.
        return blocks[0], [np.arange(len(blocks[0]), dtype=code_type(len(blocks[0])))]
    is_alike = all(values.equals(blocks[0]) for values in blocks)  # as the ids of runs on one test set are
    whole = pa.concat_arrays(blocks[:1] if is_alike else blocks).dictionary_encode()
    places = to_numpy(whole.indices).astype(code_type(len(whole.dictionary)))
    ends = np.cumsum([len(values) for values in blocks])[:-1]
    return whole.dictionary, [places] * len(blocks) if is_alike else np.split(places, ends)


def coded_keys(keys: pa.Array) -> tuple[Array, pa.ChunkedArray]:
    """Each text's code, and the text of each code, for millions of distinct texts.

    They are dealt into heaps by the sum of their bytes, so that each heap's table stays in the processor's cache.
    """
    offsets = np.frombuffer(keys.buffers()[1], np.int64)[keys.offset : keys.offset + len(keys) + 1]
    data, heaps = np.frombuffer(keys.buffers()[2] or b"", np.uint8)[: offsets[-1]], np.zeros(len(keys), np.uint8)
    is_filled = offsets[1:] > offsets[:-1]
    heaps[is_filled] = np.add.reduceat(data, offsets[:-1][is_filled], dtype=np.uint8)
    groups = np.split(np.argsort(heaps, kind="stable"), np.cumsum(np.bincount(heaps))[:-1])
    groups, codes, texts, start = [rows for rows in groups if len(rows)], np.empty(len(keys), np.int32), [], 0
    each = side_by_side(lambda rows: keys.take(from_numpy(rows)).dictionary_encode(), groups)
    for rows, own in zip(groups, each, strict=True):
        advance()
        codes[rows], start = start + to_numpy(own.indices), start + len(own.dictionary)
        texts.append(own.dictionary)
    return codes, pa.chunked_array(texts)


def without_unused(array: pa.Array) -> pa.Array:
    """A stored dictionary may list categories that no row has, which must not pass for labels."""
    if not pa.types.is_dictionary(array.type):
        return array
    recoded = array.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(recoded.indices, array.dictionary.take(recoded.dictionary))


def as_numbers(array: pa.Array, *, decimal_comma: bool) -> Array:
    """NaN for whatever is not a number."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    try:
        return to_numpy(array.cast(pa.float64(), safe=False), np.nan)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return _typed_numbers(as_text(array), decimal_comma)


def as_measurements(array: pa.Array, *, decimal_comma: bool) -> Array:
    """As numbers, with <0.1 and >100 just beyond their limits. A laboratory's arrow or one unit may follow."""
    numbers = as_numbers(array, decimal_comma=decimal_comma)
    if pa.types.is_floating(array.type) or not len(rows := np.flatnonzero(np.isnan(numbers))):
        return numbers
    import pyarrow.compute as pc

    text, numbers = pc.utf8_trim_whitespace(as_text(array.take(from_numpy(rows)))), numbers.copy()
    bare = pc.utf8_rtrim(pc.utf8_ltrim(text, LIMIT_SIGNS), "↑↓ ")
    units = pc.unique(pc.replace_substring_regex(bare.filter(pc.match_substring_regex(bare, _UNIT)), r"^[^ ]* ", ""))
    bare = pc.replace_substring_regex(bare, r" .*", "") if len(units) == 1 else bare
    limits = _typed_numbers(bare, decimal_comma)
    below, above = (
        to_numpy(pc.match_substring_regex(text, signs).cast(pa.int8())) for signs in ("^[<＜][^=]", "^[>＞][^=]")
    )
    numbers[rows] = np.nextafter(limits, np.where(below, -np.inf, np.where(above, np.inf, limits)))
    return numbers


def as_matrix(array: pa.Array, width: int) -> Array:
    """Lists of `width` numbers, stored or printed. Any other row is NaN."""
    import pyarrow.compute as pc

    if not pa.types.is_nested(array.type):
        bare = pc.replace_substring_regex(as_text(array), r"^[^[(]*\(?\[|\].*$|np\.\w+\(|[(),]", " ")
        array = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(bare))
    fits = to_numpy(pc.list_value_length(array)) == width
    matrix = np.full((len(array), width), np.nan)
    items = array.take(from_numpy(np.flatnonzero(fits))).flatten()
    matrix[fits] = as_numbers(items, decimal_comma=False).reshape(-1, width)
    return matrix


def _typed_numbers(text: pa.Array, decimal_comma: bool) -> Array:
    import pyarrow.compute as pc

    text = pc.utf8_trim_whitespace(text)
    percent = to_numpy(pc.ends_with(text, "%").cast(pa.int8()))
    text = pc.utf8_trim(text, "*% ")
    grouped = pc.match_substring_regex(text, GROUPED[decimal_comma])
    ungrouped = pc.replace_substring_regex(text, f"[{_GROUP_MARKS[decimal_comma]}]", "")
    text = pc.if_else(grouped, ungrouped, text)
    text = pc.replace_substring(text, ",", ".") if decimal_comma else text
    valid = pc.match_substring_regex(text, r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|inf)$")
    numbers = np.full(len(text), np.nan)
    numbers[to_numpy(valid.cast(pa.int8())) == 1] = to_numpy(text.filter(valid).cast(pa.float64()))
    return np.where(percent, numbers / 100, numbers)
