"""The menu bar, whose actions the workspace's buttons share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from clfreport_gui.examples import EXAMPLES
from clfreport_gui.messages import LANGUAGES, tr
from clfreport_gui.qt.kit.theme import THEMES
from clfreport_gui.qt.kit.widgets import without_shortcut
from clfreport_gui.qt.shell.opener import recent_title
from clfreport_gui.typed_matrix import typed_in

if TYPE_CHECKING:
    from clfreport_gui.qt.shell.main_window import MainWindow
    from clfreport_gui.qt.shell.workspace import Workspace

Key = QKeySequence.StandardKey


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._need_report: list[QAction] = []
        self._add_file_menu()
        self._add_edit_menu()
        self._add_view_menu()
        menu = self.addMenu(tr("&Help"))
        self._action(menu, tr("&What the numbers mean"), partial(self._help, "show_guide"), "F1", always=True)
        self._action(menu, tr("&About"), partial(self._help, "show_about"), always=True).setMenuRole(
            QAction.MenuRole.AboutRole
        )
        self._session.task.running_changed.connect(self._refresh)
        self._session.changed.connect(self._refresh)
        self._refresh()

    def _action(
        self, menu: QMenu, text: str, do: Callable[[], object], keys: Key | str = "", *, always: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        if not always:
            self._need_report.append(action)
        return action

    def _add_file_menu(self) -> None:
        opener, session, menu = self._window.opener, self._session, self.addMenu(tr("&File"))
        self.open = self._action(menu, tr("&Open…"), opener.choose_files, Key.Open, always=True)
        self._action(menu, tr("Open &folder…"), opener.choose_folder, always=True)
        self._recent = menu.addMenu(tr("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        examples = menu.addMenu(tr("Open e&xample"))
        for example in EXAMPLES:
            self._action(examples, tr(example.title), partial(opener.open_example, example), always=True)
        self._action(menu, tr("&Type a matrix"), opener.type_matrix, Key.New, always=True)
        menu.addSeparator()
        self._action(menu, tr("&Add a model…"), lambda: opener.choose_more(session.request), "Ctrl+Shift+O")
        self._action(menu, tr("Re&load"), session.reload, "F5", always=True)
        self._watch = self._action(menu, tr("Reload &when files change"), self._toggle_watch, always=True)
        self._watch.setCheckable(True)
        self._watch.setChecked(self._window.is_live)
        self._action(menu, tr("Start afres&h"), session.start_afresh)
        self._action(menu, tr("&Stop or clear selection"), self._escape, "Esc", always=True)
        menu.addSeparator()
        self._action(menu, tr("Sa&ve analysis…"), self._window.exporter.save_analysis, "F12")
        self.export = menu.addMenu(tr("&Export"))
        self._exports = {
            (subject, figure): self._action(
                self.export, title, partial(self._window.exporter.ask, subject, figure), keys
            )
            for subject, figure, title, keys in (
                ("report", False, tr("&Report…"), "Ctrl+S"),
                ("matrix", True, tr("Matrix as a f&igure…"), "Ctrl+Shift+S"),
                ("matrix", False, tr("Matrix as a t&able…"), ""),
                ("confusions", False, tr("&Confusions…"), ""),
                ("groups", False, tr("&Groups…"), ""),
                ("scores", False, tr("Measures of the &scores…"), ""),
                ("curves", True, tr("C&urve on show…"), ""),
                ("curves", False, tr("&Points of the curves…"), ""),
                ("models", False, tr("&Table of models…"), "Ctrl+T"),
                ("models", True, tr("P&lot of models…"), ""),
                ("runs", False, tr("Ru&ns…"), ""),
                ("comparison", False, tr("C&omparison…"), ""),
                ("comparison", True, tr("&Difference heatmap…"), ""),
            )
        }
        self._examples = self._action(
            self.export, tr("&Web page with examples of mistakes…"), self._window.exporter.ask_for_examples
        )
        menu.addSeparator()
        self._action(menu, tr("&Quit"), self._window.close, "Ctrl+Q", always=True).setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _add_edit_menu(self) -> None:
        exporter, menu = self._window.exporter, self.addMenu(tr("&Edit"))
        self._undo = self._action(menu, tr("U&ndo"), lambda: self._session.step(back=True), Key.Undo)
        self._redo = self._action(menu, tr("R&edo"), lambda: self._session.step(back=False))
        self._redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        menu.addSeparator()
        self._action(menu, tr("&Copy"), self._copy, Key.Copy)
        copies = [
            self._action(menu, tr("Copy &report"), exporter.copy_report, "Ctrl+Shift+C"),
            self._action(menu, tr("Copy as Mar&kdown"), partial(exporter.copy_as, "markdown")),
            self._action(menu, tr("Copy as LaTe&X"), partial(exporter.copy_as, "latex")),
            self._action(menu, tr("Copy &figure"), exporter.copy_figure),
            self._action(menu, tr("Copy as co&mmand"), exporter.copy_command),
        ]
        self.of_heatmap = [copies[3], self._exports["matrix", True], self._exports["matrix", False]]
        self.of_curves = [copies[3], self._exports["curves", True], self._exports["curves", False]]
        self.export.addSeparator()
        self.export.addActions(copies)
        self.paste = self._action(menu, tr("&Paste predictions"), self._paste, Key.Paste, always=True)
        menu.addSeparator()
        self.swap = self._action(menu, tr("&Swap truth and prediction"), self._swap)
        self.columns = self._action(menu, tr("&Data…"), partial(self._edit, "columns"), "Ctrl+K")
        self.labels = self._action(menu, tr("&Labels…"), partial(self._edit, "labels"), "Ctrl+L")
        self.population = self._action(menu, tr("Pop&ulation…"), partial(self._edit, "population"))
        self.filter = self._action(menu, tr("F&ilter…"), self._filter, "Ctrl+Shift+F")

    def _add_view_menu(self) -> None:
        session, menu = self._session, self.addMenu(tr("&View"))
        self._intervals = self._action(
            menu, tr("95% &intervals"), lambda: session.change(intervals=not session.request.report.intervals), "Ctrl+I"
        )
        self._intervals.setCheckable(True)
        self._percent = self._action(
            menu, tr("&Percentages"), lambda: session.change(percent=not session.shown.numbers.percent)
        )
        self._percent.setCheckable(True)
        self._action(menu, tr("&Find a class"), partial(self._in_workspace, lambda own: own.find_class()), Key.Find)
        menu.addSeparator()
        for title, do, keys in (
            (tr("&Maximise or restore the pane"), lambda own: own.panes.focused.maximise.click(), "Ctrl+M"),
            (tr("Fold or unfold the &rows"), lambda own: own.panes.below.fold.click(), "Ctrl+R"),
            (tr("R&eset the layout"), lambda own: own.panes.reset(), ""),
        ):
            self._action(menu, title, partial(self._in_workspace, do), keys)
        menu.addSeparator()
        system = {"system": tr(THEMES["system"])}
        self._add_preference(menu.addMenu(tr("&Theme")), "theme", {key: tr(title) for key, title in THEMES.items()})
        self._add_preference(menu.addMenu("&Language / 语言"), "language", system | LANGUAGES)

    def _add_preference(self, menu: QMenu, key: str, titles: dict[str, str]) -> None:
        group, chosen = QActionGroup(menu), self._window.settings.choice(key, titles)
        for value, title in titles.items():
            # Not at once: it replaces this very menu.
            later = partial(QTimer.singleShot, 0, self._window, partial(self._window.set_preference, key, value))
            action = group.addAction(self._action(menu, title, later, always=True))
            action.setCheckable(True)
            action.setChecked(value == chosen)

    def _list_recent(self) -> None:
        self._recent.clear()
        for paths in self._window.opener.recent():
            title = without_shortcut(recent_title(paths))
            self._action(self._recent, title, partial(self._window.opener.open_recent, paths), always=True)
        if self._recent.isEmpty():
            self._recent.addAction(tr("No recent files")).setEnabled(False)

    def _refresh(self) -> None:
        """While work is under way the report on show is stale, so it can't be exported or built on."""
        for action in self._need_report:
            action.setEnabled(self._session.is_current)
        self._undo.setEnabled(self._session.is_current and bool(self._session.history.past))
        self._redo.setEnabled(self._session.is_current and bool(self._session.history.future))
        self._intervals.setChecked(self._session.request.report.intervals)
        self.columns.setEnabled(self._session.is_current and not typed_in(self._session.request))
        analysis = self._session.analysis
        self._percent.setChecked(bool(analysis and analysis.numbers.percent))
        self._examples.setVisible(bool(analysis and analysis.columns.can_filter))
        self.filter.setEnabled(self._session.is_current and analysis is not None and analysis.columns.can_filter)
        self.population.setVisible(not (analysis and (analysis.predictions.multilabel or analysis.dataset.tagging)))
        scoring = analysis and analysis.result.evaluation.scoring
        present = {
            "groups": analysis and analysis.groups,
            "scores": scoring,
            "curves": scoring,
            "models": analysis and analysis.comparison,
            "runs": analysis and analysis.comparison and analysis.comparison.has_runs,
            "comparison": analysis and len(analysis.models) > 1,
        }
        for (subject, _), action in self._exports.items():
            action.setVisible(bool(present.get(subject, True)))
        self._exports["curves", True].setVisible(
            bool(analysis and any(own.evaluation.scoring for own in analysis.results))
        )

    def _toggle_watch(self) -> None:
        self._window.settings.store("live", "on" if self._watch.isChecked() else "off")
        self._window.live.set_on(self._watch.isChecked())

    def _escape(self) -> None:
        workspace = self._window.workspace
        if self._window.status.cancel():
            return
        if workspace and (pane := workspace.panes.maximised):
            pane.maximise.setChecked(False)
        else:
            self._session.clear_selection()

    def _copy(self) -> None:
        getattr(QApplication.focusWidget(), "copy", self._window.exporter.copy_report)()

    def _paste(self) -> None:
        take = getattr(QApplication.focusWidget(), "take_paste", None)
        if not (take and take(QApplication.clipboard().text())):
            self._window.opener.paste()

    def _in_workspace(self, do: Callable[["Workspace"], object]) -> None:
        if workspace := self._window.workspace:
            do(workspace)

    def _swap(self) -> None:
        self._session.change(swap=not self._session.request.roles.swap, model=None, baseline=None)

    def _edit(self, editor: str) -> None:
        self._window.open_editor(editor, self._session.request)

    def _filter(self) -> None:
        from clfreport_gui.qt.dialogs.filter_dialog import FilterDialog

        FilterDialog(self._window, self._session).open()

    def _help(self, page: str) -> None:
        from clfreport_gui.qt.dialogs import help_pages

        getattr(help_pages, page)(self._window)
