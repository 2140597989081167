import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QFrame, QLabel, QLineEdit, QMenu, QPushButton

from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.shell.main_window import MainWindow
from clfreport_gui.qt.shell.tasks import Task

LEFT = Qt.MouseButton.LeftButton


class User:
    """Works the window with clicks and keys, and reads what it shows."""

    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, MainWindow()
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitActive(self.window).__enter__()

    @property
    def space(self):
        return self.window.workspace

    def wait(self):
        """Until all work is done and on the screen."""

        def at_rest():
            figures = [view for view in self.window.findChildren(FigureView) if view.isVisible()]
            busy = self.window.builder.isActive() or any(task.running for task in self.window.findChildren(Task))
            return not busy and all(view.is_up_to_date for view in figures)

        for _ in range(3):
            self.qtbot.waitUntil(at_rest, timeout=20_000)
            self.qtbot.wait(2)

    def keys(self, sequence, wait=True):
        self.window.activateWindow()
        self.qtbot.wait(1)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(sequence))
        if wait:
            self.wait()

    def type(self, widget, text):
        widget.setFocus()
        QTest.keySequence(widget, QKeySequence("Ctrl+A"))
        QTest.keyClicks(widget, str(text))
        QTest.keyClick(widget, Qt.Key.Key_Return)

    def dialog(self, kind=QDialog):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()][-1]

    def pick_file(self, path, wait=True):
        name = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)
        if wait:
            self.wait()

    def open(self, path, wait=True):
        self.keys("Ctrl+O", wait=False)
        self.pick_file(path, wait)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(self.window.rect().center(), *details))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(self.window.rect().center()), *details))
        self.wait()

    def click(self, widget, pos=None):
        QTest.mouseClick(widget, LEFT, pos=pos or widget.rect().center())
        self.wait()

    def tick(self, box):
        self.click(box, box.rect().adjusted(0, 0, 16 - box.width(), 0).center())

    def press(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        self.click(next(button for button in buttons if button.isVisible() and button.text().startswith(text)))

    def menu(self, title, text):
        # In PySide6 6.9, QAction.menu() makes Python the menu's owner.
        opens = {own.menuAction(): own for own in self.window.menus.findChildren(QMenu)}
        menu = next(opens[action] for action in self.window.menus.actions() if action.text().replace("&", "") == title)
        for part in text.split(" > "):
            action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(part))
            menu.popup(self.window.pos())
            if submenu := opens.get(action):
                menu.hide()
                menu = submenu
        self.click(menu, menu.actionGeometry(action).center())

    def pick(self, button, text):
        """From a button's menu."""
        menu = button.menu()
        menu.popup(self.window.pos())
        action = next(action for action in menu.actions() if action.text().startswith(text))
        self.click(menu, menu.actionGeometry(action).center())

    def choose(self, box, text):
        box.showPopup()
        index = box.model().index(next(n for n in range(box.count()) if box.itemText(n).startswith(text)), 0)
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def tab(self, page):
        bar = self.space.tabs.bar
        self.click(bar, bar.tabRect(self.space.tabs.indexOf(page)).center())

    def click_cell(self, view, row, column):
        view.scrollTo(index := view.model().index(row, column))
        self.click(view.viewport(), view.visualRect(index).center())

    def edit_cell(self, view, row, column, text):
        self.click_cell(view, row, column)
        QTest.keyClick(view, Qt.Key.Key_F2)
        self.type(view.indexWidget(view.currentIndex()) or view.focusWidget(), text)
        self.wait()

    def click_header(self, view, title):
        header, section = view.horizontalHeader(), view.table.titles.index(title)
        view.scrollTo(view.model().index(0, section))
        area = header.rect().adjusted(header.sectionViewportPosition(section), 0, 0, 0)
        area.setWidth(header.sectionSize(section))
        self.click(header.viewport(), area.center())

    def click_heatmap(self, row, column, view=None):
        view = view or self.space.matrix.heatmap
        self.click(view, view.frames[""].point(column + 0.5, row + 0.5).toPoint())

    def cells(self, view):
        model = view.model()
        for _ in range(2):  # asking for a cell is what fetches it
            self.wait()
            texts = [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]
        return texts

    @property
    def report(self):
        halves = self.space.report.classes, self.space.report.summaries
        return {row[0]: row[1:] for half in halves for row in self.cells(half)}

    def rows(self, *titles):
        view = self.space.rows.table
        return [tuple(row[view.table.titles.index(title)] for title in titles) for row in self.cells(view)]

    def strips(self, tone):
        frames = [frame for frame in self.window.findChildren(QFrame) if frame.property("tone") == tone]
        return " ".join(frame.findChild(QLabel).text() for frame in frames if frame.isVisible())

    def leave(self):
        self.window.close()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def new_user(qtbot, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    users = []

    def new_user():
        if users:
            users.pop().leave()
        users.append(User(qtbot))
        return users[0]

    yield new_user
    users.pop().leave()
    QApplication.clipboard().clear()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def user(new_user):
    return new_user()
