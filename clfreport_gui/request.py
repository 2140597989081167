"""Everything the user can choose, grouped by the stage of the pipeline that it affects.

`None` means "guess". A stage is redone only when its group, or an earlier one, has changed.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from clfreport_gui.messages import mark
from clfreport_gui.schema import ReadOptions, Schema

SCORE_KINDS = {
    "probability": mark("Probability"),
    "logit": mark("Logit"),
    "confidence": mark("Confidence of the winner"),
    "other": mark("Measurement"),
}
CELL_TITLES = {
    "count": mark("Counts"),
    "true": mark("Share of true class"),
    "predicted": mark("Share of predicted class"),
    "all": mark("Share of all"),
    "both": mark("Counts and share of true class"),
}
ORDER_TITLES = {
    "report": mark("Label order"),
    "support": mark("Largest first"),
    "f1": mark("Weakest first"),
    "confusion": mark("Confused together"),
}
SHAPES = {"rows": mark("A row for each sample"), "matrix": mark("A confusion matrix")}
MEASURE_TITLES = {
    "accuracy": mark("Accuracy"),
    "balanced_accuracy": mark("Balanced accuracy"),
    "precision": mark("Precision"),
    "recall": mark("Recall"),
    "specificity": mark("Specificity"),
    "npv": mark("NPV"),
    "f1": mark("F1"),
    "lr_positive": mark("LR+"),
    "lr_negative": mark("LR−"),
    "macro_precision": mark("Macro precision"),
    "macro_recall": mark("Macro recall"),
    "macro_f1": mark("Macro F1"),
    "weighted_precision": mark("Weighted precision"),
    "weighted_recall": mark("Weighted recall"),
    "weighted_f1": mark("Weighted F1"),
    "micro_precision": mark("Micro precision"),
    "micro_recall": mark("Micro recall"),
    "micro_f1": mark("Micro F1"),
    "mcc": mark("MCC"),
    "kappa": mark("Cohen's kappa"),
    "kappa_linear": mark("Linear kappa"),
    "kappa_quadratic": mark("Quadratic kappa"),
    "mae": mark("Mean absolute error"),
    "within_one": mark("Within one"),
    "invalid_rate": mark("Invalid rate"),
    "roc_auc": mark("ROC AUC"),
    "average_precision": mark("Average precision"),
    "log_loss": mark("Log loss"),
    "brier_score": mark("Brier score"),
}
ORDINAL = ("kappa_linear", "kappa_quadratic", "mae", "within_one")  # measures for classes that have an order
UNITS = {"entity": mark("Entities"), "strict-entity": mark("Entities, strictly"), "token": mark("Tokens")}
DIRECTIONS = {"high": mark("High values are positive"), "low": mark("Low values are positive")}
PLOTS = {
    "roc": mark("ROC"),
    "pr": mark("Precision and recall"),
    "threshold": mark("Against the threshold"),
    "calibration": mark("Calibration"),
    "distribution": mark("Scores by class"),
}
TERM_TITLES = {
    "ml": mark("Machine learning"),
    "medicine": mark("Medicine"),
    "mapping": mark("Mapping"),
    "agreement": mark("Agreement of two raters"),
}
PALETTE_TITLES = {"standard": mark("Blue and orange"), "blues": mark("Blues"), "grey": mark("Grey")}
EVERY_MODEL = ""  # in place of a model's name
MAX_DIGITS = 15


@dataclass(frozen=True)
class Source:
    """A file or folder, or bytes from the clipboard or standard input."""

    name: str
    path: Path | None = None
    data: bytes | None = field(default=None, repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    members: tuple[Path, ...] = ()  # of a folder: the only files to read
    fingerprint: str | None = None  # of what it held when the analysis was saved
    # A file opened again may have changed, so it is another source.
    opening: object = field(default_factory=object, repr=False)

    @property
    def paths(self) -> tuple[Path, ...]:
        """What the user opened."""
        return self.members or ((self.path,) if self.path else ())

    def reopened(self) -> Self:
        return replace(self, opening=object() if self.path else self.opening, fingerprint=None)

    @classmethod
    def at(cls, path: str | Path) -> Self:
        location = Path(path).absolute()
        return cls(location.name or str(path), location)


@dataclass(frozen=True)
class RoleChoices:
    """Columns by name, position or pattern. An empty name means "none"."""

    true: str | None = None
    pred: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    weight: str | None = None
    count: str | None = None
    id: tuple[str, ...] = ()
    swap: bool = False
    label_separator: str | None = None
    round: bool = False  # the predictions are measurements, to be rounded to classes
    model_column: tuple[str, ...] = ()
    run_column: tuple[str, ...] = ()


@dataclass(frozen=True)
class LabelOptions:
    mapping: tuple[tuple[str, str], ...] = ()
    map_true: tuple[tuple[str, str], ...] = ()
    map_pred: tuple[tuple[str, str], ...] = ()
    ignore: tuple[str, ...] = ()
    shift: int = 0
    exact_labels: bool = False
    skip_unpredicted: bool = False
    answer_pattern: str | None = None
    known_only: bool = False  # a prediction that is no true label is invalid
    positive: str | None = None
    score_kind: str | None = None
    score_direction: tuple[tuple[str, str], ...] = ()  # by model, of measurements: one of DIRECTIONS


@dataclass(frozen=True)
class Scope:
    """Which rows are counted, where scores are cut, and the population that the rows stand for."""

    threshold: tuple[tuple[str, float], ...] = ()  # by model
    tune: tuple[tuple[str, str], ...] = ()  # by model: the goal that finds its threshold
    tune_where: tuple[str, ...] = ()
    tune_each_label: bool = False
    prevalence: float | None = None
    area: tuple[tuple[str, float], ...] = ()  # by predicted class
    where: tuple[str, ...] = ()  # filters; an empty one lifts the guessed split
    distinct: bool = False
    group_by: tuple[str, ...] = ()
    group: str | None = None
    run: str | None = None
    unit: str | None = None  # one of UNITS; by default entities where there are tags


@dataclass(frozen=True)
class ReportOptions:
    labels: tuple[str, ...] | None = None
    target_names: tuple[str, ...] = ()  # by position, as scikit-learn takes them
    names: tuple[tuple[str, str], ...] = ()  # by label
    zero_division: str = "0"
    metrics: tuple[str, ...] = ()
    intervals: bool = False
    mean_sd: bool = False
    terms: str = "ml"


@dataclass(frozen=True)
class ViewOptions:
    digits: int = 2
    percent: bool | None = None  # by default as the terms have it
    model: str | None = None
    baseline: str | None = None
    measures: tuple[str, ...] = ()  # by default those that suit the data
    verdict_on: str | None = None  # by default the first of the measures
    cells: str = "count"
    order: str = "report"
    plot: str | None = None  # by default the first that the scores allow
    images: str | None = None  # the folder that image paths start from; by default beside the predictions


@dataclass(frozen=True)
class FigureStyle:
    """Of exported figures. The window's heatmap follows only `margins`."""

    title: str = ""
    x_title: str | None = None
    y_title: str | None = None
    palette: str = "standard"
    transpose: bool = False
    margins: bool = False
    colour_bar: bool = True
    font: str | None = None
    font_size: float = 9.0
    figure_size: tuple[float, float] | None = None  # in inches; by default it follows the classes and their names
    dpi: int = 300


