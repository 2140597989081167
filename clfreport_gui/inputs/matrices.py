"""Finds a confusion matrix that is already counted, and turns it into (true, predicted, count) rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.cells import is_number, loose_key
from clfreport_gui.inputs.columns import GROUPED, as_numbers, from_numpy, from_texts
from clfreport_gui.inputs.headers import class_namings, hints
from clfreport_gui.inputs.layout import Numbered, Row, role_cells
from clfreport_gui.inputs.memory import MemoryTable
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, listing, tr
from clfreport_gui.request import RoleChoices

NO_PREDICTION = "(no prediction)"
_MARGIN = re.compile(
    r"(?:row |column |col |grand |class[ .])?(?:totals?|sum|_*all_*|support|recall|precision|f1|error|rate"
    r"|kappa|(?:user|producer|u|p)'?s?'?[ _]?(?:accuracy|acc\.?)|accuracy|.?[合总小]计|总[数和]|.*(?:精度|率|误差))"
    r"(?: ?[(（/]?%[)）]?)?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"total|sum|all|计|总", re.IGNORECASE)
_ROWS_ARE = re.compile(r"(?:\brows?\b|行)\W*(?:are |[是为])?([a-z]+|\w\w)", re.IGNORECASE)
_MOST_MARGINS = 6
_MOST_CLASSES = 5000
_MOST_TITLES = 12


@dataclass(frozen=True)
class _Found:
    down: Sequence[str]
    across: Sequence[str]
    amounts: Array
    lines: Sequence[int]
    truth_across: bool | None = None  # None if nothing says which axis is which


def counted_pairs(table: Table, choices: RoleChoices) -> Table | None:
    """None if the table is not a matrix."""
    width, height = len(table.names), len(table.samples[0])
    chosen = {choices.true, *choices.pred, *choices.score} - {None, "true", "predicted"}
    if chosen or table.vectors or width > _MOST_CLASSES or height > width + 50 or not _has_digits(table):
        return None
    for grid in table.grids(most_rows=2 * width + 50):
        rows = _tidied(grid)
        if found := _labelled(table.name, rows) or _bare(rows, table.origin.reading.delimiter):
            _check_is_alone(table.name, found, rows)
            return _as_table(table, found, choices)
    return None


def _tidied(grid: Numbered) -> Numbered:
    """Without blank rows, quotes around names, or a separator at the end of every line."""
    rows = [(line, [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in cells]) for line, cells in grid]
    rows = [(line, row) for line, row in rows if any(row)]
    return rows if any(row[-1] for _, row in rows) else [(line, row[:-1]) for line, row in rows]


def _check_is_alone(file: str, found: _Found, rows: Numbered) -> None:
    """The same matrix as shares may stand above or below it, but other counts would be lost unnoticed."""
    sums = [np.maximum(found.amounts.sum(axis=axis, keepdims=True), 1) for axis in (0, 1, None)]
    own = [found.amounts, *(100 * found.amounts / total for total in sums)]
    for part in ([row for row in rows if row[0] < found.lines[0]], [row for row in rows if row[0] > found.lines[-1]]):
        other = None
        with suppress(UserError):
            other = _labelled(file, part)
        if other is None or (other.amounts % 1).any():
            continue
        if not any(same.shape == other.amounts.shape and np.allclose(same, other.amounts, atol=0.51) for same in own):
            text = tr(
                "{file} holds several confusion matrices (lines {lines}). Copy the one that you want, and paste it.",
                file=file,
                lines=listing(sorted([found.lines[0], other.lines[0]])),
            )
            raise UserError(text)


def _has_digits(table: Table) -> bool:
    cells = [cell for sample in table.samples[:8] for cell in sample[:50] if cell.strip()]
    return 4 * sum(any(map(str.isdigit, cell)) for cell in cells) >= len(cells)


def _is_amount(cell: str) -> bool:
    return cell in ("", "-", ".") or is_number(cell) or re.match(GROUPED[False], cell) is not None


def _amounts(rows: Sequence[Row]) -> Array:
    cells = [cell for row in rows for cell in row]
    dotted = [cell for cell in cells if "." in cell and not cell.endswith("%")]
    if dotted and all(re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", cell) for cell in dotted) and len(dotted) < len(cells):
        raise UserError(
            tr("Is “{cell}” in the matrix a count of thousands? Write it without the point.", cell=dotted[0])
        )
    thousands = all(re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cell) for cell in cells if "," in cell)
    return as_numbers(from_texts(cells), decimal_comma=not thousands).reshape(len(rows), -1)


def _bare(rows: Numbered, delimiter: str | None) -> _Found | None:
    """A square of counts, perhaps under titles or the names of its classes."""
    numeric = [place for place, (_, row) in enumerate(rows) if len(row) > 1 and all(row) and all(map(_is_amount, row))]
    if not numeric or numeric != list(range(numeric[0], numeric[-1] + 1)):
        return None
    size = len(rows[numeric[0]][1])
    names = [str(place) for place in range(size)]
    above = rows[numeric[0] - 1][1] if numeric[0] else []
    if len(above) == size and role_cells(above) and {_leaning(name) for name in above} != {-1}:
        return None
    if len(numeric) == size + 1 and list(rows[numeric[0]][1]) == names:
        numeric = numeric[1:]
    elif len(above) == size and all(above) and delimiter != " " and not above[0].startswith("#"):
        names = class_namings(list(above))[1]
    body = [rows[place] for place in numeric]
    if len(body) != size or any(len(row) != size for _, row in body) or len(set(names)) < size or "" in names:
        return None
    amounts = _amounts([row for _, row in body])
    whole = (amounts == amounts.round()).all()
    # A few rows of small numbers are more likely labels, and fractions are scores unless every row adds up to 1.
    if not (amounts.max() > size if whole else np.allclose(amounts.sum(axis=1), 1, atol=0.02)) or amounts.min() < 0:
        return None
    if size > 2 and amounts[-1, -1] > 10 and _is_margin(amounts, size - 1, on_both_axes=True):
        names, amounts = names[:-1], amounts[:-1, :-1]
    return _Found(names, names, amounts, [line for line, _ in body])


def _labelled(file: str, rows: Numbered) -> _Found | None:
    """The same classes down one column and across a row, whatever stands around them."""
    for top in range(min(len(rows) - 2, _MOST_TITLES)):
        named_below = sum(map(bool, rows[top + 1][1])) == 1 and not _is_amount(rows[top + 1][1][-1] or "x")
        body = rows[top + 1 + named_below :]
        width = len(body[0][1])
        header = [""] * (width - len(rows[top][1])) + list(rows[top][1])  # printed tables have no corner
        body = list(takewhile(partial(_continues, header, width), body))
        for side in range(min(width - 2, 3) if len(header) == width else 0):
            if is_number(header[side]):  # a row of counts, not of names
                break
            if found := _between(file, header, body, side):
                left = [cell for _, row in body for cell in row[:side] if cell]
                below = [cell for cell in rows[top + 1][1] if cell] * named_below
                above = [cell for _, row in rows[max(top - 1, 0) : top] for cell in row if cell]
                corner = " ".join(header[: side + 1]).strip()
                return replace(found, truth_across=_truth_is_across(found, corner, above, left + below, named_below))
    return None


def _continues(header: Row, width: int, numbered: tuple[int, Row]) -> bool:
    """False at the title or the header of whatever comes next."""
    filled = [cell for cell in numbered[1] if cell]
    is_title = len(filled) == 1 and not is_number(filled[0]) and not any(name and name in filled[0] for name in header)
    return len(numbered[1]) == width and numbered[1] != header and not is_title


def _between(file: str, header: Row, body: Numbered, side: int) -> _Found | None:
    body = [(line, row) for line, row in body if row[side]]
    columns = [p for p in range(side + 1, len(header)) if header[p] and any(_is_amount(row[p]) for _, row in body)]
    down, across = [row[side] for _, row in body], [header[place] for place in columns]
    inner = ([name for name in names if not _MARGIN.fullmatch(name)] for names in (down, across))
    tries = [(down, across), tuple(inner), *((down[:-cut], across[:-cut]) for cut in (1, 2))]
    if len(down) < 2 or len(across) < 2 or not any(_shared_labels(*pair) for pair in tries):
        return None
    if all(hints(name).score and name not in down for name in across):  # a few samples, each of another class
        return None
    if {"\\", "..."} & {*across, *down}:
        raise UserError(tr("The matrix in {file} was printed in pieces, or cut short. Save it as CSV.", file=file))
    amounts = _amounts([[row[place] for place in columns] for _, row in body])
    height, width = _without_margins(down, across, amounts), _without_margins(across, down, amounts.T)
    amounts = amounts[:height, :width]
    if _has_stale_totals(down[height - 1], across[width - 1], amounts):
        raise UserError(
            tr(
                "The totals on line {line} of {file} are not the sums of the matrix. Correct them, or remove them.",
                line=body[height - 1][0],
                file=file,
            )
        )
    labels = _shared_labels(down[:height], across[:width])
    strays = [(r, c) for r, c in np.argwhere(np.isnan(amounts)).tolist() if not _is_amount(body[r][1][columns[c]])]
    if labels is None or 4 * len(strays) > amounts.size:
        return None
    for row, place in strays:
        text = tr(
            "Line {line} of {file} has “{cell}” where the matrix needs a count.",
            line=body[row][0],
            file=file,
            cell=body[row][1][columns[place]],
        )
        raise UserError(text)
    axes = _common_leaning(across[:width], labels[1]) - _common_leaning(down[:height], labels[0])
    return _Found(*labels, np.nan_to_num(amounts), [line for line, _ in body], axes > 0 if axes else None)


def _without_margins(names: list[str], others: list[str], amounts: Array) -> int:
    """How many of these rows are classes, and not totals or rates after them."""
    start = len(names)
    while start > 2 and _MARGIN.fullmatch(names[start - 1]):
        start -= 1
    for place in range(max(2, len(names) - _MOST_MARGINS), start):
        if _is_margin(amounts, place, on_both_axes=names[place] in others):
            return place
    for place, name in enumerate(names[start:], start):
        adds_up = np.allclose(np.nansum(amounts[:place], axis=0)[:2], amounts[place, :2])
        if name not in others or (_TOTAL.search(name) and adds_up):
            return place
    return len(names)


def _has_stale_totals(last_row: str, last_column: str, amounts: Array) -> bool:
    """Whether the last row and column have the name and the size of totals, though they don't add up."""
    if min(amounts.shape) < 3 or not all(_MARGIN.fullmatch(n) and _TOTAL.search(n) for n in (last_row, last_column)):
        return False
    inner = np.nan_to_num(amounts[:-1, :-1])
    return bool(2 * amounts[-1, :-1].sum() > inner.sum() < 2 * amounts[:-1, -1].sum() and amounts[-1, -1] > inner.max())


