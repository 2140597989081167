"""Cuts confusion matrices out of what a program printed, such as a training log or Weka's results."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

import numpy as np

from clfreport_gui.inputs.cells import parse_list
from clfreport_gui.inputs.columns import from_texts
from clfreport_gui.inputs.layout import Numbered, role_cells
from clfreport_gui.inputs.memory import MemoryTable
from clfreport_gui.inputs.sheets import choose_sheet
from clfreport_gui.inputs.store import Store
from clfreport_gui.inputs.table import Origin, Table
from clfreport_gui.request import ReadOptions

Lines = Sequence[tuple[int, str]]  # those with a letter or a digit, and their numbers

_MOST_BYTES = 1 << 20
_MOST_ABOVE = 4  # lines from a title to the first counts
_TITLE = re.compile(r"confusion.?matri|混淆矩阵|<-- classified as", re.IGNORECASE)
_WEKA_ROW = re.compile(r"([\d ]+)\| +[a-z]+ = (.+)")
_ARRAY = re.compile(r"(?<!\[)\[\s*\[\s*\d[][\d\s,.]*\]\s*\](?=\)?$)", re.MULTILINE)


def read_log(store: Store, origin: Origin, options: ReadOptions) -> Table | None:
    """None if no title leads to a matrix. Several matrices are sheets, named by their lines."""
    text = store.read(0, _MOST_BYTES).decode("utf-8-sig", "replace") if store.size <= _MOST_BYTES else ""
    if not any(word in text.lower() for word in ("matri", "矩阵", "<--")):  # far quicker than the pattern
        return None
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if re.search(r"[^\W_]", line)]
    titles = [place for place, (_, line) in enumerate(lines) if _TITLE.search(line)]
    if not titles or (titles[0] and role_cells(re.split(r"[,;\t|]", lines[0][1])) > 1):  # a table of samples
        return None
    sections = (lines[start:stop] for start, stop in pairwise([*titles, len(lines)]))
    grids = {f"line {part[0][0]}": grid for part in sections if (grid := _weka(part) or _array(part) or _named(part))}
    if not grids:
        return None
    origin.sheets = tuple(grids) if len(grids) > 1 else ()

    def table(name: str) -> Table:
        return _as_table(origin.of_sheet(name) if origin.sheets else origin, grids[name])

    # The last epoch, and the results on test data, come last.
    return choose_sheet(origin, options.sheet if origin.sheets else None, list(grids)[::-1], table)


def _weka(lines: Lines) -> Numbered | None:
    rows = [(number, [row[2], *row[1].split()]) for number, line in lines if (row := _WEKA_ROW.fullmatch(line))]
    return [(lines[0][0], ["true \\ predicted", *(row[0] for _, row in rows)]), *rows] if _is_square(rows) else None


def _array(lines: Lines) -> Numbered | None:
    text = "\n".join(line for _, line in lines)
    found = _ARRAY.search(text)
    if not found or found.start() != text.find("[[") or (top := text.count("\n", 0, found.start())) > _MOST_ABOVE:
        return None
    try:
        items = parse_list(found[0])
    except ValueError:
        return None
    numbers = [number for number, line in lines[top:] for _ in range(line.count("[") - line.count("[["))]
    rows = [(number, [str(place), *row]) for place, (number, row) in enumerate(zip(numbers, items, strict=False))]
    header = ["", *(row[0] for _, row in rows)]
    return [(lines[0][0], [lines[0][1]]), (lines[top][0], header), *rows] if _is_square(rows) else None


def _named(lines: Lines) -> Numbered | None:
    """Rows of a name and its counts, under a header whose names may be cut short or run together."""

    def ends_in_counts(line: tuple[int, str]) -> bool:
        return "".join(line[1].split()[-2:]).isdigit()

    run = list(takewhile(ends_in_counts, dropwhile(lambda line: not ends_in_counts(line), lines)))
    for body in (run, run[1:]):  # a header can end in numbers too
        rows = [(number, line.rsplit(None, len(body))) for number, line in body]
        if not _is_square(rows) or (top := lines.index(body[0])) > _MOST_ABOVE:
            continue
        names = [row[0] for _, row in rows]
        above = [(number, [line]) for number, line in lines[:top]]
        for place in range(top - 1, max(top - 3, -1), -1):
            if (corner := _corner(lines[place][1], names)) is not None:
                above[place] = lines[place][0], [corner, *names]
                return [*above, *rows]
    return None


def _corner(header: str, names: Sequence[str]) -> str | None:
    """What stands before the names in a header. None unless it has them all, or their beginnings, in order."""
    if not all(name in header for name in names):
        if any(name.split()[-1].isdigit() for name in names):  # a count, so the rows are wider than a square
            return None
        length = next((n for n in range(3, 20) if len({name[:n] for name in names}) == len(names)), None)
        names = [name[:length] for name in names]
    for name in reversed(names):
        header, found, _ = header.rpartition(name)
        if not found:
            return None
    return header.strip()


def _is_square(rows: Numbered) -> bool:
    def has_counts(row: Sequence[object]) -> bool:
        return len(row) == len(rows) + 1 and all(re.fullmatch(r"\d+\.?", str(cell)) for cell in row[1:])

    return len(rows) > 1 and all(has_counts(row) for _, row in rows)


def _as_table(origin: Origin, grid: Numbered) -> Table:
    width = len(grid[-1][1])
    lines, rows = zip(*grid[1 - width :], strict=True)
    columns = [from_texts(column) for column in zip(*rows, strict=True)]
    table = MemoryTable(origin, ["", *(row[0] for row in rows)], columns, np.array(lines))
    table.laid_out = grid
    return table
