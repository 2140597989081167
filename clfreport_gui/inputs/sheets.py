"""Files that hold several tables: the sheets of a workbook, or the parts of a JSON document."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from clfreport_gui.inputs.matrices import counted_pairs
from clfreport_gui.inputs.role_guessing import assign_roles
from clfreport_gui.inputs.table import NoRows, Origin, Table
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr
from clfreport_gui.request import RoleChoices

_CERTAIN = 3


def choose_sheet(origin: Origin, wanted: str | None, offered: Sequence[str], read: Callable[[str], Table]) -> Table:
    """The sheet `wanted`, or else the one of those `offered` that holds predictions."""
    if wanted is not None:
        return read(_named_sheet(origin, wanted))
    if len(offered) == 1:
        return read(offered[0])
    best: tuple[int, Table] | None = None
    for name in sorted(offered, key=_turn):
        try:
            table = read(name)
        except UserError:
            continue
        rating = _rating(table)
        if best is None or rating > best[0]:
            best = rating, table
        if rating == _CERTAIN:
            break
    if best is None:
        raise NoRows(origin.name)
    table = best[1]
    table.origin.notices.append(partial(_chosen_among_several, origin.name, table.origin.reading.sheet))
    return table


def _chosen_among_several(file: str, sheet: str | None) -> list[Notice]:
    text = tr("{file} holds several tables; “{sheet}” is the one read.", file=file, sheet=sheet)
    return [Notice("sheet", text, (Remedy(tr("Choose sheet…"), opens="reading"),))]


def _turn(name: str) -> int:
    """Test rows come first, and training rows last."""
    return 1 if re.search("train|训练", name, re.IGNORECASE) else -bool(re.match("test|测试", name, re.IGNORECASE))


def _named_sheet(origin: Origin, wanted: str) -> str:
    if wanted in origin.sheets:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted) <= len(origin.sheets):
        return origin.sheets[int(wanted) - 1]
    raise UserError(
        tr(
            "{file} has no sheet “{sheet}”. Choose one of {sheets}.",
            file=origin.name,
            sheet=wanted,
            sheets=quoted(origin.sheets, 20),
        )
    )


def _rating(table: Table) -> int:
    """How surely a sheet holds predictions."""
    try:
        if counted_pairs(table, RoleChoices()) is not None:
            return 2
        guessed = any(notice.kind == "guessed-roles" for notice in assign_roles([table], RoleChoices()).notices)
    except UserError:
        return 0
    return 1 if guessed else _CERTAIN
