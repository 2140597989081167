"""An analysis as the bytes of a file. The window and the command line both come here."""

import codecs
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from clfreport_gui import APP_NAME
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.terms import USUAL
from clfreport_gui.inputs.shape.counted import OnlyShares
from clfreport_gui.messages import tr, untranslated
from clfreport_gui.outputs import markup
from clfreport_gui.outputs.delimited import delimited, sheet_csv
from clfreport_gui.outputs.files import write_file, writing
from clfreport_gui.outputs.json_report import report_json
from clfreport_gui.outputs.report_sheets import combined_report_sheet, diagnostic_sheet, report_sheet
from clfreport_gui.outputs.sheet import Cell, Heading, Picture, Sheet
from clfreport_gui.outputs.text import printable, report_text, sheet_text
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import methods
from clfreport_gui.pipeline.exporting.formats import IMAGES, Export
from clfreport_gui.pipeline.exporting.subjects import OF_EVERY_MODEL, sheets_of
from clfreport_gui.pipeline.notices import ROUTINE
from clfreport_gui.pipeline.plots import chosen_plot, possible_plots
from clfreport_gui.request import EVERY_MODEL, PLOTS, Request

_MOST_CLASSES_ON_A_PAGE, _MOST_CLASSES_IN_WORD = 40, 8
_MOST_MODELS_IN_A_CELL = 4


def export(analysis: Analysis, what: Export, path: Path, other_input: Path | None = None) -> None:
    if what.format == "analysis":
        from clfreport_gui.pipeline.saved import check_replaceable

        with writing(path):
            check_replaceable(path)
            files = [own.path for own in analysis.versions]  # it may stand in the folder that it is of
            write_file(path, [saved_bytes(analysis, path.parent, what.tab)], files)
        return
    pieces = render(analysis, what)
    if what.format == "text":  # on a terminal the notices say this, but a file travels alone
        scope = methods.report_sentences(analysis, analysis.result) if what.subject == "report" else []
        chosen = analysis.request.scope
        is_plain = not (methods.row_sentences(analysis) or analysis.result.spreads or chosen.threshold or chosen.tune)
        is_plain = is_plain or analysis.terms is not USUAL  # its table has them as notes
        sentences = [*([] if is_plain else scope), *methods.doubts(analysis)]
        pieces = [*pieces, "".join(f"\n{printable(sentence)}\n" for sentence in sentences).encode()]
    save(analysis, pieces, path, other_input, is_csv=what.format == "csv")


def export_shares(shares: OnlyShares, request: Request, file_format: str, path: Path) -> None:
    from clfreport_gui.outputs.figures import figure_bytes
    from clfreport_gui.pipeline.exporting.figures import figure_of_shares

    inputs = [own for source in request.sources for own in source.paths]
    write_file(path, [figure_bytes(figure_of_shares(shares, request), file_format)], inputs)


def saved_bytes(analysis: Analysis, folder: Path | None, tab: str | None = None) -> bytes:
    from clfreport_gui.pipeline.saved import Saved, analysis_bytes

    return analysis_bytes(Saved(analysis.request.pinning(analysis.schema), tab), folder)


def save(
    analysis: Analysis, pieces: Iterable[bytes], path: Path, other_input: Path | None = None, *, is_csv: bool
) -> None:
    inputs = list(filter(None, [other_input, *(path for source in analysis.request.sources for path in source.paths)]))
    # Without the mark, Excel reads CSV in the system's legacy encoding.
    write_file(path, chain([codecs.BOM_UTF8] * is_csv, pieces), inputs)


def report_for_clipboard(analysis: Analysis) -> tuple[str, str]:
    """As tab-separated text, and as HTML."""
    sheet = diagnostic_sheet(analysis.results) if analysis.result.is_diagnostic else report_sheet(analysis.result)
    numbers = analysis.numbers
    text = delimited([[heading.title for heading in sheet.headings], *sheet.texts(numbers)], "\t")
    return text, markup.sheet_html(sheet, numbers)


