"""CSV for files, and tab-separated text for the clipboard. Both are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from clfreport_gui.outputs.sheet import Cell, Sheet

# What a spreadsheet would run. A plain number such as -1 is safe, and has to stay a number.
FORMULA_START = r"^\s*[-=+@]|^[\t\r]"
PLAIN_NUMBER = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def guarded(text: str) -> str:
    return f"'{text}" if re.match(FORMULA_START, text) and not re.match(PLAIN_NUMBER, text) else text


def _field(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if not isinstance(cell, float | int) or cell != cell:
        return ""
    return str(int(cell)) if float(cell).is_integer() else repr(float(cell))


def delimited(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\r\n")
    writer.writerows([guarded(cell) for cell in row] for row in rows)
    return text.getvalue()


def sheet_csv(sheet: Sheet) -> str:
    """Numbers are not rounded."""
    flat = sheet.flat()
    return delimited([[heading.key for heading in flat.headings], *(list(map(_field, row)) for row in flat.rows)], ",")
