"""Renames, merges, maps, reorders and ignores classes."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QTableView,
    QTabWidget,
    QWidget,
)

from clfreport_gui.inputs.build.label_checks import NoLabelInCommon
from clfreport_gui.inputs.build.labels import ordered
from clfreport_gui.inputs.read.names import read_names
from clfreport_gui.messages import UserError, tr
from clfreport_gui.pipeline.naming import by_position
from clfreport_gui.qt.dialogs.answers_page import AnswersPage
from clfreport_gui.qt.kit.dialog import Button, Dialog
from clfreport_gui.qt.kit.tables import CHECK, EDIT, SELECTABLE, Index, Picker, TableModel, TableView
from clfreport_gui.qt.kit.widgets import button, card, column, holding, label, row, tooltip
from clfreport_gui.qt.shell.opener import file_dialog
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.request import Request, Source

LABEL, READ_AS, NAME, IGNORE = range(4)
_MOST_OFFERED = 500
_OF_ONE_SIDE: dict[str, Any] = {
    "shift": 0,
    "map_true": (),
    "map_pred": (),
    "known_only": False,
}  # as notices set them; Reset undoes it


@dataclass
class _Entry:
    label: str
    listed: bool = True
    read_as: str = ""
    name: str = ""
    ignored: bool = False


def _composed(steps: dict[str, str]) -> dict[str, str]:
    """A label that is merged into another follows it wherever that goes. Labels can still change places."""

    def end_of(label: str) -> str:
        path = [label]
        while path[-1] in steps and steps[path[-1]] not in path:
            path.append(steps[path[-1]])
        return steps[label] if path[-1] in steps else path[-1]

    return {label: end_of(label) for label in steps}


class _Model(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[_Entry] = []

    def show_entries(self, entries: list[_Entry]) -> None:
        self.entries = entries
        self.reshape(
            len(entries), [tr("In the report"), tr("Read as"), tr("Shown as"), tr("Leave its rows out")], [False] * 4
        )

    def header_tip(self, column: int) -> str:
        tips = (
            tr("A class that is not in the report still causes false positives and misses."),
            tr("Another label to count this one as. Use it to map or merge labels."),
            tr("A name for the report and the heatmap."),
            tr("Rows whose true label is this one are not scored at all."),
        )
        return tooltip(tips[column])

    def text(self, row: int, column: int) -> str:
        entry = self.entries[row]
        return (entry.label, entry.read_as, entry.name, "")[column]

    def style(self, row: int, column: int, role: int) -> Any:
        if role == CHECK and column in (LABEL, IGNORE):
            checked = self.entries[row].listed if column == LABEL else self.entries[row].ignored
            return Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        checkable = index.column() in (LABEL, IGNORE)
        return SELECTABLE | (Qt.ItemFlag.ItemIsUserCheckable if checkable else Qt.ItemFlag.ItemIsEditable)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        value = Qt.CheckState(value) == Qt.CheckState.Checked if role == CHECK else str(value).strip()
        edited = self.entries[index.row()]
        merged = [entry for entry in self.entries if (entry.read_as or entry.label) == (edited.read_as or edited.label)]
        for entry in merged if index.column() == NAME else [edited]:
            setattr(entry, ("listed", "read_as", "name", "ignored")[index.column()], value)
        self.dataChanged.emit(self.index(0, index.column()), self.index(self.rows - 1, index.column()))
        return True


class LabelsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, request: Request) -> None:
        super().__init__(parent, tr("Labels"), Button.Ok | Button.Cancel | Button.Reset)
        self._session, self._request, self._model = session, request, _Model()
        self._sides = {key: getattr(request.labelling, key) for key in _OF_ONE_SIDE}
        self.table = TableView(self._model, tr("Labels"), sortable=False)
        self.table.setShowGrid(True)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        picker = Picker(self, lambda: [entry.label for entry in self._model.entries[:_MOST_OFFERED]], editable=True)
        self.table.setItemDelegateForColumn(READ_AS, picker)
        self.table.setEditTriggers(self.table.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.horizontalHeader().setSectionResizeMode(IGNORE, QHeaderView.ResizeMode.ResizeToContents)
        self.exact = QCheckBox(tr("Never take two spellings for one label"))
        self.exact.setChecked(request.labelling.exact_labels)
        self.status = label(tr("Double-click to rename a class, or to read it as another."), faint=True, wrap=True)
        self.up, self.down = (
            button(tr("Move up"), lambda: self._move(-1)),
            button(tr("Move down"), lambda: self._move(1)),
        )
        tools = row(
            self.up,
            self.down,
            button(tr("All or none"), self._toggle_all),
            None,
            button(tr("Names from a file…"), self._choose_names),
        )
        body = card(self.table)
        shown = session.analysis if session.analysis and session.analysis.request is request else None
        self.answers = AnswersPage(shown) if shown and shown.result.evaluation.model.has_answers else None
        page: QWidget = holding(
            column(self.status, body, tools, self.exact, margin=6 if self.answers else 0, grow=body)
        )
        if self.answers:
            tabs = QTabWidget()
            tabs.addTab(self.answers, tr("Answers"))
            tabs.addTab(page, tr("Classes"))
            page = tabs
        self.fill(page, grow=page)
        self.resize(760 if self.answers else 640, min(480, parent.height()))
        self.buttons.button(Button.Reset).clicked.connect(self._reset)
        self.accepted.connect(self._apply)
        self._model.show_entries(self._entries())
        self.table.setCurrentIndex(self._model.index(0, 0))

    def _entries(self) -> list[_Entry]:
        request, refusal = self._request, self._session.refusal
        mapping, names = dict(request.labelling.mapping), dict(request.report.names)
        if refusal and refusal[0] is request and isinstance(refusal[1], NoLabelInCommon):
            labels = [*refusal[1].true_labels, *refusal[1].predicted, *mapping]
            self.status.setText(tr("For each predicted label, double-click under “Read as” and choose its true label."))
        else:
            report = self._session.shown.result.report
            labels = [*(request.report.labels or ()), *self._session.shown.dataset.spellings, *mapping.values()]
            names = {label: name for label, name in zip(report.all_labels, report.all_names, strict=True) if label}
        listed = None if request.report.labels is None else set(request.report.labels)
        self._natural = list(dict.fromkeys(labels)) if listed is None else ordered(set(labels))
        return [
            _Entry(
                label,
                listed is None or mapping.get(label, label) in listed,
                mapping.get(label, ""),
                "" if names.get(label, label) == label else names[label],
                label in request.labelling.ignore,
            )
            for label in dict.fromkeys(filter(None, labels))
        ]

    def _reset(self) -> None:
        self._sides = dict(_OF_ONE_SIDE)
        self.exact.setChecked(False)
        if self.answers:
            self.answers.reset()
        self._model.show_entries([_Entry(label) for label in self._natural])

    def _move(self, step: int) -> None:
        entries, here = self._model.entries, self.table.currentIndex()
        if here.isValid() and 0 <= here.row() + step < len(entries):
            entries.insert(here.row() + step, entries.pop(here.row()))
            self._model.show_entries(entries)
            self.table.setCurrentIndex(here.siblingAtRow(here.row() + step))

    def _toggle_all(self) -> None:
        listed = not all(entry.listed for entry in self._model.entries)
        for entry in self._model.entries:
            entry.listed = listed
        self._model.show_entries(self._model.entries)

    def _classes(self) -> list[_Entry]:
        return [e for e in self._model.entries if e.listed and not e.ignored and e.read_as in ("", e.label)]

    def _choose_names(self) -> None:
        folder = next((str(source.path.parent) for source in self._request.sources if source.path), "")
        dialog = file_dialog(self, tr("Open a file with one name a line"), folder)
        dialog.fileSelected.connect(self._read_names)
        dialog.open()

    def _read_names(self, path: str) -> None:
        classes = self._classes()
        try:
            named = by_position(read_names(Source.at(path)), [entry.label for entry in classes])
        except UserError as error:
            self.status.setText(str(error))
            return
        for entry, name in zip(classes, named, strict=True):
            entry.name = name
        self._model.show_entries(self._model.entries)

    def _apply(self) -> None:
        entries = self._model.entries
        mapping = _composed({entry.label: entry.read_as for entry in entries if entry.read_as not in ("", entry.label)})
        untouched = [entry.label for entry in entries] == self._natural and all(entry.listed for entry in entries)
        own = {entry.label for entry in entries} - set(mapping)
        listed = [
            mapping.get(entry.label, entry.label)
            for entry in entries
            if entry.listed and not entry.ignored and mapping.get(entry.label) not in own
        ]
        named = sorted(
            (entry for entry in entries if entry.name), key=lambda entry: entry.label in own
        )  # the last counts
        self._session.submit(
            self._request.changed(
                mapping=tuple(mapping.items()),
                ignore=tuple(mapping.get(entry.label, entry.label) for entry in entries if entry.ignored),
                labels=None if untouched else tuple(dict.fromkeys(listed)),
                names=tuple((mapping.get(entry.label, entry.label), entry.name) for entry in named),
                target_names=(),
                exact_labels=self.exact.isChecked(),
                **self._sides | (self.answers.changes() if self.answers else {}),
                positive=self._request.labelling.positive if mapping == dict(self._request.labelling.mapping) else None,
            )
        )