def report_as(analysis: Analysis, file_format: str) -> tuple[str, None]:
    """For the clipboard."""
    return _text(analysis, Export("report", file_format)), None


def render(analysis: Analysis, what: Export) -> Iterable[bytes]:
    if what.subject in ("rows", "mistakes"):
        from clfreport_gui.pipeline.browsing.rows import RowList, RowQuery

        return RowList(analysis, RowQuery(mistakes_only=what.subject == "mistakes")).csv()
    if what.format == "analysis":
        return [saved_bytes(analysis, Path.cwd())]
    if what.format in IMAGES:
        from clfreport_gui.pipeline.exporting.figures import image_of

        return [image_of(analysis, what)]
    if what.format == "docx":
        from clfreport_gui.outputs.word import document

        return [document(*_contents(analysis, what, _MOST_CLASSES_IN_WORD), _numbers(analysis, what))]
    if what.format == "xlsx":
        return [_workbook(analysis, what)]
    return [_text(analysis, what).encode()]


def _numbers(analysis: Analysis, what: Export) -> Numbers:
    """Models differ by less than classes do, so their table has three decimals at least, as in the window."""
    return analysis.numbers.at_least(3 if what.subject in ("models", "runs") else 0)


def _text(analysis: Analysis, what: Export) -> str:
    numbers, whole = _numbers(analysis, what), what.subject == "report"
    if what.format == "json":
        differences = analysis.comparison.differences(analysis.verdict_on) if analysis.comparison else []
        scope = methods.scope_of(analysis)
        return report_json(
            analysis.results,
            analysis.notices,
            differences,
            analysis.groups,
            scope,
            analysis.measures,
            analysis.verdicts_on,
        )
    if what.format == "csv":
        return sheet_csv(_one_table(analysis, what))
    if what.format == "html":
        return _page(analysis, what)
    if what.format == "text" and whole and analysis.terms is USUAL:
        is_named = methods.names_its_model(analysis)
        reports = [(f"{printable(r.name)}\n\n" if is_named else "") + report_text(r, numbers) for r in analysis.results]
        return "\n".join([*reports, *(sheet_text(sheet, numbers) for sheet in _beside_report(analysis))])
    write = {"text": sheet_text, "markdown": markup.markdown, "latex": markup.latex}[what.format]
    first, *rest = sheets_of(analysis, what) + (_beside_report(analysis) if whole else [])
    cautions = {"text": [], "markdown": methods.warnings(analysis), "latex": methods.doubts(analysis)}[what.format]
    start = "% Needs \\usepackage{booktabs}\n" if what.format == "latex" else ""
    return start + "\n".join(
        write(sheet, numbers) for sheet in (replace(first, notes=[*first.notes, *cautions]), *rest)
    )


def _one_table(analysis: Analysis, what: Export) -> Sheet:
    """CSV has no place for notes, so what they would say becomes columns."""
    subject = what.subject
    with untranslated():
        sheet = (
            combined_report_sheet(analysis.results)
            if subject == "report"
            else sheets_of(analysis, what)[subject == "comparison"]
        )
    scope: dict[str, Cell] = {}
    if subject in ("matrix", "confusions", "groups"):
        scope["threshold"] = analysis.result.evaluation.threshold
    elif subject in OF_EVERY_MODEL:
        given = analysis.request.scope.threshold
        thresholds = ((own.name, own.evaluation.threshold) for own in analysis.models)
        each = "; ".join(f"{name}={own}" for name, own in thresholds if own is not None)
        is_shared = len(given) == 1 and given[0][0] == EVERY_MODEL and not analysis.request.scope.tune
        scope["threshold"] = given[0][1] if is_shared else each or None
    is_pooled = subject in (*OF_EVERY_MODEL, "groups")
    scope |= methods.scope_of(analysis, with_run=not is_pooled, with_group=subject != "groups")
    lists_models = subject in OF_EVERY_MODEL or (subject == "report" and len(analysis.results) > 1)
    if methods.names_its_model(analysis) and not lists_models:
        scope["model"] = analysis.result.name
    scope = {key: value for key, value in scope.items() if value is not None}
    if subject == "matrix":  # in the corner, so that the file still opens as a matrix
        corner = sheet.headings[0].key + "".join(f" ({key} {value})" for key, value in scope.items())
        return replace(sheet, headings=[replace(sheet.headings[0], key=corner), *sheet.headings[1:]])
    if doubts := methods.doubts(analysis):
        scope["notice"] = " ".join(doubts)
    headings = [*sheet.headings, *(Heading(key, "") for key in scope)]
    return replace(sheet, headings=headings, rows=[[*row, *scope.values()] for row in sheet.rows])