@dataclass(frozen=True)
class Pinned:
    """Columns that are settled already, and the choices for which they hold."""

    schema: Schema
    roles: RoleChoices
    readings: tuple[ReadOptions, ...]


@dataclass(frozen=True)
class Request:
    sources: tuple[Source, ...] = ()
    roles: RoleChoices = RoleChoices()
    labelling: LabelOptions = LabelOptions()
    scope: Scope = Scope()
    report: ReportOptions = ReportOptions()
    view: ViewOptions = ViewOptions()
    figure: FigureStyle = FigureStyle()
    pinned: Pinned | None = None

    @property
    def readings(self) -> tuple[ReadOptions, ...]:
        return tuple(source.options for source in self.sources)

    @property
    def schema(self) -> Schema | None:
        """What takes the place of guessing, until other columns are chosen."""
        pinned = self.pinned
        return pinned.schema if pinned and (pinned.roles, pinned.readings) == (self.roles, self.readings) else None

    def pinning(self, schema: Schema) -> Self:
        return replace(self, pinned=Pinned(schema, self.roles, self.readings))

    def choices(self) -> dict[str, Any]:
        """Every choice but the sources, by its own name."""
        return {name: value for group in _GROUPS for name, value in vars(getattr(self, group)).items()}

    def changed(self, **changes: Any) -> Self:
        """A copy with these choices, whichever groups they belong to. `readings` has each source's options."""
        groups = {"sources": changes.pop("sources", self.sources)}
        if readings := changes.pop("readings", None):
            pairs = zip(groups["sources"], readings, strict=True)
            groups["sources"] = tuple(replace(source, options=options) for source, options in pairs)
        for name in _GROUPS:
            group = getattr(self, name)
            own = {item.name: changes.pop(item.name) for item in fields(group) if item.name in changes}
            groups[name] = replace(group, **own)
        if changes:
            raise TypeError(f"unknown choices: {sorted(changes)}")
        return replace(self, **groups)

    def adding(self, sources: tuple[Source, ...]) -> Self:
        """With more files of predictions. A chosen prediction column would shut their models out."""
        return self.changed(sources=self.sources + sources, pred=(), score=(), **OF_MODELS)

    def opening(self, sources: tuple[Source, ...]) -> "Request":
        """A request for other files: the way of showing a report carries over, choices about data don't."""
        metrics = tuple(key for key in self.report.metrics if key not in ORDINAL)
        return Request(sources).changed(**self.look, metrics=metrics, intervals=self.report.intervals)

    @property
    def look(self) -> dict[str, Any]:
        """The choices that say nothing about the data."""
        style = {name: value for name, value in vars(self.figure).items() if not name.endswith("title")}
        return {name: getattr(self.view, name) for name in ("digits", "percent", "cells")} | style

    def afresh(self) -> "Request":
        """The same files, with everything about them guessed again."""
        return self.opening(tuple(replace(own, options=ReadOptions()) if own.path else own for own in self.sources))


# The choices that name models, as they are before any is made.
OF_MODELS: dict[str, Any] = {"model": None, "baseline": None, "threshold": (), "tune": (), "score_direction": ()}
_GROUPS = tuple(item.name for item in fields(Request) if item.name not in ("sources", "pinned"))
ALLOWED: dict[str, Collection[str]] = {
    "shape": SHAPES,
    "score_kind": SCORE_KINDS,
    "unit": UNITS,
    "zero_division": ("0", "1", "nan"),
    "terms": TERM_TITLES,
    "measures": MEASURE_TITLES,
    "verdict_on": MEASURE_TITLES,
    "cells": CELL_TITLES,
    "order": ORDER_TITLES,
    "plot": PLOTS,
    "palette": PALETTE_TITLES,
}
RANGES: dict[str, tuple[float, float]] = {
    "digits": (0, MAX_DIGITS),
    "skip_lines": (0, 10**9),
    "file": (0, 10**6),
    "font_size": (4, 32),
    "figure_size": (1.5, 40),
    "dpi": (50, 1200),
}
