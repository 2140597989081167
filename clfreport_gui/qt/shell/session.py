"""The window's state: what was asked for, the analysis on show, and the selection."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from clfreport_gui.core.selection import Selection
from clfreport_gui.goals import Goal
from clfreport_gui.messages import HalfOfTheData, Question, Remedy, UserError, tr
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.gathering import gathered, is_analysis
from clfreport_gui.qt.shell.history import History
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import OF_MODELS, Request, Source, ViewOptions

if TYPE_CHECKING:
    from clfreport_gui.pipeline.analysis import Analysis

# Choices that speak of particular classes or models, and lose their meaning with other columns.
_FOR_THESE_COLUMNS: dict[str, Any] = dict.fromkeys(("labels", "positive", "score_kind", "prevalence"))
_FOR_THESE_COLUMNS |= OF_MODELS | {"area": (), "tune_where": ()}
_FOR_THESE_COLUMNS |= {"target_names": (), "shift": 0, "map_true": (), "map_pred": (), "group": None, "run": None}
_FOR_THESE_COLUMNS |= {"measures": ViewOptions.measures, "verdict_on": None, "unit": None, "round": False}


@dataclass(frozen=True)
class Aside:
    """A line about the session, and not about the data. Each link is a title, and what it does."""

    text: str
    links: tuple[tuple[str, Callable[[], object]], ...] = ()
    lasts: bool = True  # past a change of the choices


class Session(QObject):
    changed = Signal()  # there is a new analysis
    selected = Signal()
    aside_changed = Signal()
    row_chosen = Signal(object, int)  # a list of rows, and a place in it
    failed = Signal(UserError)
    editor_wanted = Signal(str, Request)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.analysis: Analysis | None = None
        self.selection = Selection()
        self.cache = Cache()  # for the analysis thread alone
        self.refusal: tuple[Request, UserError] | None = None
        self.aside: Aside | None = None
        self.history = History()
        self.saved_as: tuple[Path, tuple[Source, ...]] | None = None  # an analysis file, and the data that it is of
        self.tab: str | None = None  # that the window is to show with the next report
        self.first = self._wanted = Request()  # what a file is opened with before any other
        self._stepping: tuple[Request, bool] | None = None  # where undo or redo is going, and whether back
        self._restored: Request | None = None
        self.task = Task(self, "analysis")
        self.task.done.connect(self._show)
        self.task.failed.connect(self._refuse)

    @property
    def request(self) -> Request:
        """The latest one that stands: under way, or else on show."""
        if self.task.running:
            return self._wanted
        return self.analysis.request if self.analysis else self.first

    @property
    def shown(self) -> "Analysis":
        assert self.analysis
        return self.analysis

    @property
    def is_current(self) -> bool:
        """Whether the report is in sight, and of the latest request."""
        is_asking = self.refusal is not None and isinstance(self.refusal[1], Question)
        return self.analysis is not None and not self.task.running and not is_asking

    @property
    def is_opening(self) -> bool:
        """Whether other files than those on show are being read."""
        return self.task.running and (not self.analysis or self._wanted.sources != self.analysis.request.sources)

    def open(self, sources: Sequence[Source], **choices: Any) -> None:
        """Files that complete one which was only half of the data are opened with it."""
        request, self.saved_as = self.request.opening(gathered(sources)).changed(**choices), None
        if is_analysis(sources[0]):
            self._open_analysis(sources[0])
        elif self.refusal and isinstance(self.refusal[1], HalfOfTheData) and not choices:
            self._join(self.refusal[0], request, alone_first=True)
        else:
            self.submit(request)

    def _open_analysis(self, source: Source) -> None:
        def work() -> "Analysis":
            from clfreport_gui.pipeline.analysis import analyse
            from clfreport_gui.pipeline.saved import read_analysis

            saved = read_analysis(source)
            try:
                analysis = analyse(saved.request, self.cache)
            except UserError as error:
                error.request = saved.request
                raise
            finally:
                self.tab = saved.tab
            self.saved_as = (source.path, analysis.request.sources) if source.path else None
            return analysis

        self._start(self.request.opening((source,)), work, interrupt=True)

    def restore(self, request: Request, tab: str | None) -> None:
        self.tab = tab
        self.submit(request)

    def reopen(self, sources: Sequence[Source], choices: dict[str, Any]) -> None:
        """With the choices last made for these files, if they still fit."""
        plain = self.request.opening(gathered(sources))

        def work() -> "Analysis":
            from clfreport_gui.pipeline.analysis import analyse
            from clfreport_gui.pipeline.saved import with_remembered

            with suppress(UserError):
                analysis = analyse(with_remembered(plain, choices), self.cache)
                self._restored = analysis.request
                return analysis
            return analyse(plain, self.cache)

        self._start(plain, work, interrupt=True)

    def start_afresh(self) -> None:
        self.set_aside(None)
        self.submit(self.request.afresh())

    def step(self, *, back: bool) -> None:
        if self.is_current and (request := self.history.step(self.request, back=back)):
            self._stepping = request, back
            self.submit(request)

    def adopt(self, analysis: "Analysis", cache: Cache) -> None:
        """An analysis that was made apart from the session's own."""
        self.cache = cache
        self._show(analysis)

    def set_aside(self, aside: Aside | None) -> None:
        self.aside = aside
        self.aside_changed.emit()

    def drop(self, sources: Sequence[Source]) -> None:
        """Predictions for the samples on show become further models; anything else is opened."""
        if (
            self.analysis
            and not (self.refusal and isinstance(self.refusal[1], Question))
            and not is_analysis(sources[0])
        ):
            self._join(self.analysis.request, self.request.opening(gathered(sources)), alone_first=False)
        else:
            self.open(sources)

    def add(self, base: Request, sources: Sequence[Source]) -> None:
        self.submit(base.adding(tuple(sources)))

    def _join(self, base: Request, alone: Request, *, alone_first: bool) -> None:
        def work() -> "Analysis":
            from clfreport_gui.pipeline.added_files import analyse_beside

            return analyse_beside(base, alone, self.cache, alone_first=alone_first)

        self._start(alone, work, interrupt=True)

    def reload(self) -> None:
        """After a file was refused, it is the one that the user has been mending."""
        request = self.request
        if self.refusal and self.refusal[0].sources != request.sources:
            request = self.refusal[0]
        if request.sources:
            self.submit(request.changed(sources=tuple(source.reopened() for source in request.sources)))

    def change(self, **changes: Any) -> None:
        request = self.request.changed(**changes)
        if request != self.request:
            self.submit(request, interrupt="threshold" not in changes)

    def move_threshold(self, choice: float | Goal | None) -> None:
        """That of the model on show: to a value, to a goal, or back to its default."""
        from clfreport_gui.pipeline.thresholds import for_one_model

        self.change(**for_one_model(self.request.scope, self.shown.with_thresholds, self.shown.result.name, choice))

    def change_columns(self, **changes: Any) -> None:
        self.submit(with_other_columns(self.request, **changes))

    def apply(self, remedy: Remedy, request: Request) -> None:
        if remedy.changes:
            self.submit(request.changed(**remedy.changes))
        if remedy.opens == "unpredicted":
            self.select(Selection(cell=(None, len(self.shown.predictions.classes))))
        elif remedy.opens:
            self.editor_wanted.emit(remedy.opens, request)

    def submit(self, request: Request, *, interrupt: bool = True) -> None:
        def work() -> "Analysis":
            from clfreport_gui.pipeline.analysis import analyse

            return analyse(request, self.cache)

        self._start(request, work, interrupt=interrupt)

    def _start(self, request: Request, work: Callable[[], "Analysis"], *, interrupt: bool) -> None:
        self._wanted = request
        self.task.start(work, interrupt=interrupt)

    def cancel(self) -> None:
        self.task.cancel()
        self._take_back_step()
        if self.analysis:
            self.changed.emit()  # controls go back to the choices on show

    def _take_back_step(self) -> None:
        if self._stepping:
            self.history.step(self._stepping[0], back=not self._stepping[1])
            self._stepping = None

    def forget_refusal(self) -> None:
        self.refusal = None
        self.task.running_changed.emit()  # for what waits for a current report

    def clear_selection(self) -> None:
        if self.analysis:
            self.row_chosen.emit(None, 0)
        self.select(Selection())

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selected.emit()

    def _show(self, analysis: "Analysis") -> None:
        before, self.analysis, self.refusal = self.analysis, analysis, None
        if before and not (self._stepping and self._stepping[0] is analysis.request):
            self.history.note(
                before.request, analysis.request, is_held=QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
            )
        self._stepping = None
        if self._restored is analysis.request:
            text = tr("The choices that you last made for these files are restored.")
            self.set_aside(Aside(text, ((tr("Start afresh"), self.start_afresh),), lasts=False))
        elif (
            self.aside
            and before
            and (
                before.versions != analysis.versions
                or not (self.aside.lasts or before.result.evaluation is analysis.result.evaluation)
            )
        ):
            self.set_aside(None)
        same_classes = before and before.result.report.all_labels == analysis.result.report.all_labels
        if not (before and same_classes and before.title == analysis.title and _can_show(analysis, self.selection)):
            self.selection = Selection()
        self.changed.emit()

    def _refuse(self, error: UserError) -> None:
        self._take_back_step()
        if self.analysis:
            self.changed.emit()
        self.refusal = error.request or self._wanted, error
        self.failed.emit(error)


def with_other_columns(request: Request, **changes: Any) -> Request:
    return request.changed(**_FOR_THESE_COLUMNS | changes)


def _can_show(analysis: "Analysis", selection: Selection) -> bool:
    report = analysis.result.report
    return (
        selection.code in (None, *report.position)
        and selection.summary
        in (None, "accuracy", *report.summaries, *(["roc_auc"] if analysis.result.evaluation.scoring else []))
        and selection.metric in (None, *report.values)
        and (selection.rows is None or selection.rows.evaluation is analysis.result.evaluation)
        and not (selection.change and len(analysis.models) == 1)
    )
