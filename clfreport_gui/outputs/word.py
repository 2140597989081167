"""A Word document: captioned three-line tables, figures, and the line on methods."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.messages import UserError, language, paragraph, tr
from clfreport_gui.outputs.sheet import Picture, Sheet
from clfreport_gui.outputs.text import display_width, printable
from clfreport_gui.progress import advance

_MOST_COLUMNS, _MOST_ROWS = 63, 5000  # the first is Word's own limit
_TEXT_INCHES = 6.5
_THICK, _THIN = 12, 6  # eighths of a point


def document(sections: Sequence[Sheet | Picture], methods: str, notices: Sequence[str], numbers: Numbers) -> bytes:
    paper, tables, figures = _blank(), 0, 0
    for section in sections:
        if isinstance(section, Sheet):
            tables += 1
            caption = paper.add_paragraph(
                printable(tr("Table {number}. {title}", number=tables, title=section.title)), "Caption"
            )
            caption.paragraph_format.keep_with_next = True
            _add_table(paper, section, numbers)
            _add_note(paper, paragraph(section.notes))
        else:
            figures += 1
            holder = paper.add_paragraph()
            holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
            holder.add_run().add_picture(io.BytesIO(section.png), Inches(min(section.inches, _TEXT_INCHES)))
            paper.add_paragraph(
                printable(tr("Figure {number}. {title}", number=figures, title=section.title)), "Caption"
            )
    closing = paper.add_paragraph()
    closing.add_run(tr("Methods:") + " ").bold = True
    closing.add_run(printable(paragraph([methods, *notices])))
    file = io.BytesIO()
    paper.save(file)
    return file.getvalue()


def _blank() -> Any:
    paper: Any = docx.Document()
    paper.core_properties.author = paper.core_properties.comments = ""
    page = paper.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    for name in ("Normal", "Caption"):
        font = paper.styles[name].font
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(10.5), RGBColor(0, 0, 0)
        paper.styles[name].element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    caption = paper.styles["Caption"].paragraph_format
    caption.alignment, caption.space_before, caption.space_after = WD_ALIGN_PARAGRAPH.CENTER, Pt(8), Pt(4)
    cells = paper.styles.add_style("Table Text", 1)
    cells.base_style = paper.styles["Normal"]
    cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(1.5)
    cells.paragraph_format.line_spacing = 1
    if language() != "en":
        paper.styles["Normal"].element.rPr.append(_element("w:lang", eastAsia="zh-CN"))
    return paper


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _add_table(paper: Any, sheet: Sheet, numbers: Numbers) -> None:
    if len(sheet.headings) > _MOST_COLUMNS or len(sheet.rows) > _MOST_ROWS:
        raise UserError(tr("The table “{title}” is too large for Word. Export it as a workbook.", title=sheet.title))
    rows = [[heading.title for heading in sheet.headings], *sheet.texts(numbers)]
    # Titles may wrap, but numbers should not.
    lengths = [
        min(max(display_width(column[0]) * 0.6, *map(display_width, [*column[1:], *column[0].split()])), 34) + 3
        for column in zip(*rows, strict=True)
    ]
    size = max(min(10.0, 72 * _TEXT_INCHES / (0.5 * sum(lengths))), 6.5)
    inches = min(_TEXT_INCHES, max(0.085 * sum(lengths), 4.5))
    table, style = paper.add_table(0, len(lengths)), paper.styles["Table Text"].style_id
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, length in zip(table.columns, lengths, strict=True):
        column.width = Inches(inches * length / sum(lengths))
    for place, texts in enumerate(rows):
        advance(place / len(rows))
        row, rules = (
            table.add_row(),
            {"top": _THICK, "bottom": _THIN} if not place else {"bottom": _THICK} if place == len(rows) - 1 else {},
        )
        if not place:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by its id, since looking it up for each cell is slow
            paragraph.alignment = (
                WD_ALIGN_PARAGRAPH.LEFT if sheet.headings[column].kind == "text" else WD_ALIGN_PARAGRAPH.RIGHT
            )
            paragraph.paragraph_format.keep_with_next = len(rows) < 30
            run = paragraph.add_run(printable(text))
            run.font.size, run.bold = Pt(round(2 * size) / 2), (place - 1, column) in sheet.bold or None
            if rules:
                borders = _element("w:tcBorders")
                borders.extend(
                    _element(f"w:{side}", val="single", sz=width, color="000000") for side, width in rules.items()
                )
                cell._tc.get_or_add_tcPr().append(borders)


def _add_note(paper: Any, text: str) -> None:
    paragraph = paper.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(3)
    paragraph.add_run(printable(text)).font.size = Pt(9)
