"""Shows what the selected number means."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea

from clfreport_gui.core.drill import outcomes_of
from clfreport_gui.core.explain import explain
from clfreport_gui.core.explanation import Explanation
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs.text import printable
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import column, holding, label
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.outcome_picture import OutcomePicture


class ExplanationView(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self.explanation: Explanation | None = None
        self._text = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._notes = label(faint=True, wrap=True)
        self.picture = OutcomePicture()
        self.picture.chosen.connect(self._choose)
        layout = column(self._text, self.picture, self._notes, None, margin=8, spacing=8)
        layout.setStretchFactor(self.picture, 100)
        self.setWidget(holding(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(tr("Explanation"))
        session.changed.connect(self._refresh)
        session.selected.connect(self._refresh)

    def _choose(self, outcome: str) -> None:
        self._session.select(Selection(code=self._session.selection.code, metric=outcome))

    def _refresh(self) -> None:
        analysis, selection = self._session.shown, self._session.selection
        about = analysis.result, analysis.matrix
        found = explain(*about, selection, analysis.numbers)
        usual = "micro" if analysis.result.evaluation.entities else "accuracy"
        shown = self.explanation = found or explain(*about, Selection(summary=usual), analysis.numbers)
        assert shown
        notes = shown.notes if found else [tr("Select any number, or a cell of the heatmap, to see what it means.")]
        self._text.setText(_html(shown))
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))
        self.setAccessibleDescription(" ".join(shown.lines()))
        self.picture.setVisible(shown.amounts is not None)
        if shown.amounts is not None:
            self.picture.show_class(
                shown.class_name or "",
                shown.amounts,
                outcomes_of(selection) if selection.metric else (),
                analysis.terms,
            )


def _html(explanation: Explanation) -> str:
    def safe(text: str) -> str:
        return escape(printable(text))

    # A line breaks between the sides of an equation sooner than inside one.
    def unbroken(text: str) -> str:
        return safe(text).replace(" ", "&nbsp;") if len(text) < 32 else safe(text)

    steps = [" =&nbsp;".join([*map(unbroken, step[:-1]), f"<b>{safe(step[-1])}</b>"]) for step in explanation.steps]
    parts = [f"<div style='font-size: large'><b>{safe(explanation.title)}</b></div>"]
    parts.append(f"<p style='margin: 4px 0'>{safe(explanation.sentence)}</p>")
    parts += [f"<p style='margin: 3px 0; color: {colours().accent}'>{step}</p>" for step in steps]
    return "".join(parts)
