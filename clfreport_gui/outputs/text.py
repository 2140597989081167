"""Plain text: scikit-learn's report byte for byte, and other tables in its manner."""

from collections.abc import Sequence
from dataclasses import replace

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.result import Result
from clfreport_gui.outputs.report_sheets import report_sheet
from clfreport_gui.outputs.sheet import Sheet

_COLUMN_WIDTH = 9
_SCIKIT_LEARN_TITLES = {"f1": "f1-score"}


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0) or len(text)


def printable(text: str) -> str:
    """On one line, with no control character for a terminal or a file format to act on."""
    if text.isprintable():
        return text
    return "".join(
        " " if c.isspace() else "\ufffd" if c < " " or "\x7f" <= c < "\xa0" or c in "\ufffe\uffff" else c for c in text
    )


def _right(text: str, width: int) -> str:
    return " " * (width - display_width(text)) + text


def report_text(result: Result, numbers: Numbers, own_names: Sequence[str] | None = None) -> str:
    """With too few `own_names` for the classes, the last rows are left out, as in scikit-learn."""
    sheet = report_sheet(result, translated=False)
    if own_names is not None:
        rows = [[name, *row[1:]] for name, row in zip(own_names, sheet.rows[: -sheet.summary_rows], strict=False)]
        sheet = replace(sheet, rows=[*rows, *sheet.rows[-sheet.summary_rows :]])
    names, values = [], []
    for name, *cells in sheet.texts(numbers):
        names.append(printable(name))
        values.append([cell if "[" in cell else cell.replace(",", "") for cell in cells])
    titles = [_SCIKIT_LEARN_TITLES.get(heading.key, heading.key) for heading in sheet.headings[1:]]
    widths = [max(_COLUMN_WIDTH, len(title)) for title in titles]
    if result.intervals or result.spreads:  # scikit-learn itself lets long numbers overflow their columns
        widths = [
            max(width, *map(len, column)) + 1 for width, column in zip(widths, zip(*values, strict=True), strict=True)
        ]
    name_width = max(*map(display_width, [*names, *(own_names or ())]), len("weighted avg"), numbers.digits)

    def line(name: str, cells: list[str]) -> str:
        columns = "".join(f" {cell:>{width}}" for cell, width in zip(cells, widths, strict=True))
        return f"{_right(name, name_width)} {columns}\n"

    lines = [line(*row) for row in zip(names, values, strict=True)]
    classes = len(lines) - sheet.summary_rows
    return "".join([line("", titles), "\n", *lines[:classes], "\n", *lines[classes:]])


def sheet_text(sheet: Sheet, numbers: Numbers) -> str:
    rows = [[printable(cell) for cell in row] for row in [[h.title for h in sheet.headings], *sheet.texts(numbers)]]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(_right, row, widths)).rstrip() for row in rows]
    if sheet.summary_rows:
        lines.insert(-sheet.summary_rows, "")
    notes = ["", *map(printable, sheet.notes)] if sheet.notes else []
    return "\n".join([printable(sheet.title), "", *lines, *notes, ""])