def _is_margin(amounts: Array, place: int, *, on_both_axes: bool) -> bool:
    """Whether a row, whatever it is called, holds the sums of the classes above it, or their hit rates."""
    if amounts.shape[1] < place + on_both_axes:
        return False
    classes, row = np.nan_to_num(amounts[:place, :place]), amounts[place, :place]
    sums = classes.sum(axis=0)
    if on_both_axes:
        return bool(sums.all() and np.allclose(row, sums) and np.allclose(amounts[:place, place], classes.sum(axis=1)))
    rates = np.diagonal(classes) / np.maximum(sums, 1)
    hit_rates = np.allclose(row, 100 * rates, atol=0.51) or (np.allclose(row, rates, atol=0.006) and (row % 1).any())
    return bool(row.any() and (hit_rates or (np.allclose(row, sums) and sums.sum() > 10)))


def _shared_labels(down: list[str], across: list[str]) -> tuple[list[str], list[str]] | None:
    """The classes on each axis, if the two axes name the same ones."""
    classes = [name for name in across if name != NO_PREDICTION]
    extra = [""] * (len(across) - len(classes))
    for rows in class_namings(down):
        for columns in class_namings(classes):
            keys = set(map(loose_key, rows)), set(map(loose_key, columns))
            shared = len(keys[0] & keys[1])
            unique = len(set(rows)) == len(rows) and len(set(columns)) == len(columns)
            if unique and shared >= max(2, 0.8 * min(map(len, keys))) and 2 * shared > max(map(len, keys)):
                return [_unguarded(name) for name in rows], [_unguarded(name) for name in columns] + extra
    return None


