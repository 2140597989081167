"""Says more of what is selected: a number's arithmetic, a sample in full, or with nothing selected what stands out."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea

from clfreport_gui.core.drill import outcomes_of
from clfreport_gui.core.explain import explain
from clfreport_gui.core.explanation import Explanation
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs.text import printable
from clfreport_gui.pipeline.browsing.rows import RowList
from clfreport_gui.pipeline.browsing.samples import Sample, sample_at
from clfreport_gui.pipeline.findings import Finding, findings
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import Line, column, holding, label
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.outcome_picture import OutcomePicture
from clfreport_gui.qt.views.sample_view import SampleView

_IMAGE_PIXELS = 900


class Inspector(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._searched = session, object()
        self.explanation: Explanation | None = None
        self.findings: list[Finding] = []
        self.title = Line(bold=True)
        self.title.setContentsMargins(8, 0, 0, 0)
        self.text = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.text.linkActivated.connect(self._follow_link)
        self._notes = label(faint=True, wrap=True)
        self.picture, self.sample = OutcomePicture(), SampleView()
        self.picture.chosen.connect(self._choose)
        layout = column(self.text, self.picture, self._notes, self.sample, None, spacing=8)
        layout.setContentsMargins(8, 2, 8, 6)
        layout.setStretchFactor(self.picture, 100)
        self.setWidget(holding(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("Inspector"))
        self._search, self._reading = Task(self, "details"), Task(self, "cells")
        self._search.done.connect(self._show_findings)
        self._reading.done.connect(self._show_sample)
        self._reading.failed.connect(session.failed)
        session.changed.connect(self._refresh)
        session.selected.connect(self._refresh)
        session.row_chosen.connect(self._read_sample)

    def _choose(self, outcome: str) -> None:
        self._session.select(Selection(code=self._session.selection.code, metric=outcome))

    def _follow_link(self, place: str) -> None:
        finding = self.findings[int(place)]
        self._session.select(finding.selection)
        self._session.change(**finding.changes)

    def _refresh(self) -> None:
        analysis = self._session.shown
        self._reading.cancel()
        if (searched := (analysis.result.report, analysis.numbers)) != self._searched:
            self._searched, self.findings = searched, []
            self._search.start(partial(findings, analysis))
        self._explain()

    def _show_findings(self, found: list[Finding]) -> None:
        self.findings = found
        if self.sample.isHidden():
            self._explain()

    def _explain(self) -> None:
        analysis, selection = self._session.shown, self._session.selection
        about = analysis.result, analysis.matrix
        found = explain(*about, selection, analysis.numbers)
        usual = "micro" if analysis.result.evaluation.entities else "accuracy"
        shown = self.explanation = found or explain(*about, Selection(summary=usual), analysis.numbers)
        assert shown
        notes = shown.notes if found else [tr("Select any number, cell or row to learn more.")]
        has_findings = found is None and bool(self.findings)
        self.title.setText(tr("What stands out") if has_findings else printable(shown.title))
        start = (
            "".join(_linked(own, place) for place, own in enumerate(self.findings))
            + f"<p style='margin: 12px 0 0'><b>{_safe(shown.title)}</b></p>"
        )
        self.text.setText((start if has_findings else "") + _html(shown))
        self._notes.setText("\n".join(notes))
        self.setAccessibleDescription(" ".join(shown.lines()))
        self.sample.hide()
        self.text.show()
        self._notes.setVisible(bool(notes))
        self.picture.setVisible(shown.amounts is not None)
        if shown.amounts is not None:
            lit = outcomes_of(selection) if selection.metric else ()
            self.picture.show_class(shown.class_name or "", shown.amounts, lit, analysis.terms)

    def _read_sample(self, listing: RowList | None, position: int) -> None:
        if listing is None:
            self._refresh()
        else:
            self._reading.start(partial(sample_at, listing, position, _IMAGE_PIXELS))

    def _show_sample(self, sample: Sample) -> None:
        self.title.setText(printable(tr("Line {line}: {caption}", line=sample.line, caption=sample.caption)))
        for part in (self.text, self.picture, self._notes):
            part.hide()
        self.sample.show_sample(sample, self._session.shown.numbers, self.viewport().size())
        self.verticalScrollBar().setValue(0)


def _safe(text: str) -> str:
    return escape(printable(text))


def _linked(finding: Finding, place: int) -> str:
    link = f"<a href='{place}' style='color: {colours().accent}'>{_safe(finding.link)}</a>"
    return f"<p style='margin: 4px 0'>{_safe(finding.text).replace('{link}', link, 1)}</p>"


def _html(explanation: Explanation) -> str:
    # A line breaks between the sides of an equation sooner than inside one.
    def unbroken(text: str) -> str:
        return _safe(text).replace(" ", "&nbsp;") if len(text) < 32 else _safe(text)

    steps = [" =&nbsp;".join([*map(unbroken, step[:-1]), f"<b>{_safe(step[-1])}</b>"]) for step in explanation.steps]
    parts = [f"<p style='margin: 4px 0'>{_safe(explanation.sentence)}</p>"]
    return "".join(parts + [f"<p style='margin: 3px 0; color: {colours().accent}'>{step}</p>" for step in steps])
