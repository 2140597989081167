"""JSON records, columns and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeGuard

import numpy as np

from clfreport_gui.inputs import limits
from clfreport_gui.inputs.headers import hints
from clfreport_gui.inputs.layout import role_cells
from clfreport_gui.inputs.memory import MemoryTable, column_of, table_from_list
from clfreport_gui.inputs.sheets import choose_sheet
from clfreport_gui.inputs.store import Store, damaged, wrong_encoding
from clfreport_gui.inputs.table import Origin, Table
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance, chunks
from clfreport_gui.request import ReadOptions

Columns = dict[str, list[Any]]

_MOST_PARTS = 50
_MATRIX = re.compile(r"matri|confusion|混淆|(?<![a-z])cm(?![a-z])", re.IGNORECASE)
_SPLIT = "train|test|val|dev|eval|fold|训练|测试|验证"


def read_json(store: Store, origin: Origin, options: ReadOptions, paired: bool) -> Table:
    def table(origin: Origin, document: Any, lines: Any = None) -> Table:
        found = _columns(document)
        if isinstance(found, list):
            return table_from_list(origin, found, options, paired)
        columns = dict(_flattened(store.name, found))
        return MemoryTable(origin, list(columns), [column_of(values) for values in columns.values()], lines)

    data = store.whole()
    try:
        document, lines = _parse(data.decode("utf-8-sig"))
        if matrices := dict(_matrices_in(document)):
            document = matrices if len(matrices) > 1 else matrices.popitem()[1]
        if not matrices and not _has_parts(document):
            return table(origin, document, lines)
        origin.sheets = tuple(document)
        return choose_sheet(
            origin, options.sheet, origin.sheets, lambda key: table(origin.of_sheet(key), document[key])
        )
    except UnicodeDecodeError as error:
        raise wrong_encoding(store.name, data.count(b"\n", 0, error.start) + 1, "utf-8") from error
    except json.JSONDecodeError as error:
        raise UserError(
            tr(
                "{file} is not valid JSON at line {line}, column {column} ({cause}). "
                "It may be cut short; save it again.",
                file=store.name,
                line=error.lineno,
                column=error.colno,
                cause=error.msg,
            )
        ) from error
    except ValueError as error:  # such as a number with thousands of digits
        raise damaged(store.name, error) from error


def _pause(record: dict[str, Any]) -> dict[str, Any]:
    """A call into Python now and then lets other threads, such as the window's, run during the parse."""
    return record


def _parse(text: str) -> tuple[Any, Any]:
    """The document, or the values of JSON Lines with the line of each."""
    try:
        return json.loads(text, object_hook=_pause), None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    lines = text.split("\n")
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    values: list[Any] = []
    for part in chunks(len(numbers), 5000):
        advance(part.stop / len(numbers))
        try:
            parsed = json.loads("[" + ",".join([lines[number] for number in numbers[part]]) + "]")
        except json.JSONDecodeError:
            return list(_one_after_another(text)), None
        values += parsed
    return values, np.array(numbers) + 1 if len(values) == len(numbers) else None


def _one_after_another(text: str) -> Iterator[Any]:
    """Values that span lines. It also finds the exact place of a mistake."""
    decoder, offset = json.JSONDecoder(), 0
    while True:
        while text[offset : offset + 1] in (" ", "\t", "\r", "\n", ","):
            offset += 1
        if offset >= len(text):
            return
        value, offset = decoder.raw_decode(text, offset)
        yield value


def _has_parts(document: Any) -> bool:
    """Whether it is several tables with the same columns, as in {"train": ..., "test": ...}."""

    def columns(name: str, part: Any) -> frozenset[str]:
        if isinstance(part, list) and part and isinstance(part[0], dict):
            return frozenset(part[0])
        lists = {key: value for key, value in part.items() if isinstance(value, list)} if isinstance(part, dict) else {}
        # Lists of uneven length, or short ones, are the sets of labels of one sample.
        lengths = set(map(len, lists.values()))
        is_table = len(lengths) == 1 and (max(lengths) >= 10 or re.match(_SPLIT, name, re.IGNORECASE))
        return frozenset(lists if is_table else ())

    if not isinstance(document, dict) or not 1 < len(document) <= _MOST_PARTS:
        return False
    first, *others = (columns(name, part) for name, part in document.items())
    return role_cells(list(first)) > 1 and set(others) == {first} and not any(map(_is_labels, document))


