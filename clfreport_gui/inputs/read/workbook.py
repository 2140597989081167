"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.cells import UNCOMPUTED
from clfreport_gui.inputs.read.grid import Grid, MemoryGrid
from clfreport_gui.inputs.read.store import Store, damaged
from clfreport_gui.inputs.read.table import Origin, left_out
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance

_FREE_CELLS = 3_000_000  # a sheet may span so many, however few of them are filled
_NO_RESULT = re.compile(rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>/]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


@dataclass
class _Survey:
    """What calamine doesn't tell, or only by parsing a sheet twice."""

    may_merge: bool
    may_have_errors: bool = True
    uncomputed: dict[int, list[tuple[int, int]]] = field(default_factory=dict)  # rows and columns, by sheet from 1
    trimmed: dict[str, bytes] = field(default_factory=dict)  # the parts that a stray cell was cut from
    stray_rows: dict[int, list[int]] = field(default_factory=dict)  # by sheet from 1


def read_workbook(store: Store, origin: Origin) -> list[Grid]:
    """The visible sheets or, if a sheet is asked for, all."""
    data = store.whole()
    try:
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            from clfreport_gui.inputs.read.old_workbooks import check_records

            check_records(data)
        survey = _survey(store.name, data) if data.startswith(b"PK") else _Survey(may_merge=True)
        book = CalamineWorkbook.from_filelike(_repacked(data, survey.trimmed))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        origin = replace(origin, sheets=tuple(sheet.name for sheet in sheets))
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return [
            MemoryGrid(
                replace(
                    origin.with_reading(sheet=name),
                    notices=[*origin.notices, partial(left_out, origin.name, survey.stray_rows.get(number, []))],
                ),
                _cells(book.get_sheet_by_name(name, load_merged_cells=survey.may_merge), number, survey),
            )
            for number, name in enumerate(origin.sheets, 1)
            if name in visible or origin.reading.sheet or not visible
        ]
    except (
        CalamineError,
        zipfile.BadZipFile,
        NotImplementedError,
        EOFError,
        RuntimeError,
        ValueError,
        zlib.error,
    ) as error:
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


def _survey(name: str, data: bytes) -> _Survey:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(name, sum(item.file_size for item in archive.infolist()), limits.MAX_DOCUMENT_BYTES)
        is_xlsx = "xl/workbook.xml" in archive.namelist()
        survey = _Survey(may_merge="xl/workbook.bin" in archive.namelist(), may_have_errors=not is_xlsx)
        for path in archive.namelist():
            if path == "content.xml":
                _check_repeats(name, archive.read(path))
            if sheet := re.fullmatch(r"xl/worksheets/[^/\d]*(\d*)[^/]*\.xml", path):
                text = archive.read(path)
                if error := _too_wide_a_span(name, text):
                    text, row = _without_last_cell(text)
                    if not row or _too_wide_a_span(name, text):
                        raise error
                    survey.trimmed[path], survey.stray_rows[int(sheet[1] or 0)] = text, [row]
                survey.may_merge |= b"mergeCell" in text
                survey.may_have_errors |= b't="e"' in text
                found = _NO_RESULT.findall(text) if b"</f>" in text else []
                survey.uncomputed[int(sheet[1] or 0)] = [(int(row) - 1, _place(letters) - 1) for letters, row in found]
    return survey


def _check_repeats(name: str, text: bytes) -> None:
    """OpenDocument can repeat a row or a cell any number of times. Blank ones at the end cost nothing."""
    for sheet in text.split(b"<table:table "):
        filled = sheet[: sheet.rfind(b"value-type") + 1]
        rows = filled.count(b"<table:table-row") + sum(map(int, re.findall(rb'rows-repeated="(\d{1,12})"', filled)))
        inner = rb'columns-repeated="(\d{1,12})"(?:[^>]*[^/>])?(?:>|/><table:table-cell [^>]*value-type)'
        cells = rows * max(map(int, re.findall(inner, sheet)), default=1)
        if cells > min(max(_FREE_CELLS, len(text)), limits.MAX_SHEET_CELLS):
            raise _too_large(name, cells, f"{rows:,}:{rows:,}")


def _too_large(name: str, cells: int, stray: str) -> UserError:
    text = tr(
        "A sheet of {file} spans {cells} cells, too many to open. Delete stray ones such as {cell}, "
        "or save the labels as CSV.",
        file=name,
        cells=f"{cells:,}",
        cell=stray,
    )
    return UserError(text)


def _place(letters: bytes) -> int:
    return reduce(lambda place, letter: 26 * place + letter - ord("A") + 1, letters, 0)


def _too_wide_a_span(name: str, text: bytes) -> UserError | None:
    """calamine holds a sheet as a full rectangle, and aborts the program if that doesn't fit in memory."""
    most = min(max(_FREE_CELLS, len(text)), limits.MAX_SHEET_CELLS)
    stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', text[:4096])
    is_honest = stated and not re.search(rb'<c r="[A-Z]{%d}' % (len(stated[1]) + 1), text)
    if stated and is_honest and _place(stated[1]) * int(stated[2]) <= most:
        return None
    # Formatting alone can stretch the stated size, so the cells with values decide.
    last = re.match(rb'<c r="([A-Z]+)(\d+)"', text[text.rfind(b'<c r="', 0, max(text.rfind(b"</c>"), 0)) :])
    filled = re.findall(rb'<c r="([A-Z]{2,3})(\d+)"[^>/]*>', text)
    if last:
        widest = max([(last[1], last[2]), *filled], key=lambda cell: _place(cell[0]))
        if _place(widest[0]) * int(last[2]) > most:
            return _too_large(name, _place(widest[0]) * int(last[2]), b"".join(widest).decode())
    return None


def _without_last_cell(text: bytes) -> tuple[bytes, int]:
    """The sheet and the row that it has lost, or 0 if its last cell is not alone in its row."""
    end = text.rfind(b"</c>")
    start, stop = text.rfind(b"<row ", 0, end), text.find(b"</row>", end)
    row = re.match(rb'<row r="(\d+)"', text[start:stop])
    if not row or text.count(b"</c>", start, stop) > 1:
        return text, 0
    return text[:start] + text[stop + len(b"</row>") :], int(row[1])


def _repacked(data: bytes, parts: dict[str, bytes]) -> io.BytesIO:
    if not parts:
        return io.BytesIO(data)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for path in dict.fromkeys(old.namelist()):
            new.writestr(path, parts.get(path) or old.read(path))
    packed.seek(0)
    return packed


def _cells(sheet: CalamineSheet, number: int, survey: _Survey) -> list[list[Any]]:
    if sheet.start is None:
        return []
    rows: list[list[Any]] = []
    for row in sheet.iter_rows(preserve_errors=True):
        rows.append([c.value if isinstance(c, CellError) else c for c in row] if survey.may_have_errors else row)
        if len(rows) % 10_000 == 0:
            advance(len(rows) / (sheet.total_height + 1))
    left = sheet.start[1]  # rows start at the sheet's first, but cells at the first filled column

    def has(row: int, column: int) -> bool:
        return row < len(rows) and 0 <= column - left < len(rows[row])

    for place, column in survey.uncomputed.get(number, []):
        if has(place, column) and rows[place][column - left] == "":
            rows[place][column - left] = UNCOMPUTED
    # A label that is merged down stands for each of its rows.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if survey.may_merge else []:
        for place in range(top + 1, min(bottom + 1, len(rows))):
            if has(place, column) and any(cell != "" for cell in rows[place]):
                rows[place][column - left] = rows[top][column - left]
    return rows
