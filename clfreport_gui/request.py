"""Everything the user can choose, grouped by the stage of the pipeline that it affects.

`None` means "guess". A stage is redone only when its group, or an earlier one, has changed.
"""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from clfreport_gui.messages import mark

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
EVERY_MODEL = ""  # in place of a model's name
MAX_DIGITS = 15


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None  # " " is any run of spaces; "" is one label a line
    skip_lines: int | None = None
    header: bool | None = None
    quotes: bool | None = None  # False takes them for plain characters
    shape: str | None = None  # one of SHAPES


@dataclass(frozen=True)
class Source:
    """A file or folder, or bytes from the clipboard or standard input."""

    name: str
    path: Path | None = None
    data: bytes | None = field(default=None, repr=False)
    options: ReadOptions = ReadOptions()
    members: tuple[Path, ...] = ()  # of a folder: the only files to read
    # A file opened again may have changed, so it is another source.
    opening: object = field(default_factory=object, repr=False)

    @property
    def paths(self) -> tuple[Path, ...]:
        """What the user opened."""
        return self.members or ((self.path,) if self.path else ())

    def reopened(self) -> Self:
        return replace(self, opening=object())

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
    score_direction: str | None = None  # of measurements; one of DIRECTIONS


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


@dataclass(frozen=True)
class Request:
    sources: tuple[Source, ...] = ()
    roles: RoleChoices = RoleChoices()
    labelling: LabelOptions = LabelOptions()
    scope: Scope = Scope()
    report: ReportOptions = ReportOptions()
    view: ViewOptions = ViewOptions()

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
        return Request(sources).changed(
            digits=self.view.digits,
            percent=self.view.percent,
            cells=self.view.cells,
            metrics=tuple(key for key in self.report.metrics if key not in ORDINAL),
            intervals=self.report.intervals,
        )


# The choices that name models, as they are before any is made.
OF_MODELS: dict[str, Any] = {"model": None, "baseline": None, "threshold": (), "tune": ()}
_GROUPS = tuple(item.name for item in fields(Request) if item.name != "sources")