def _unguarded(name: str) -> str:
    """Without the apostrophe that our CSV export puts before what a spreadsheet would run."""
    return re.sub(r"^'(?=[-=+@])", "", name)


def _leaning(text: str, least: float = 4) -> int:
    """1 for words that name the truth, -1 for the prediction."""
    found = hints(text)
    return -1 if found.prediction else int(found.truth >= least)


def _common_leaning(headers: Sequence[str], labels: Sequence[str]) -> int:
    return _leaning(headers[0].replace(labels[0].lstrip("'"), " ", 1)) if headers[0] != labels[0] else 0


def _truth_is_across(found: _Found, corner: str, above: Row, beside: Row, corner_is_across: bool) -> bool | None:
    """A corner names the rows, or rows and then columns. Above an index's name, as pandas prints, the columns."""
    if found.truth_across is not None:
        return found.truth_across
    if (caption := _ROWS_ARE.search(" ".join(above))) and (leaning := _leaning(caption[1])):
        return leaning < 0
    parts = re.split(r"[\W_]+|(?<=[\u4e00-\u9fff]{2})", corner)
    # "label" names the truth only as the first of two words, as in Spark's label_prediction.
    words = [x for place, word in enumerate(parts) if (x := _leaning(word, 2 if (place, len(parts)) == (0, 2) else 4))]
    words = list(dict.fromkeys(words))
    if len(words) == 2:
        return words[1] > 0
    evidence = sum(words) * (1 if corner_is_across else -1) - sum(map(_leaning, beside))
    evidence += sum(_leaning(cell) for cell in above if cell.count(" ") < 2 and len(above) == 1)
    return evidence > 0 if evidence else None


