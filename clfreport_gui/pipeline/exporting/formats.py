"""What can be exported, and as what. Light enough for menus and `--help` to use."""

from dataclasses import dataclass

from clfreport_gui.messages import mark

FORMATS = {
    "text": (".txt", mark("Text")),
    "csv": (".csv", mark("CSV")),
    "xlsx": (".xlsx", mark("Excel workbook")),
    "docx": (".docx", mark("Word document")),
    "html": (".html", mark("Web page")),
    "markdown": (".md", mark("Markdown")),
    "latex": (".tex", mark("LaTeX")),
    "json": (".json", mark("JSON")),
    "analysis": (".clfreport", mark("Saved analysis")),
    "png": (".png", mark("PNG image")),
    "svg": (".svg", mark("SVG image")),
    "pdf": (".pdf", mark("PDF figure")),
}
IMAGES = ("png", "svg", "pdf")
_TABLES = ("csv", "xlsx", "docx", "text", "html", "markdown", "latex")
SUBJECTS = {
    "report": (*_TABLES, "json", "analysis"),
    "matrix": (*_TABLES, *IMAGES),
    "confusions": _TABLES,
    "groups": _TABLES,
    "scores": _TABLES,
    "curves": (*IMAGES, "csv", "xlsx"),
    "reliability": ("csv", "xlsx"),
    "models": (*_TABLES, *IMAGES),
    "runs": _TABLES,
    "comparison": (*_TABLES, *IMAGES),
    "rows": ("csv",),
    "mistakes": ("csv",),
}


def format_of(suffix: str) -> str | None:
    return next((key for key, (own, _) in FORMATS.items() if own == suffix.lower()), None)


@dataclass(frozen=True)
class Export:
    subject: str
    format: str
    code: int | None = None  # the class whose curves are wanted
    tab: str | None = None  # of the window, for a saved analysis
    examples: int = 0  # of mistakes, for a web page


MOST_EXAMPLES = 500
MOST_PIXELS = 200_000_000
