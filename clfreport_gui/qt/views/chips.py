"""What narrows the data, as chips that a click removes."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from clfreport_gui.messages import shorten, tr
from clfreport_gui.outputs.decisions import prevalence_text
from clfreport_gui.pipeline.browsing.filter_choices import removing
from clfreport_gui.qt.kit.widgets import button, clear, row
from clfreport_gui.qt.shell.session import Session


class Chips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._row = session, row()
        self.buttons: list[QPushButton] = []
        self.setLayout(row(4, self._row, None))
        self.setMinimumWidth(100)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        analysis = self._session.shown
        scope = analysis.request.scope
        chips: list[tuple[str, dict[str, Any]]] = [(own.shown, removing(analysis, own)) for own in analysis.filters]
        if analysis.groups and scope.group is not None:
            chips.append((f"{analysis.groups.grouping.column}: {scope.group}", {"group": None}))
        if scope.run is not None:
            chips.append((tr("Run: {run}", run=scope.run), {"run": None}))
        if scope.distinct:
            chips.append((tr("Repeated rows count once"), {"distinct": False}))
        if scope.prevalence is not None:
            chips.append((tr("Prevalence {share}", share=prevalence_text(scope.prevalence)), {"prevalence": None}))
        if scope.area:
            chips.append((tr("Weighed by area"), {"area": ()}))
        if analysis.result.spreads:
            chips.append((tr("Mean ± sd over runs"), {"mean_sd": False}))
        clear(self._row)
        self.buttons = []
        for text, changes in chips:
            chip = button(
                f"{shorten(text, 40)}  ×", partial(self._session.change, **changes), tip=tr("Remove: {text}", text=text)
            )
            chip.setProperty("chip", True)
            self._row.addWidget(chip)
            self.buttons.append(chip)
        self.setVisible(bool(chips))
