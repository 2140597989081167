"""Every guess about a file, to see and overrule beside a live preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QButtonGroup, QSpinBox, QTableView, QWidget

from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import mark, shorten, tr
from clfreport_gui.pipeline.role_edits import ROLE_TITLES, roles_by_column, with_role
from clfreport_gui.pipeline.sources import Preview, preview
from clfreport_gui.qt.kit.dialog import Button, Dialog
from clfreport_gui.qt.kit.tables import BACKGROUND, TableModel, TableView
from clfreport_gui.qt.kit.theme import colours, tinted
from clfreport_gui.qt.kit.widgets import Choice, button, card, column, holding, label, row
from clfreport_gui.qt.shell.session import Session, with_other_columns
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import ReadOptions, Request, RoleChoices

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "shift_jis", "euc_kr", "cp1252", "cp1250", "cp1251")
_DELIMITERS = {
    ",": mark("Comma"),
    ";": mark("Semicolon"),
    "\t": mark("Tab"),
    "|": mark("Pipe"),
    " ": mark("Spaces"),
    "": mark("None"),
}
_PREVIEW_ROWS = 100


class _PreviewModel(TableModel):
    def show_table(self, table: Table | None, roles: dict[int, str]) -> None:
        self._table, self._roles = table, roles
        names = table.names if table is not None else ()
        titles = [
            f"{shorten(name)}\n{tr(ROLE_TITLES[roles[place]]) if place in roles else ''}"
            for place, name in enumerate(names)
        ]
        self.reshape(
            min(len(table.samples[0]), _PREVIEW_ROWS) if table is not None else 0, titles, [False] * len(names)
        )

    def text(self, row: int, column: int) -> str:
        return self._table.samples[column][row] if self._table is not None else ""

    def style(self, row: int, column: int, role: int) -> Any:
        return tinted(colours().accent, 0.07) if role == BACKGROUND and column in self._roles else None


class ColumnsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, request: Request) -> None:
        super().__init__(parent, tr("Columns and file settings"), Button.Ok | Button.Cancel | Button.Reset)
        self._session, self._first, self._request = session, request, request
        self._preview, self._file, self._column = Preview([], None, None), 0, 0
        files = enumerate(source.name for source in request.sources)
        self.file = Choice(tr("File"), self._show_file, files)
        self.sheet = Choice(tr("Sheet"), lambda value: self._read(sheet=value))
        self.encoding = Choice(tr("Encoding"), lambda value: self._read(encoding=value))
        self.delimiter = Choice(tr("Delimiter"), lambda value: self._read(delimiter=value))
        self.header = Choice(tr("First row"), lambda value: self._read(header=value))
        self.skip = QSpinBox(maximum=10**6)
        self.skip.setKeyboardTracking(False)
        self.skip.setAccessibleName(tr("Lines to skip"))
        self.skip.valueChanged.connect(lambda lines: self._read(skip_lines=lines))
        self.separator = Choice(
            tr("Split labels at"), lambda value: self._ask(self._request.changed(label_separator=value))
        )
        self.separator.offer([(None, tr("Don't split")), (" ", tr("Spaces")), *((mark_, mark_) for mark_ in "|;,、/+")])
        controls = self.file, self.sheet, self.encoding, self.delimiter, self.skip, self.header, self.separator
        self._fields = {c: holding(column(label(c.accessibleName(), faint=True), c, spacing=2)) for c in controls}
        self._model = _PreviewModel()
        self.table = TableView(self._model, tr("Preview"), sortable=False)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.selectionModel().currentColumnChanged.connect(lambda index: self._pick(index.column()))
        self._prompt, self.status = label(), label(wrap=True)
        self.roles = {key: button(tr(title), partial(self._give, key)) for key, title in ROLE_TITLES.items()}
        group = QButtonGroup(self)
        for each in self.roles.values():
            each.setCheckable(True)
            group.addButton(each)
        body = card(self.table)
        self.fill(
            row(*self._fields.values(), None, spacing=10),
            body,
            row(self._prompt, *self.roles.values(), None),
            self.status,
            grow=body,
        )
        self.resize(min(900, parent.width()), min(560, parent.height()))
        self.task = Task(self, "analysis")
        self.task.done.connect(self._show)
        self.buttons.button(Button.Reset).clicked.connect(self._guess_again)
        self.accepted.connect(self._apply)
        self._ask(request)

    def _ask(self, request: Request) -> None:
        self._request = request
        self.task.start(partial(preview, request, self._session.cache))

    def _read(self, **changes: Any) -> None:
        sources = list(self._request.sources)
        source = sources[self._file]
        options = ReadOptions(**changes) if "sheet" in changes else replace(source.options, **changes)
        sources[self._file] = replace(source, options=options)
        # Read another way, the file has other columns, so their roles are guessed anew.
        self._ask(replace(self._request, sources=tuple(sources), roles=RoleChoices()))

    def _guess_again(self) -> None:
        sources = tuple(replace(source, options=ReadOptions()) for source in self._request.sources)
        self._ask(replace(self._request, sources=sources, roles=RoleChoices()))

    def _give(self, role: str) -> None:
        if self._table is not None:
            self._ask(
                replace(
                    self._request, roles=with_role(self._preview, self._request.roles, self._table, self._column, role)
                )
            )

    @property
    def _table(self) -> Table | None:
        return self._preview.tables[self._file] if self._file < len(self._preview.tables) else None

    def _show(self, found: Preview) -> None:
        self._preview = found
        self.status.setText(str(found.error or tr("Select a column, then choose what it holds.")))
        self.status.setStyleSheet(f"color: {colours().error if found.error else colours().faint_ink}")
        self.buttons.button(Button.Ok).setEnabled(found.error is None)
        self._show_file(self._file)

    def _show_file(self, place: int) -> None:
        self._file, column_before = place, self._column
        table, chosen = self._table, self._request.sources[place].options
        reading = chosen if table is None else table.origin.reading
        sheets = () if table is None else table.origin.sheets
        self.sheet.offer((name, name) for name in sheets or filter(None, [chosen.sheet]))
        self.encoding.offer(
            (name, name.upper())
            for name in dict.fromkeys([*_ENCODINGS, *filter(None, [reading.encoding]), *_more_encodings()])
        )
        delimiters = {reading.delimiter: reading.delimiter or ""} | {
            key: tr(title) for key, title in _DELIMITERS.items()
        }
        self.delimiter.offer(item for item in delimiters.items() if item[0] is not None)
        self.header.offer([(True, tr("Column names")), (False, tr("A sample"))])
        for control, value in (
            (self.sheet, reading.sheet),
            (self.encoding, reading.encoding),
            (self.delimiter, reading.delimiter),
            (self.header, reading.header),
        ):
            control.show_value(value)
            self._fields[control].setVisible(value is not None or (table is None and control is not self.sheet))
        with QSignalBlocker(self.skip):
            self.skip.setValue(reading.skip_lines or 0)
        self._fields[self.skip].setVisible(table is None or reading.skip_lines is not None)
        self._fields[self.file].setVisible(len(self._request.sources) > 1)
        self.roles["id"].setVisible(len(self._request.sources) > 1)
        self.separator.show_value(self._request.roles.label_separator)
        self._given = {} if table is None else roles_by_column(self._preview, self._request.roles, table)
        self._model.show_table(table, self._given)
        self.table.fit_columns()
        self._pick(min(column_before, len(self._model.titles) - 1))
        self.table.setCurrentIndex(self._model.index(0, self._column))

    def _pick(self, place: int) -> None:
        table = self._table
        for each in self.roles.values():
            each.setEnabled(table is not None)
        if table is not None and 0 <= place < len(table.names):
            self._column = place
            self._prompt.setText(tr("“{column}” holds", column=shorten(table.names[place], 20)))
            self.roles[self._given.get(place, "nothing")].setChecked(True)

    def _apply(self) -> None:
        changed = self._request != self._first
        self._session.submit(with_other_columns(self._request, group_by=None) if changed else self._request)


def _more_encodings() -> list[str]:
    from encodings.aliases import aliases

    return sorted({name for name in aliases.values() if not name.endswith("_codec") and name not in ("mbcs", "rot_13")})