def _as_table(table: Table, found: _Found, choices: RoleChoices) -> Table:
    down, across, amounts = found.down, list(found.across), found.amounts
    whole = bool((amounts == amounts.round()).all())
    if not whole and any(np.allclose(amounts.sum(axis=axis), unit, rtol=0.015) for axis in (0, 1) for unit in (1, 100)):
        raise UserError(
            tr(
                "{file} is a matrix of shares, which does not tell the sizes of the classes. "
                "Open the matrix of counts.",
                file=table.name,
            )
        )
    filled = amounts != 0
    # A class that the matrix lists stays in the report, even with nothing counted.
    for place in np.flatnonzero(~filled.any(axis=1)).tolist():
        if down[place] in across:
            filled[place, across.index(down[place])] = True
    rows, columns = np.nonzero(filled)
    sides = [from_texts(names).take(from_numpy(places)) for names, places in ((down, rows), (across, columns))]
    notices = [notice for notice in table.notices() if notice.kind == "sheet"]
    if found.truth_across is None and not choices.swap:
        text = tr(
            "{file} is read as a confusion matrix with the true classes in its rows "
            "and the predictions in its columns.",
            file=table.name,
        )
        notices.append(Notice("matrix", text, (Remedy(tr("Swap"), {"swap": True}),)))
    return MemoryTable(
        replace(table.origin, notices=[lambda: notices]),
        ["true", "predicted", "count" if whole else "sample_weight"],
        [*(sides[::-1] if found.truth_across else sides), from_numpy(amounts[filled])],
        np.array(found.lines)[rows],
    )
