"""A confusion matrix that is already counted, turned into (true, predicted, count) rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.cells import is_number, loose_key
from clfreport_gui.inputs.columns import from_numpy, from_texts, to_texts
from clfreport_gui.inputs.headers import hints, without_shared_affixes
from clfreport_gui.inputs.memory import MemoryTable
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, tr
from clfreport_gui.request import RoleChoices

NO_PREDICTION = "(no prediction)"
_MARGIN = re.compile(
    r"(?:row |column |col |grand )?(?:totals?|sum|all|__all__|support|recall|precision|f1|class\.error|error|rate"
    r"|(?:user|producer)'?s?'? ?(?:accuracy|acc\.?)?|accuracy|[合总]计|召回率|精确率|准确率)",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"total|sum|all|计", re.IGNORECASE)
_MOST_CLASSES = 5000


def counted_pairs(table: Table, choices: RoleChoices) -> Table | None:
    """None if the table is not a matrix."""
    width = len(table.names)
    chosen = {choices.true, *choices.pred, *choices.score} - {None, "true", "predicted"}
    if chosen or table.vectors or not 2 <= width <= _MOST_CLASSES or len(table.samples[0]) > width + 50:
        return None
    numeric = [all(_is_amount(cell) for cell in sample[1:]) for sample in table.samples]
    if sum(numeric) < 2 or len(table) > 2 * width + 5:
        return None
    if table.header is None and all(numeric) and len(table) == width and table.samples[0][0].strip():
        return _bare(table, choices)
    return _labelled(table, choices)


def _is_amount(cell: str) -> bool:
    return cell.strip() in ("", "-", ".") or is_number(cell.strip().replace(",", ""))


def _bare(table: Table, choices: RoleChoices) -> Table | None:
    amounts = table.numbers(tuple(range(len(table.names))))
    shares = np.allclose(amounts.sum(axis=1), 1, atol=0.02) and (amounts != amounts.round()).any()
    if not shares and not (amounts == amounts.round()).all():
        return None
    labels = [str(place) for place in range(len(amounts))]
    return _pairs(table, labels, labels, amounts, np.arange(len(amounts)), None, choices)


def _labelled(table: Table, choices: RoleChoices) -> Table | None:
    every_row = np.arange(len(table))
    header = list(table.header or [sample[0] for sample in table.samples])
    rows = every_row if table.header else every_row[1:]
    # A spreadsheet may name the axis in a column of its own, left of the labels.
    side = int(len(header) > 3 and sum(bool(cell.strip()) for cell in table.samples[0]) <= 1)
    first = [cell.strip() for cell in to_texts(table.take(every_row, [side])[0])]
    columns = [place for place in range(side + 1, len(header)) if header[place].strip()]
    rows = np.array([row for row in rows if first[row]], np.intp)
    if len(columns) < 2 or len(rows) < 2:
        return None
    amounts = table.numbers(tuple(columns))[rows]
    down, across = [first[row] for row in rows], [header[place].strip() for place in columns]
    keep_down, keep_across = _without_margins(down, across, amounts), _without_margins(across, down, amounts.T)
    down, across, rows = down[:keep_down], across[:keep_across], rows[:keep_down]
    amounts = amounts[:keep_down, :keep_across]
    labels = _shared_labels(down, across)
    if labels is None:
        return None
    for row, place in np.argwhere(np.isnan(amounts)).tolist():
        if not _is_amount(cell := table.cell(rows[row], columns[place])):
            raise UserError(
                tr(
                    "Line {line} of {file} has “{cell}” where the matrix needs a count.",
                    line=table.lines(rows[row : row + 1])[0],
                    file=table.name,
                    cell=cell,
                )
            )
    corner = " ".join([*header[: side + 1], *(cell for cell in table.samples[0] if side)])
    return _pairs(table, *labels, np.nan_to_num(amounts), rows, _truth_is_across(corner, down, across), choices)


def _without_margins(names: list[str], others: list[str], amounts: Array) -> int:
    """How many of these rows are classes, and not totals or rates after them."""
    count = len(names)
    while count > 2 and _MARGIN.fullmatch(name := names[count - 1]):
        adds_up = np.allclose(np.nansum(amounts[: count - 1], axis=0)[:2], amounts[count - 1, :2])
        if name in others and not (_TOTAL.search(name) and adds_up):
            break
        count -= 1
    return count


def _shared_labels(down: list[str], across: list[str]) -> tuple[list[str], list[str]] | None:
    """The classes on each axis, if the two axes name the same ones."""
    classes = [name for name in across if name != NO_PREDICTION]
    extra = [""] * (len(across) - len(classes))
    for rows in (down, without_shared_affixes(down)):
        for columns in (classes, without_shared_affixes(classes)):
            keys = set(map(loose_key, rows)), set(map(loose_key, columns))
            shared = len(keys[0] & keys[1])
            if len(keys[0]) == len(rows) and shared >= 2 and 2 * shared > max(map(len, keys)):
                return [_unguarded(name) for name in rows], [_unguarded(name) for name in columns] + extra
    return None


def _unguarded(name: str) -> str:
    """Without the apostrophe that our CSV export puts before what a spreadsheet would run."""
    return re.sub(r"^'(?=[-=+@])", "", name)


def _truth_is_across(corner: str, down: list[str], across: list[str]) -> bool | None:
    """None if nothing says which axis is which."""

    def leaning(text: str) -> int:
        found = hints(text)
        return -1 if found.prediction else int(found.truth >= 4)

    def common(names: list[str]) -> int:
        return min({leaning(name) for name in names if name != NO_PREDICTION}, key=abs)

    parts = [part for part in re.split(r"\s*[\\/|↓]\s*|\s+vs\.?\s+", corner.strip()) if part]
    parts = [parts[0][: len(parts[0]) // 2], parts[0][len(parts[0]) // 2 :]] if _names_both(parts) else parts
    evidence = common(across) - common(down)
    if parts:
        evidence += (leaning(parts[1]) if len(parts) > 1 else 0) - leaning(parts[0])
    return evidence > 0 if evidence else None


def _names_both(parts: list[str]) -> bool:
    return (
        len(parts) == 1
        and bool(hints(parts[0]).prediction)
        and any(hints(word).truth >= 4 for word in re.split(r"[\W_]+", parts[0]))
    )


def _pairs(
    table: Table,
    down: Sequence[str],
    across: Sequence[str],
    amounts: Array,
    source_rows: Array,
    truth_across: bool | None,
    choices: RoleChoices,
) -> Table:
    whole = bool((amounts == amounts.round()).all())
    sums = amounts.sum(axis=1), amounts.sum(axis=0), amounts.sum()
    if not whole and any(np.allclose(total, unit, rtol=0.015) for total in sums[:2] for unit in (1, 100)):
        raise UserError(
            tr(
                "{file} is a matrix of shares, which does not tell the sizes of the classes. "
                "Open the matrix of counts.",
                file=table.name,
            )
        )
    filled = amounts != 0
    # A class that the matrix lists stays in the report, even with nothing counted.
    for place, label in enumerate(down):
        if label in across and not filled[place].any():
            filled[place, across.index(label)] = True
    rows, columns = np.nonzero(filled)
    sides = [
        from_texts([down[row] for row in rows.tolist()]),
        from_texts([across[place] for place in columns.tolist()]),
    ]
    notices = []
    if truth_across is None and not choices.swap:
        text = tr(
            "{file} is read as a confusion matrix with the true classes in its rows "
            "and the predictions in its columns.",
            file=table.name,
        )
        notices.append(Notice("matrix", text, (Remedy(tr("Swap"), {"swap": True}),)))
    return MemoryTable(
        replace(table.origin, notices=notices),
        ["true", "predicted", "count" if whole else "sample_weight"],
        [*(sides[::-1] if truth_across else sides), from_numpy(amounts[filled])],
        table.lines(source_rows)[rows],
    )
