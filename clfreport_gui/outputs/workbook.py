"""An Excel workbook, with labels typed as text and values as numbers."""

import io
import re
from collections.abc import Sequence

import xlsxwriter

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.messages import UserError, tr
from clfreport_gui.outputs.sheet import Coefficient, Count, Sheet, Undefined
from clfreport_gui.outputs.text import display_width
from clfreport_gui.progress import advance

_MOST_ROWS = 1_048_000


def workbook(sheets: Sequence[Sheet], numbers: Numbers) -> bytes:
    file = io.BytesIO()
    patterns = {"p": "0.0000", "threshold": "General"}
    for own, suffix in ((numbers, ""), (numbers.plain, " of coefficients")):
        shape = f"{0:.{own.decimals}f}" + ("%" if own.percent else "")
        patterns |= {f"ratio{suffix}": shape, f"difference{suffix}": f"+{shape};-{shape};{shape}"}
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        patterns |= {"text": "@", "amount": "General"}
        formats = {
            (kind, bold): book.add_format({"num_format": pattern, "bold": bold})
            for kind, pattern in patterns.items()
            for bold in (False, True)
        }
        heads = {side: book.add_format({"bold": True, "bottom": 1, "align": side}) for side in ("left", "right")}
        for sheet, name in zip(map(Sheet.flat, sheets), _tab_names(sheets), strict=True):
            if len(sheet.rows) > _MOST_ROWS:
                raise UserError(tr("This table has more rows than a workbook can hold. Export it as CSV."))
            tab = book.add_worksheet(name)
            tab.freeze_panes(1, 1)
            for column, heading in enumerate(sheet.headings):
                advance(column / len(sheet.headings))
                tab.write_string(0, column, heading.title, heads["left" if heading.kind == "text" else "right"])
                width = max(8, display_width(heading.title))
                for place, row in enumerate(sheet.rows):
                    is_bold = place >= len(sheet.rows) - sheet.summary_rows or (place, column) in sheet.bold
                    cell = tr("undefined") if isinstance(row[column], Undefined) else row[column]
                    kind = f"{heading.kind} of coefficients" if isinstance(cell, Coefficient) else heading.kind
                    style = formats["amount" if isinstance(cell, Count) else kind, is_bold]
                    if isinstance(cell, str):
                        tab.write_string(place + 1, column, cell, style)
                        width = max(width, display_width(cell))
                    elif isinstance(cell, float | int) and abs(cell) < float("inf"):
                        tab.write_number(place + 1, column, cell, style)
                tab.set_column(column, column, min(width, 100) + 2)
            for place, note in enumerate(sheet.notes, len(sheet.rows) + 2):
                tab.write_string(place, 0, note)
    return file.getvalue()


def _tab_names(sheets: Sequence[Sheet]) -> list[str]:
    names: list[str] = []
    for place, sheet in enumerate(sheets, 1):
        name = re.sub(r"[\[\]:*?/\\'\s\x00-\x1f]+", " ", re.split("[,，]", sheet.title)[0])[:31].strip()
        names.append(name if name.lower() not in map(str.lower, names) else f"{name[:26]} {place}")
    return names
