"""Runs a request through every stage, and gathers what the front ends show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from clfreport_gui.core.compare import Comparison
from clfreport_gui.core.counts import Counts
from clfreport_gui.core.groups import Group, Grouping, count_groups
from clfreport_gui.core.intervals import build_intervals, why_none
from clfreport_gui.core.matrix import Matrix, build_matrix
from clfreport_gui.core.predictions import Predictions
from clfreport_gui.core.report import Report, build_report, undefined_notices
from clfreport_gui.core.result import Evaluation, Result, evaluate
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.inputs.build.assembly import Dataset, assemble
from clfreport_gui.inputs.build.grouping import read_grouping, rows_of_group
from clfreport_gui.inputs.build.loaded import load
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.messages import Notice, UserError, quoted, tr
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.columns import Columns
from clfreport_gui.pipeline.naming import Naming, name_classes, with_names
from clfreport_gui.pipeline.numbering import numbering_notices
from clfreport_gui.pipeline.sources import settled
from clfreport_gui.request import ReportOptions, Request

# The window shows only the first few notices, so those that call every number into doubt lead.
_DOUBTS = frozenset(
    {
        "guessed-roles",
        "matrix",
        "shifted-labels",
        "permuted-labels",
        "encoding",
        "look-alike-labels",
        "joined-labels",
        "pooled-rows",
    }
)
_ROUTINE = frozenset({"skipped-lines", "repeated-header", "subtotal", "sheet", "flattened", "derived-predictions"})


@dataclass(frozen=True, eq=False)
class Analysis:
    request: Request
    dataset: Dataset
    results: Sequence[Result]
    result: Result  # of the model on show
    matrix: Matrix
    comparison: Comparison | None
    groups: Sequence[Group] | None  # weakest first
    notices: Sequence[Notice]

    @property
    def title(self) -> str:
        return self.request.sources[0].name

    @property
    def predictions(self) -> Predictions:
        return self.result.evaluation.predictions

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.dataset.loaded, self.results.index(self.result))

    @property
    def baseline(self) -> Result:
        evaluation = self.comparison.baseline if self.comparison else self.result.evaluation
        return next(result for result in self.results if result.evaluation is evaluation)


def analyse(request: Request, cache: Cache | None = None) -> Analysis:
    """With the `cache` of an earlier call, only the stages that the request changes are redone."""
    cache = cache or Cache()
    cache.begin()
    with plain_errors(request.sources[0].name):
        analysis = _analyse(request, cache)
    cache.forget_unused()
    return analysis


def _analyse(request: Request, cache: Cache) -> Analysis:
    scope, options, view = request.scope, request.report, request.view
    reading = settled(request, cache)
    dataset = cache(assemble, cache.worded(load, reading.tables, reading.schema), request.labelling)
    if (names := dataset.loaded.roles.truth.table.origin.class_names) and not options.target_names:
        options = with_names(options, names, dataset.predictions.classes)
    everything = _evaluations(dataset.predictions, scope.threshold, cache)
    grouping = cache(read_grouping, dataset, scope.group_by) if scope.group_by else None
    evaluations = everything
    if grouping and scope.group is not None:
        evaluations = _evaluations(cache(rows_of_group, dataset, grouping, scope.group), scope.threshold, cache)
    shown = _model_place(evaluations, view.model)
    naming = name_classes(dataset.predictions, [evaluation.counts for evaluation in everything], options)
    results = [_result(evaluation, naming, options, cache) for evaluation in evaluations]
    result, comparison, groups = results[shown], None, None
    if len(results) > 1:
        baseline = _model_place(evaluations, view.baseline)
        comparison = cache(Comparison, evaluations, baseline, naming.codes, options.zero_division)
    if grouping:
        unnamed = Naming(naming.labels, naming.labels, naming.codes)
        groups = cache(
            _groups, everything[shown], grouping, unnamed, ReportOptions(zero_division=options.zero_division)
        )
    notices = [*reading.notices, *dataset.notices, *_score_notices(result.evaluation)]
    notices += numbering_notices(result, request.labelling) + undefined_notices(result.report)
    notices = [notice for notice in notices if not (grouping and notice.kind == "pooled-rows")]
    if options.intervals and (reason := why_none(result.report.counts)):
        notices.append(Notice("no-intervals", reason))
    notices.sort(key=lambda notice: (notice.kind not in _DOUBTS, notice.kind in _ROUTINE))
    matrix = cache(build_matrix, result.report, view.order, result.positive)
    return Analysis(request, dataset, results, result, matrix, comparison, groups, notices)


def _evaluations(predictions: Predictions, threshold: float | None, cache: Cache) -> tuple[Evaluation, ...]:
    scorings = [cache(Scoring, predictions, model) if model.scores else None for model in predictions.models]
    if threshold is not None and not any(scoring and scoring.takes_threshold for scoring in scorings):
        raise UserError(tr("A threshold needs the scores of two classes, or of multilabel data, and there are none."))
    return tuple(
        cache(evaluate, predictions, model, scoring, threshold if scoring else None)
        for model, scoring in zip(predictions.models, scorings, strict=True)
    )


def _model_place(evaluations: Sequence[Evaluation], name: str | None) -> int:
    names = [evaluation.model.name for evaluation in evaluations]
    if name is not None and name not in names:
        raise UserError(tr("There is no model “{name}”. Choose one of {names}.", name=name, names=quoted(names, 20)))
    return 0 if name is None else names.index(name)


def _report(counts: Counts, naming: Naming, options: ReportOptions) -> Report:
    return build_report(
        counts,
        naming.labels,
        codes=naming.codes,
        names=naming.names,
        zero_division=float(options.zero_division),
        extra=options.metrics,
    )


def _result(evaluation: Evaluation, naming: Naming, options: ReportOptions, cache: Cache) -> Result:
    report, intervals = cache(_report, evaluation.counts, naming, options), None
    if options.intervals:
        codes, shown = tuple(report.codes.tolist()), report.columns + report.summaries
        intervals = cache(build_intervals, evaluation.counts, codes, options.zero_division, shown)
    return cache(Result, evaluation, report, intervals)


def _groups(evaluation: Evaluation, grouping: Grouping, naming: Naming, options: ReportOptions) -> list[Group]:
    groups = [Group.of(name, _report(counts, naming, options)) for name, counts in count_groups(evaluation, grouping)]
    return sorted(groups, key=lambda group: (group.macro_f1 == group.macro_f1, group.macro_f1))


def _score_notices(evaluation: Evaluation) -> list[Notice]:
    scoring, notices = evaluation.scoring, []
    if scoring and evaluation.from_scores:
        notices.append(Notice("derived-predictions", decision_rule(evaluation)))
    if scoring and scoring.scores.scored is not None:
        text = tr("Curves and measures of the scores cover only the rows that have both a prediction and a score.")
        notices.append(Notice("unscored-rows", text))
    return notices


def decision_rule(evaluation: Evaluation) -> str:
    """How predictions come from the scores, as a sentence."""
    predictions, threshold = evaluation.predictions, evaluation.threshold
    if threshold is None:
        return tr("Predictions come from the scores: the class with the highest score.")
    if predictions.positive is None:
        return tr(
            "Predictions come from the scores: every label at or above the threshold {threshold}.", threshold=threshold
        )
    return tr(
        "Predictions come from the scores: “{label}” at or above the threshold {threshold}.",
        label=predictions.classes[predictions.positive],
        threshold=threshold,
    )
