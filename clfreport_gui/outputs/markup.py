"""Tables as Markdown, LaTeX and HTML. In each, the user's text stays text."""

import base64
import re
from collections.abc import Collection, Sequence
from html import escape

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.messages import paragraph, tr
from clfreport_gui.outputs.sheet import Example, Picture, Sheet
from clfreport_gui.outputs.text import display_width, printable

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ or \midrule, a bracket or a star would be taken for an argument
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    **{sign: rf"$\{name}$" for sign, name in zip("Δ±×≤≥≠", ("Delta", "pm", "times", "leq", "geq", "neq"), strict=True)},
    **{character: "\\" + character for character in "&%$#_{}"},
}
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; margin-bottom: .3rem } h2 { font-size: 1.1rem; margin: 2rem 0 .6rem }
.methods, .note { color: #566070 } .notice { background: #fff6e0; padding: .4rem .8rem; border-radius: 4px }
.scroll { overflow-x: auto } img { max-width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .8rem; white-space: nowrap }
tbody + tbody { border-top: 1px solid #d7dce3 }
.examples { display: flex; flex-wrap: wrap; gap: 1rem } figure { margin: 0; flex: 1 1 10rem; min-width: 10rem }
figure:not(:has(img)) { flex-basis: 24rem } figure p { margin: .1rem 0; color: #566070; overflow-wrap: anywhere }
"""


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_|\[\]$~])", r"\\\1", escape(printable(text), quote=False))


def markdown(sheet: Sheet, numbers: Numbers) -> str:
    texts = [[heading.title for heading in sheet.headings], *sheet.texts(numbers)]
    left = [heading.kind == "text" for heading in sheet.headings]
    rows = [
        [_markdown_text(cell) if is_text or row is texts[0] else cell for cell, is_text in zip(row, left, strict=True)]
        for row in texts
    ]
    for row in rows[len(rows) - sheet.summary_rows :]:
        row[0] = f"**{row[0]}**"
    for place, column in sheet.bold:
        rows[place + 1][column] = f"**{rows[place + 1][column]}**"
    widths = [max(3, *map(display_width, column)) for column in zip(*rows, strict=True)]
    rule = [":" + "-" * (w - 1) if is_left else "-" * (w - 1) + ":" for w, is_left in zip(widths, left, strict=True)]

    def padded(cell: str, width: int, is_left: bool) -> str:
        spaces = " " * (width - display_width(cell))
        return cell + spaces if is_left else spaces + cell

    lines = ["| " + " | ".join(map(padded, row, widths, left)) + " |" for row in [rows[0], rule, *rows[1:]]]
    notes = [f"\n{_markdown_text(note)}" for note in sheet.notes]
    return "\n".join([f"### {_markdown_text(sheet.title)}", "", *lines, *notes, ""])


def _latex_text(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", "".join(_LATEX.get(character, character) for character in printable(text)))


def latex(sheet: Sheet, numbers: Numbers) -> str:
    texts = [[heading.title for heading in sheet.headings], *sheet.texts(numbers)]
    cells = [list(map(_latex_text, row)) for row in texts]
    for place, column in sheet.bold:
        cells[place + 1][column] = rf"\textbf{{{cells[place + 1][column]}}}"
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    if sheet.summary_rows:
        rows.insert(-sheet.summary_rows, r"\midrule")
    alignment = "".join("l" if heading.kind == "text" else "r" for heading in sheet.headings)
    caption = paragraph([f"{sheet.title}.", *sheet.notes])
    return "\n".join(
        [
            r"\begin{table}[ht]",
            r"\centering",
            rf"\caption{{{_latex_text(caption)}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )


def html_table(
    rows: Sequence[Sequence[str]],
    left: Sequence[bool],
    *,
    header: bool,
    summary_rows: int = 0,
    bold: Collection[tuple[int, int]] = (),
) -> str:
    """With three rules, which are in the cells' own styles, so that they are pasted too."""

    def line(place: int) -> str:
        tag = "th" if header and not place else "td"
        rules = ["border-top:1.5pt solid", "border-bottom:0.75pt solid"] if tag == "th" else []
        rules += ["border-bottom:1.5pt solid"] if header and place == len(rows) - 1 else []
        cells = []
        for column, (cell, is_left) in enumerate(zip(rows[place], left, strict=True)):
            # The number format is what makes Excel paste a label such as =1+1 or 007 as text.
            style = ";".join([*rules, *(["mso-number-format:'\\@'"] if is_left else [])])
            text = f"<b>{escape(printable(cell))}</b>" if (place - header, column) in bold else escape(printable(cell))
            start = f'<{tag} align="{"left" if is_left else "right"}"' + (f' style="{style}">' if style else ">")
            cells.append(f"{start}{text}</{tag}>")
        return f"<tr>{''.join(cells)}</tr>"

    body = list(map(line, range(header, len(rows))))
    if summary_rows:
        body.insert(-summary_rows, "</tbody><tbody>")
    head = f"<thead>{line(0)}</thead>" if header else ""
    return "\n".join([f'<table style="border-collapse:collapse">{head}<tbody>', *body, "</tbody></table>"])


def sheet_html(sheet: Sheet, numbers: Numbers) -> str:
    rows = [[heading.title for heading in sheet.headings], *sheet.texts(numbers)]
    left = [heading.kind == "text" for heading in sheet.headings]
    return html_table(rows, left, header=True, summary_rows=sheet.summary_rows, bold=sheet.bold)


def html_fragment(sheets: Sequence[Sheet], picture: Picture, numbers: Numbers) -> str:
    """`tex2jax_ignore` keeps a notebook from reading labels as formulas."""
    parts = [
        f'<div style="max-height: 36em; overflow: auto"><b>{escape(sheet.title)}</b>{sheet_html(sheet, numbers)}'
        + "".join(f'<p style="max-width: 40em">{escape(note)}</p>' for note in sheet.notes)
        + "</div>"
        for sheet in sheets
    ]
    parts.insert(1, _image(picture.png, picture.title, round(96 * min(picture.inches, 8))))
    style = "display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: flex-start"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def _image(png: bytes, title: str, width: int) -> str:
    return f'<img width="{width}" alt="{escape(title)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def html_page(
    title: str,
    sections: Sequence[Sheet | Picture],
    methods: str,
    notices: Sequence[str],
    examples: Sequence[Example],
    numbers: Numbers,
) -> str:
    """A page that needs no other file."""
    parts = [f"<h1>{escape(title)}</h1>", f'<p class="methods">{escape(methods)}</p>']
    parts += [f'<p class="notice">{escape(notice)}</p>' for notice in notices]
    for section in sections:
        parts.append(f"<h2>{escape(section.title)}</h2>")
        if isinstance(section, Sheet):
            parts.append(f'<div class="scroll">{sheet_html(section, numbers)}</div>')
            parts += [f'<p class="note">{escape(note)}</p>' for note in section.notes]
        else:
            parts.append(_image(section.png, section.title, round(120 * section.inches)))
    if examples:
        parts += [f"<h2>{escape(tr('Examples of mistakes'))}</h2>", '<div class="examples">']
        for own in examples:
            image, texts = (
                _image(own.png, "", 160) if own.png else "",
                "".join(f"<p>{escape(text)}</p>" for text in own.texts),
            )
            parts.append(f"<figure>{image}<figcaption><b>{escape(own.caption)}</b>{texts}</figcaption></figure>")
        parts.append("</div>")
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    )
    return "\n".join(["<!doctype html>", f"<html><head>{head}</head><body>", *parts, "</body></html>", ""])
