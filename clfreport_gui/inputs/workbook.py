"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clfreport_gui.inputs import limits
from clfreport_gui.inputs.matrices import counted_pairs
from clfreport_gui.inputs.memory import table_from_rows
from clfreport_gui.inputs.role_guessing import assign_roles
from clfreport_gui.inputs.store import Store, damaged
from clfreport_gui.inputs.table import NoRows, Origin, Table
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr
from clfreport_gui.progress import advance
from clfreport_gui.request import ReadOptions, RoleChoices

_CERTAIN = 3


def read_workbook(store: Store, origin: Origin, options: ReadOptions) -> Table:
    data = store.whole()
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(store.name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        origin.sheets = tuple(sheet.name for sheet in sheets)
        if options.sheet is not None:
            return _read_sheet(book, _named_sheet(origin, options.sheet), origin, options)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return _best_sheet(book, visible or list(origin.sheets), origin, options)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, EOFError) as error:
        raise UserError(
            tr(
                "{file} cannot be read as a workbook ({cause}). It may be damaged, protected by a password "
                "or an archive; save the sheet again as .xlsx or CSV.",
                file=store.name,
                cause=error,
            )
        ) from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # how calamine reports some damage; it can't be imported
            raise
        raise damaged(store.name, error) from error


def _check_unpacked_size(name: str, data: bytes) -> None:
    """calamine holds a sheet as a full rectangle, and aborts the program if that doesn't fit in memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(name, sum(item.file_size for item in archive.infolist()), limits.MAX_DOCUMENT_BYTES)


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


def _read_sheet(book: CalamineWorkbook, name: str, origin: Origin, options: ReadOptions) -> Table:
    sheet = book.get_sheet_by_name(name)
    if sheet.start is None:
        raise NoRows(origin.name)
    rows = []
    for row in sheet.iter_rows():
        rows.append(row)
        if len(rows) % 10_000 == 0:
            advance(len(rows) / (sheet.total_height + 1))
    own = replace(origin, reading=replace(origin.reading, sheet=name), notices=[])
    return table_from_rows(own, rows, options)


def _best_sheet(book: CalamineWorkbook, names: list[str], origin: Origin, options: ReadOptions) -> Table:
    best: tuple[int, Table] | None = None
    for name in sorted(names, key=lambda name: bool(re.search("train|训练", name, re.IGNORECASE))):
        try:
            table = _read_sheet(book, name, origin, options)
        except UserError:
            if len(names) == 1:
                raise
            continue
        rating = _rating(table) if len(names) > 1 else _CERTAIN
        if best is None or rating > best[0]:
            best = rating, table
        if rating == _CERTAIN:
            break
    if best is None:
        raise NoRows(origin.name)
    table = best[1]
    if len(names) > 1:
        text = tr(
            "{file} has several sheets; “{sheet}” is the one read.",
            file=origin.name,
            sheet=table.origin.reading.sheet,
        )
        table.origin.notices.append(Notice("sheet", text, (Remedy(tr("Choose sheet…"), opens="reading"),)))
    return table


def _rating(table: Table) -> int:
    """How surely a sheet holds predictions."""
    try:
        if counted_pairs(table, RoleChoices()) is not None:
            return 2
        guessed = any(notice.kind == "guessed-roles" for notice in assign_roles([table], RoleChoices()).notices)
    except UserError:
        return 0
    return 1 if guessed else _CERTAIN
