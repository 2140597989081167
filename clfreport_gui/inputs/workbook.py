"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from functools import partial, reduce

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clfreport_gui.inputs import limits
from clfreport_gui.inputs.memory import table_from_rows
from clfreport_gui.inputs.sheets import choose_sheet
from clfreport_gui.inputs.store import Store, damaged
from clfreport_gui.inputs.table import NoRows, Origin, Table
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance
from clfreport_gui.request import ReadOptions


def read_workbook(store: Store, origin: Origin, options: ReadOptions) -> Table:
    data = store.whole()
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(store.name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        origin.sheets = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        read = partial(_read_sheet, book, origin, options)
        return choose_sheet(origin, options.sheet, visible or origin.sheets, read)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, EOFError, RuntimeError, zlib.error) as error:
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
        for sheet in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", sheet):
                continue
            with archive.open(sheet) as file:
                start = file.read(4096)
                stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', start)
                if stated and _cells_up_to(*stated.groups()) <= limits.MAX_SHEET_CELLS:
                    continue
                # Formatting alone can stretch the stated size, so the cells with values decide.
                filled = re.findall(rb'<c r="([A-Z]{2,3})(\d+)"[^>/]*>', text := start + file.read())
            last_row = re.match(rb'<c r="[A-Z]+(\d+)"', text[text.rfind(b'<c r="', 0, max(text.rfind(b"</c>"), 0)) :])
            if filled and last_row:
                column, row = max(filled, key=lambda cell: (len(cell[0]), cell[0]))
                if _cells_up_to(column, last_row[1]) > limits.MAX_SHEET_CELLS:
                    raise UserError(
                        tr(
                            "A sheet of {file} spans more than {limit} cells. Delete stray ones such as {cell}, "
                            "or save the labels as CSV.",
                            file=name,
                            limit=f"{limits.MAX_SHEET_CELLS:,}",
                            cell=(column + row).decode(),
                        )
                    )


def _cells_up_to(column: bytes, row: bytes) -> int:
    return int(row) * reduce(lambda width, letter: 26 * width + letter - ord("A") + 1, column, 0)


def _read_sheet(book: CalamineWorkbook, origin: Origin, options: ReadOptions, name: str) -> Table:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        raise NoRows(origin.name)
    rows = []
    for row in sheet.iter_rows():
        rows.append(row)
        if len(rows) % 10_000 == 0:
            advance(len(rows) / (sheet.total_height + 1))
    return table_from_rows(origin.of_sheet(name), rows, options)