def _beside_report(analysis: Analysis, *more: str) -> list[Sheet]:
    compared = sheets_of(analysis, Export("comparison", "")) if len(analysis.models) > 1 else []
    if analysis.result.is_diagnostic:  # its table has every test already, and one class
        compared = compared[1:2]
    subjects = [*(["groups"] if analysis.groups else []), *more]
    return compared + [sheet for subject in subjects for sheet in sheets_of(analysis, Export(subject, ""))]


def _in_full(analysis: Analysis) -> list[str]:
    measures = analysis.result.measures()
    return ["scores"] * bool(measures and measures.overall)


def _workbook(analysis: Analysis, what: Export) -> bytes:
    from clfreport_gui.outputs.workbook import workbook

    sheets = sheets_of(analysis, what)
    if what.subject == "report":
        sheets += _beside_report(analysis, "matrix", *_in_full(analysis))
    about = [[methods.methods_line(analysis)], *([notice.text] for notice in analysis.notices)]
    sheets.append(Sheet(tr("Methods"), [Heading("", tr("Methods"), "text")], about))
    return workbook(sheets, _numbers(analysis, what))


def _picture(analysis: Analysis, subject: str, title: str, most_dpi: int) -> Picture:
    from clfreport_gui.outputs.figures import figure_bytes
    from clfreport_gui.pipeline.exporting.figures import figure_of

    request = analysis.request
    plot = request.view.plot if request.view.plot in possible_plots(analysis) else None
    own = replace(analysis, request=request.changed(dpi=min(request.figure.dpi, most_dpi), plot=plot))
    figure = figure_of(own, Export(subject, "png"))
    return Picture(title, figure_bytes(figure, "png"), float(figure.get_figwidth()))


def notebook_html(analysis: Analysis) -> str:
    """The tables beside the heatmap, with no style that would reach the rest of the page."""
    sheets = sheets_of(analysis, Export("report", ""))[:_MOST_MODELS_IN_A_CELL] + _beside_report(analysis)
    return markup.html_fragment(sheets, _picture(analysis, "matrix", tr("Heatmap"), 160), analysis.numbers)


def _contents(analysis: Analysis, what: Export, most_classes: int) -> tuple[list[Sheet | Picture], str, list[str]]:
    """Of a document: its tables and figures, the line on methods, and the notices."""
    sections: list[Sheet | Picture] = [*sheets_of(analysis, what)]
    dpi, say = 200 if what.format == "html" else 600, analysis.terms.say
    if what.subject == "report":
        sections.append(_picture(analysis, "matrix", say("Confusion matrix"), dpi))
        sections += sheets_of(analysis, Export("matrix", "")) if analysis.matrix.shape[0] <= most_classes else []
        sections += _beside_report(analysis, *_in_full(analysis))
        if kind := chosen_plot(analysis):
            sections.append(_picture(analysis, "curves", say(PLOTS[kind]), dpi))
    notices = [own.text for own in analysis.notices if what.format == "html" or own.kind not in ROUTINE]
    return sections, methods.methods_line(analysis), notices


def _page(analysis: Analysis, what: Export) -> str:
    examples = []
    if what.examples:
        from clfreport_gui.pipeline.browsing.samples import worst_mistakes

        examples = worst_mistakes(analysis, what.examples)
    contents = _contents(analysis, what, _MOST_CLASSES_ON_A_PAGE)
    return markup.html_page(f"{analysis.title} - {APP_NAME}", *contents, examples, _numbers(analysis, what))
