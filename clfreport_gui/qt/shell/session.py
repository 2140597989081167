"""The window's state: what was asked for, the analysis on show, and the selection."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from clfreport_gui.core.selection import Selection
from clfreport_gui.goals import Goal
from clfreport_gui.messages import HalfOfTheData, Question, Remedy, UserError
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.gathering import gathered
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import OF_MODELS, Request, Source, ViewOptions

if TYPE_CHECKING:
    from clfreport_gui.pipeline.analysis import Analysis

# Choices that speak of particular classes or models, and lose their meaning with other columns.
_FOR_THESE_COLUMNS: dict[str, Any] = dict.fromkeys(
    ("labels", "positive", "score_kind", "score_direction", "prevalence")
)
_FOR_THESE_COLUMNS |= OF_MODELS | {"area": (), "tune_where": ()}
_FOR_THESE_COLUMNS |= {"target_names": (), "shift": 0, "map_true": (), "map_pred": (), "group": None, "run": None}
_FOR_THESE_COLUMNS |= {"measures": ViewOptions.measures, "verdict_on": None, "unit": None, "round": False}


class Session(QObject):
    changed = Signal()  # there is a new analysis
    selected = Signal()
    failed = Signal(UserError)
    editor_wanted = Signal(str, Request)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.analysis: Analysis | None = None
        self.selection = Selection()
        self.cache = Cache()  # for the analysis thread alone
        self.refusal: tuple[Request, UserError] | None = None
        self._wanted = Request()
        self.task = Task(self, "analysis")
        self.task.done.connect(self._show)
        self.task.failed.connect(self._refuse)

    @property
    def request(self) -> Request:
        """The latest one that stands: under way, or else on show."""
        if self.task.running:
            return self._wanted
        return self.analysis.request if self.analysis else Request()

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
        request = self.request.opening(gathered(sources)).changed(**choices)
        if self.refusal and isinstance(self.refusal[1], HalfOfTheData) and not choices:
            self._join(self.refusal[0], request, alone_first=True)
        else:
            self.submit(request)

    def drop(self, sources: Sequence[Source]) -> None:
        """Predictions for the samples on show become further models; anything else is opened."""
        if self.analysis and not (self.refusal and isinstance(self.refusal[1], Question)):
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
        if self.analysis:
            self.changed.emit()  # controls go back to the choices on show

    def forget_refusal(self) -> None:
        self.refusal = None
        self.task.running_changed.emit()  # for what waits for a current report

    def clear_selection(self) -> None:
        self.select(Selection())

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selected.emit()

    def _show(self, analysis: "Analysis") -> None:
        before, self.analysis, self.refusal = self.analysis, analysis, None
        same_classes = before and before.result.report.all_labels == analysis.result.report.all_labels
        if not (before and same_classes and before.title == analysis.title and _can_show(analysis, self.selection)):
            self.selection = Selection()
        self.changed.emit()

    def _refuse(self, error: UserError) -> None:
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
        and not (selection.change and len(analysis.models) == 1)
    )
