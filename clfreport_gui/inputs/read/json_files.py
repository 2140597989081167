"""JSON and JSON Lines, as Python values."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.encoding import wrong_encoding
from clfreport_gui.inputs.read.store import Store, damaged
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance, chunks


def read_json(store: Store) -> tuple[Any, Array | None]:
    """The document, or the values of JSON Lines with the line of each."""
    data = store.whole()
    try:
        return _parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise wrong_encoding(store.name, data.count(b"\n", 0, error.start) + 1, "utf-8") from error
    except json.JSONDecodeError as error:
        raise invalid_json(store.name, error.lineno, error.colno, error.msg) from error
    except ValueError as error:  # such as a number with thousands of digits
        raise damaged(store.name, error) from error


def invalid_json(name: str, line: int, column: int, cause: object) -> UserError:
    return UserError(
        tr(
            "{file} is not valid JSON at line {line}, column {column} ({cause}). It may be cut short; save it again.",
            file=name,
            line=line,
            column=column,
            cause=cause,
        )
    )


def _pause(record: dict[str, Any]) -> dict[str, Any]:
    """A call into Python now and then lets other threads, such as the window's, run during the parse."""
    return record


def _parse(text: str) -> tuple[Any, Array | None]:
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