def _columns(document: Any) -> Columns | list[Any]:
    """Named columns, or a bare list."""
    if isinstance(document, list):
        return _from_records(document) if set(map(type, document)) == {dict} else document
    if not isinstance(document, dict):
        return []
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [names, *rows]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    nested = {key: value for key, value in document.items() if isinstance(value, dict) and value}
    named = role_cells(list(lists)) > 0 or len(lists) < len(document) or len(lists) <= 2
    if lists and named:
        longest = max(lists.values(), key=len)
        # Shorter lists describe the run (class names, settings), unless they claim to be labels.
        kept = {key: value for key, value in lists.items() if len(value) == len(longest) or _is_labels(key)}
        if len(kept) == 1 and isinstance(longest[0], dict):
            return _columns(longest)
        return kept | {  # such as a list for each model under "predictions"
            f"{outer}.{key}": value
            for outer, inner in nested.items()
            for key, value in inner.items()
            if isinstance(value, list) and len(value) == len(longest)
        }
    if nested and all(isinstance(value, dict) for value in document.values()) and len(nested) > 1:
        if role_cells(list(nested)) and not role_cells(list(next(iter(nested.values())))[:2]):
            ids = list(dict.fromkeys(chain.from_iterable(nested.values())))
            return {"": ids} | {key: [value.get(row) for row in ids] for key, value in nested.items()}
        return {"id": list(nested)} | _from_records(list(nested.values()))
    if nested:
        return _columns(max(nested.values(), key=lambda value: len(str(value))))
    if role_cells(list(document)[:3]) > 1 and len({hints(key).rest for key in document}) < 50:
        return _from_records([document])
    return {"id": list(document), "value": list(document.values())}


def _matrices_in(document: Any, path: str = "", names: Iterable[Any] = ()) -> Iterator[tuple[str, list[Any]]]:
    """The confusion matrices among a run's results, under their class names, unless the samples are there too."""
    if not isinstance(document, dict) or len(document) > 4 * _MOST_PARTS or "columns" in document:
        return
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    has_records = any(isinstance(rows[0], dict) and role_cells(list(rows[0])) > 1 for rows in lists.values())
    if has_records or any(hints(key).prediction > 1 and not _MATRIX.search(key) for key in lists):
        return
    names = [*lists.values(), *names]
    squares = {key: rows for key, rows in lists.items() if all(_is_row(row, len(rows)) for row in rows)}
    counts = {key: rows for key, rows in squares.items() if not any(map(_is_fraction, chain(*rows)))}
    for key, rows in (counts or squares).items():
        header = next((found for found in names if _are_names(found, len(rows))), None)
        if _MATRIX.search(path + key) or (header and key in counts and not hints(key).names_a_role):
            named = header and [["", *header], *([name, *row] for name, row in zip(header, rows, strict=True))]
            yield path + key, named or rows
    for key, value in document.items():
        yield from _matrices_in(value, f"{path}{key}.", names)


def _is_row(value: Any, width: int) -> bool:
    return (
        isinstance(value, list) and len(value) == width > 1 and not any(isinstance(cell, list | dict) for cell in value)
    )


def _is_fraction(cell: Any) -> bool:
    return isinstance(cell, float) and cell % 1 > 0


def _are_names(value: Any, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(isinstance(name, str) for name in value)


def _is_labels(key: str) -> bool:
    return hints(key).truth >= 4 or hints(key).prediction > 1


def _from_records(records: list[dict[str, Any]]) -> Columns:
    keys: dict[str, None] = {}
    for part in chunks(len(records), 50_000):
        keys.update(dict.fromkeys(chain.from_iterable(records[part])))
        if len(keys) * len(records) > 20 * limits.MAX_SHEET_CELLS:
            raise MemoryError
    return {key: list(map(dict.get, records, repeat(key))) for key in keys}


def _flattened(name: str, columns: Columns, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Objects inside records become columns such as `prediction.label`."""
    limits.check_shape(name, columns=len(columns))
    for key, values in columns.items():
        advance()
        first = next((value for value in values if value is not None), None)
        if _is_ranking(first) and all(value is None or _is_ranking(value) for value in values):
            values = [value and max(value, key=itemgetter("score")) for value in values]
            first = first[0]
        if isinstance(first, dict) and all(value is None or isinstance(value, dict) for value in values):
            yield from _flattened(name, _from_records([value or {} for value in values]), f"{prefix}{key}.")
        else:
            yield prefix + key, values


def _is_ranking(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    """Classes with their shares of the probability, as a Hugging Face pipeline returns them."""
    if not isinstance(value, list) or not value:
        return False
    scores = [item.get("score") if isinstance(item, dict) and "label" in item else None for item in value]
    return all(isinstance(score, float | int) for score in scores) and sum(filter(None, scores)) < 1.02
