"""Asks what population the samples stand for: a prevalence, or the mapped area of each class."""

import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QRadioButton, QTableWidget, QTableWidgetItem, QWidget

from clfreport_gui.core.formatting import percent_text, threshold_text
from clfreport_gui.inputs.read.cells import to_number
from clfreport_gui.messages import UserError, quoted, shorten, tr
from clfreport_gui.qt.kit.dialog import Dialog
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import card, holding, label, row, without_shortcut
from clfreport_gui.qt.shell.session import Session


class _Areas(QTableWidget):
    def take_paste(self, text: str) -> None:
        """A column from a spreadsheet fills the cells from the current one down."""
        for place, line in enumerate(text.splitlines(), max(self.currentRow(), 0)):
            if item := self.item(place, 1):
                item.setText(line.rpartition("\t")[2].strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.take_paste(QGuiApplication.clipboard().text())
        else:
            super().keyPressEvent(event)


class PopulationDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Population"))
        analysis, self._session = session.shown, session
        result, scope, counts = analysis.result, analysis.request.scope, analysis.result.report.counts.of_samples
        names, positive = result.report.all_names, result.positive
        self.as_they_are = QRadioButton(tr("The samples, as they are"))
        self.by_prevalence = QRadioButton(
            without_shortcut(tr("A prevalence of {name} of", name=shorten(names[positive or 0], 24)))
        )
        self.by_area = QRadioButton(tr("A map with these areas, in any one unit"))
        self.prevalence = QLineEdit("" if scope.prevalence is None else threshold_text(100 * scope.prevalence))
        self.prevalence.setAccessibleName(tr("Prevalence in per cent"))
        self.prevalence.setFixedWidth(70)
        self.prevalence.textEdited.connect(lambda: self.by_prevalence.setChecked(True))
        seen = tr("% (the samples have {share})", share=percent_text(counts.margins.true[positive or 0] / counts.total))
        prevalence = holding(row(self.prevalence, label(seen, faint=True), None))
        mapped = [code for code, amount in enumerate(counts.margins.predicted.tolist()) if amount]
        self._labels, given = [result.report.all_labels[code] for code in mapped], dict(scope.area)
        self.areas = _Areas(len(mapped), 2)
        self.areas.setAccessibleName(tr("Area"))
        self.areas.setHorizontalHeaderLabels([tr("Class"), tr("Area")])
        self.areas.verticalHeader().hide()
        self.areas.horizontalHeader().setStretchLastSection(True)
        self.areas.setColumnWidth(0, 220)
        for place, (code, own) in enumerate(zip(mapped, self._labels, strict=True)):
            name = QTableWidgetItem(names[code])
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.areas.setItem(place, 0, name)
            self.areas.setItem(place, 1, QTableWidgetItem(threshold_text(given[own]) if own in given else ""))
        self.areas.itemChanged.connect(lambda: self.by_area.setChecked(True))
        self.problem, body = label(wrap=True), card(self.areas)
        self.problem.setStyleSheet(f"color: {colours().error}")
        about = label(tr("If some classes were sampled more than others, say what the samples stand for."), wrap=True)
        self.fill(
            about, self.as_they_are, row(self.by_prevalence, prevalence), self.by_area, body, self.problem, grow=body
        )
        for part in (self.by_prevalence, prevalence):
            part.setVisible(positive is not None)
        (
            self.by_area if scope.area else self.as_they_are if scope.prevalence is None else self.by_prevalence
        ).setChecked(True)
        (self.areas if positive is None else self.prevalence).setFocus()
        self.areas.setCurrentCell(0, 1)
        self.resize(460, 200 + 30 * min(len(mapped), 10))

    def _changes(self) -> dict[str, Any]:
        if self.by_prevalence.isChecked():
            share = to_number(self.prevalence.text().strip().rstrip("%％")) / 100
            if not 0 < share < 1:
                raise UserError(tr("A prevalence lies between 0 and 100 per cent."))
            return {"prevalence": round(share, 14), "area": ()}
        if not self.by_area.isChecked():
            return {"prevalence": None, "area": ()}
        cells = (self.areas.item(place, 1) for place in range(len(self._labels)))
        sizes = [_size(item.text() if item else "") for item in cells]
        if lacking := [own for own, size in zip(self._labels, sizes, strict=True) if not 0 < size < 1e100]:
            raise UserError(
                tr("The area of {classes} is missing. Every class on the map needs one.", classes=quoted(lacking))
            )
        return {"prevalence": None, "area": tuple(zip(self._labels, sizes, strict=True))}

    def accept(self) -> None:
        self.buttons.setFocus()  # which ends the editing of a cell
        try:
            self._session.change(**self._changes())
        except UserError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


def _size(text: str) -> float:
    return to_number(re.sub(r"[, ](?=\d{3}(\D|$))", "", text.strip()) if not text.startswith("0") else text.strip())
