"""Every guess about a file, to see and overrule beside a live preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QSpinBox, QWidget

from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import mark, shorten, tr
from clfreport_gui.pipeline.role_edits import ROLE_TITLES, model_of_scores, roles_by_column, with_role
from clfreport_gui.pipeline.sources import Cells, Preview, preview
from clfreport_gui.qt.kit.dialog import Button, Dialog
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import Choice, card, column, holding, label, row
from clfreport_gui.qt.shell.session import Session, with_other_columns
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.file_preview import FilePreview
from clfreport_gui.qt.views.orientation import Orientation
from clfreport_gui.request import SHAPES, Request, RoleChoices
from clfreport_gui.schema import ReadOptions

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "shift_jis", "euc_kr", "cp1252", "cp1250", "cp1251")
_DELIMITERS = {
    ",": mark("Comma"),
    ";": mark("Semicolon"),
    "\t": mark("Tab"),
    "|": mark("Pipe"),
    " ": mark("Spaces"),
    "": mark("None"),
}


class DataDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, request: Request) -> None:
        super().__init__(parent, tr("Data"), Button.Ok | Button.Cancel | Button.Reset)
        self._session, self._first, self._request = session, request, request
        self._preview, self._file = Preview([], None, None), 0
        self._given: dict[int, str] = {}
        files = enumerate(source.name for source in request.sources)
        self.file = Choice(tr("File"), self._show_file, files)
        self.sheet = Choice(tr("Sheet"), lambda value: self._read(sheet=value))
        self.shape = Choice(tr("Shape"), lambda value: self._read(shape=value), ((k, tr(t)) for k, t in SHAPES.items()))
        self.encoding = Choice(tr("Encoding"), lambda value: self._read(encoding=value))
        self.delimiter = Choice(tr("Delimiter"), lambda value: self._read(delimiter=value))
        quotes = [(True, tr("Enclose cells")), (False, tr("Plain characters"))]
        self.quotes = Choice(tr("Quotes"), lambda value: self._read(quotes=value), quotes)
        headers = [(True, tr("Column names")), (False, tr("A sample"))]
        self.header = Choice(tr("First row"), lambda value: self._read(header=value), headers)
        self.skip = QSpinBox(maximum=10**6)
        self.skip.setKeyboardTracking(False)
        self.skip.setAccessibleName(tr("Lines to skip"))
        self.skip.valueChanged.connect(lambda lines: self._read(skip_lines=lines))
        self.separator = Choice(
            tr("Split labels at"), lambda value: self._ask(self._request.changed(label_separator=value))
        )
        self.separator.offer([("", tr("Don't split")), (" ", tr("Spaces")), *((sign, sign) for sign in "|;,，、/+")])
        self.orientation = Orientation(lambda: self._ask(self._request.changed(swap=not self._request.roles.swap)))
        lines = (
            (self.file, self.sheet, self.shape, self.header, self.separator),
            (self.encoding, self.delimiter, self.quotes, self.skip),
        )
        self._fields = {
            c: holding(column(label(c.accessibleName(), faint=True), c, spacing=2)) for own in lines for c in own
        }
        self.table, self.status = FilePreview(), label(wrap=True)
        self.table.horizontalHeader().sectionClicked.connect(self._offer_roles)
        key = QShortcut(Qt.Key.Key_Space, self.table, context=Qt.ShortcutContext.WidgetShortcut)
        key.activated.connect(lambda: self._offer_roles(self.table.currentIndex().column()))
        body = card(self.table)
        controls = (row(*(self._fields[control] for control in own), None, spacing=10) for own in lines)
        self.fill(*controls, row(self.orientation, None), body, self.status, grow=body)
        self.resize(min(900, parent.width()), min(600, parent.height()))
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
        kept = ReadOptions(encoding=source.options.encoding) if "sheet" in changes else source.options
        sources[self._file] = replace(source, options=replace(kept, **changes))
        # Read another way, the file has other columns, so their roles are guessed anew.
        self._ask(replace(self._request, sources=tuple(sources), roles=RoleChoices()))

    def _guess_again(self) -> None:
        sources = tuple(replace(source, options=ReadOptions()) for source in self._request.sources)
        self._ask(replace(self._request, sources=sources, roles=RoleChoices()))

    @property
    def _table(self) -> Table | None:
        return self._preview.tables[self._file] if self._file < len(self._preview.tables) else None

    def _offer_roles(self, place: int) -> None:
        table, header = self._table, self.table.horizontalHeader()
        if table is None or table.origin.grid or place < 0:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, title in ROLE_TITLES.items():
            if role != "id" or len(self._request.sources) > 1:
                action = menu.addAction(tr(title), partial(self._give, table, place, role))
                action.setCheckable(True)
                action.setChecked(role == self._given.get(place, "nothing"))
        menu.popup(header.mapToGlobal(QPoint(header.sectionViewportPosition(place), header.height())))

    def _give(self, table: Table, place: int, role: str) -> None:
        self.table.clearSelection()
        self._ask(replace(self._request, roles=with_role(self._preview, self._request.roles, table, place, role)))

    def _show(self, found: Preview) -> None:
        self._preview = found
        self.buttons.button(Button.Ok).setEnabled(found.error is None)
        self._show_file(self._file)

    def _show_file(self, place: int) -> None:
        self._file, found = place, self._preview
        table, chosen = self._table, self._request.sources[place].options
        is_matrix = table is not None and bool(table.origin.grid)
        self._show_options(chosen if table is None else table.origin.reading, table)
        self._fields[self.separator].setVisible(not is_matrix)
        self.separator.show_value(found.separator or self._request.roles.label_separator or "")
        self.orientation.show_across(
            table.origin.truth_across != self._request.roles.swap if table is not None and is_matrix else None
        )
        self._given = {} if table is None or is_matrix else roles_by_column(found, self._request.roles, table)
        titles = {own: tr(ROLE_TITLES[role]) for own, role in self._given.items()}
        for own, model in model_of_scores(found, table).items() if table is not None else ():
            titles[own] = tr("Score of {model}", model=shorten(model, 20))
        cells = Cells((), ()) if table is None else Cells.of(table)
        self.table.show_cells(cells, {own: f"{title} ▾" for own, title in titles.items()}, "" if is_matrix else "▾")
        hint = "" if is_matrix else tr("Click a column's header, or press Space, to say what it holds.")
        self.status.setText(str(found.error or hint))
        self.status.setStyleSheet(f"color: {colours().ink if found.error else colours().faint_ink}")

    def _show_options(self, reading: ReadOptions, table: Table | None) -> None:
        """Those that the file's format has or, if it could not be read, all."""
        sheets = () if table is None else table.origin.sheets
        self.sheet.offer((name, name) for name in sheets or filter(None, [reading.sheet]))
        encodings = dict.fromkeys([*_ENCODINGS, *filter(None, [reading.encoding]), *_more_encodings()])
        self.encoding.offer((name, name.upper()) for name in encodings)
        delimiters = {reading.delimiter: reading.delimiter or ""} | {key: tr(own) for key, own in _DELIMITERS.items()}
        self.delimiter.offer(item for item in delimiters.items() if item[0] is not None)
        for name in ("sheet", "shape", "encoding", "delimiter", "quotes", "header"):
            control, value = getattr(self, name), getattr(reading, name)
            control.show_value(value)
            self._fields[control].setVisible(value is not None or (table is None and name != "sheet"))
        with QSignalBlocker(self.skip):
            self.skip.setValue(reading.skip_lines or 0)
        self._fields[self.skip].setVisible(table is None or reading.skip_lines is not None)
        self._fields[self.file].setVisible(len(self._request.sources) > 1)

    def _apply(self) -> None:
        changed = self._request != self._first
        self._session.submit(with_other_columns(self._request, group_by=()) if changed else self._request)


def _more_encodings() -> list[str]:
    from encodings.aliases import aliases

    return sorted({name for name in aliases.values() if not name.endswith("_codec") and name not in ("mbcs", "rot_13")})
