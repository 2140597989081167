"""Asks for the numbers that a threshold's goal needs."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from clfreport_gui.core.terms import Terms
from clfreport_gui.goals import Goal
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.dialog import Dialog
from clfreport_gui.qt.kit.widgets import NumberBox, holding


class GoalDialog(Dialog):
    def __init__(
        self, parent: QWidget, kind: str, before: Goal | None, terms: Terms, chosen: Callable[[Goal], None]
    ) -> None:
        super().__init__(parent, terms.say("Threshold"))
        if kind == "cost":
            titles, values, most = [tr("Cost of a false positive"), tr("Cost of a false negative")], [1.0, 5.0], 1e12
        else:
            measure = terms.say("Precision") if kind == "precision" else terms.say("Recall")
            titles, values, most = [tr("{measure} of at least…", measure=measure).rstrip("…")], [0.9], 1
        start = before.numbers if before and before.kind == kind else values
        self.boxes = [NumberBox(title, value, 1e-6, most) for title, value in zip(titles, start, strict=True)]
        form = QFormLayout()
        for title, box in zip(titles, self.boxes, strict=True):
            box.setSingleStep(1 if kind == "cost" else 0.05)
            form.addRow(title, box)
        self.fill(holding(form))
        self.boxes[0].selectAll()
        self.accepted.connect(lambda: chosen(Goal(kind, tuple(round(box.value(), 12) for box in self.boxes))))
