"""Runs a request through every stage, and gathers what the front ends show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.compare import Comparison
from clfreport_gui.core.counts import Counts
from clfreport_gui.core.entities import as_entities, without_fillers
from clfreport_gui.core.evaluation import Cut, Evaluation, evaluate
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.groups import Groups, count_groups
from clfreport_gui.core.matrix import Matrix, build_matrix
from clfreport_gui.core.measures import Basis, measures_for
from clfreport_gui.core.predictions import Predictions
from clfreport_gui.core.report import Report, build_report
from clfreport_gui.core.result import Result, build_spreads, report_intervals
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.core.tags import Tagging, are_tags
from clfreport_gui.core.terms import MEDICINE, TERMS, Terms
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.build.assembly import Dataset, assemble
from clfreport_gui.inputs.build.filtering import choose_rows, default_split
from clfreport_gui.inputs.build.grouping import read_grouping, rows_of_group
from clfreport_gui.inputs.build.loaded import load
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.inputs.read.versions import Version, versions_of
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr
from clfreport_gui.pipeline import notices
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.columns import Columns
from clfreport_gui.pipeline.naming import Naming, by_position, name_classes, with_names
from clfreport_gui.pipeline.populations import check_population, for_population, merged_areas
from clfreport_gui.pipeline.sources import change_notices, settled
from clfreport_gui.pipeline.thresholds import cuts_of, with_tuning_rows
from clfreport_gui.request import ReportOptions, Request, Scope, ViewOptions
from clfreport_gui.schema import Schema


@dataclass(frozen=True, eq=False)
class Analysis:
    request: Request
    dataset: Dataset
    split: Filter | None  # the guessed filter, if it is in force
    models: Sequence[Result]  # each over all of its runs
    results: Sequence[Result]  # the same, or of the run that is chosen
    result: Result  # of the model on show
    matrix: Matrix
    comparison: Comparison | None  # where there are several models or runs
    groups: Groups | None
    notices: Sequence[Notice]
    schema: Schema
    versions: frozenset[Version]  # of the files, just before they were read

    @property
    def title(self) -> str:
        return self.request.sources[0].name

    @property
    def predictions(self) -> Predictions:
        return self.result.evaluation.predictions

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.dataset.loaded, self.result.evaluation.model.place)

    @property
    def filters(self) -> tuple[Filter, ...]:
        return _filters(self.split, self.request)

    @property
    def pooled(self) -> Result:
        """The model on show, over all of its runs."""
        return next(result for result in self.models if result.name == self.result.name)

    @property
    def baseline(self) -> Result:
        breakdown = self.comparison.baseline if self.comparison else self.pooled.breakdown
        return next(result for result in self.models if result.breakdown is breakdown)

    @cached_property
    def possible_measures(self) -> list[str]:
        scorings = (result.evaluation.scoring for result in self.models)
        scored = any(own and own.scores.classes for own in scorings)
        return measures_for(self.predictions, scored=scored, answers=self.has_answers)

    @property
    def has_answers(self) -> bool:
        return any(result.evaluation.model.has_answers for result in self.models)

    @property
    def with_thresholds(self) -> list[str]:
        """The models that have one to move."""
        return [own.name for own in self.models if own.evaluation.scoring and own.evaluation.scoring.takes_threshold]

    @property
    def terms(self) -> Terms:
        return self.result.report.terms

    @property
    def numbers(self) -> Numbers:
        view = self.request.view
        return Numbers(view.digits, self.terms.percent if view.percent is None else view.percent)

    @property
    def headline(self) -> tuple[str, ...]:
        """The few measures that sum a model up. Those of groups and of the table of models follow it."""
        terms, predictions = self.terms, self.predictions
        if predictions.background:
            usual: tuple[str, ...] = ("micro_f1", "macro_f1", "accuracy")
        elif terms.of_positive and (predictions.is_positive_meant or self.result.is_diagnostic):
            usual = terms.of_positive
        else:
            usual = terms.headline
        return tuple(key for key in (*usual, "invalid_rate") if key in self.possible_measures)

    @property
    def measures(self) -> list[str]:
        """The columns of the table of models."""
        return list(self.request.view.measures or self.headline)

    @property
    def verdicts_on(self) -> tuple[str, ...]:
        """The measures that are tested. Recall alone would reward calling everything positive."""
        view, headline = self.request.view, self.headline
        if view.verdict_on or view.measures:
            return (view.verdict_on or view.measures[0],)
        if "roc_auc" in headline and all(own.evaluation.model.predicted is None for own in self.models):
            return ("roc_auc",)
        if "recall" in headline:
            is_of_rates = self.terms is MEDICINE or self.request.scope.prevalence is not None
            return ("recall", "specificity") if is_of_rates else ("f1",)
        return headline[:1]

    @property
    def verdict_on(self) -> str:
        return self.verdicts_on[0]


def analyse(request: Request, cache: Cache | None = None) -> Analysis:
    """With the `cache` of an earlier call, only the stages that the request changes are redone."""
    cache = cache or Cache()
    cache.begin()
    with plain_errors(request.sources[0].name):
        analysis = _analyse(request, cache)
    cache.forget_unused()
    return analysis


def _analyse(request: Request, cache: Cache) -> Analysis:
    options, view = request.report, request.view
    scope = replace(request.scope, area=merged_areas(request.scope.area, request.labelling))
    versions = frozenset[Version]().union(*(cache(versions_of, source) for source in request.sources))
    reading = settled(request, cache)
    loaded = cache.worded(load, reading.tables, reading.schema)
    split = default_split(loaded, scope.where, scope.group_by)
    rows = cache(choose_rows, loaded, _filters(split, request), scope.distinct)
    dataset = cache(assemble, loaded, request.labelling, rows)
    check_population(scope, dataset.parts, is_tagged=dataset.tagging is not None)
    tuning = None
    if scope.tune_where:
        for_rows = Scope(tune_where=scope.tune_where, distinct=scope.distinct)
        dataset, tuning = cache(with_tuning_rows, dataset, request.labelling, rows, for_rows)
    cuts = cuts_of(dataset.parts, tuning, scope, cache)
    if (names := loaded.roles.truth.table.origin.class_names) and not options.target_names:
        options = with_names(options, names, dataset.predictions.classes)
    if dataset.tagging is None and options.target_names and are_tags(options.target_names):
        dataset = cache(_tagged_by_names, dataset, options.target_names)
    if dataset.tagging and scope.unit != "token" and are_tags(options.target_names):
        options = replace(options, target_names=())  # they name the tags, and the report is of types
    everything = _evaluations(dataset, dataset.parts, cuts, scope, cache)
    naming = name_classes(everything[0].predictions, [evaluation.counts for evaluation in everything], options)
    basis = Basis(naming.codes, options.zero_division)

    def results_of(parts: tuple[Predictions, ...]) -> list[Result]:
        return [_result(own, naming, options, cache) for own in _evaluations(dataset, parts, cuts, scope, cache)]

    grouping = cache(read_grouping, loaded, scope.group_by) if scope.group_by else None
    parts = dataset.parts
    if grouping and scope.group is not None:
        parts = cache(rows_of_group, parts, grouping, scope.group)
    models = results_of(parts)
    results = models if scope.run is None else results_of(cache(_rows_of_run, parts, scope.run))
    result, comparison = results[_model_place(results, view.model)], None
    if len(models) > 1 or models[0].breakdown.has_runs:
        baseline = _model_place(models, view.baseline)
        comparison = cache(Comparison, tuple(own.breakdown for own in models), baseline, basis)
    found = [*reading.notices, *notices.of_split(loaded.roles.design.split, split, scope), *dataset.notices]
    found += [notice for source in request.sources for notice in cache.worded(change_notices, source)]
    found = notices.ranked(
        [*found, *notices.of_areas(loaded, request), *notices.of_result(result, models, request)],
        scope,
        loaded.roles.design,
    )
    outside = naming.labels.index("O") if dataset.tagging and scope.unit == "token" and "O" in naming.labels else None
    matrix = cache(build_matrix, result.report, view.order, result.positive, outside)
    analysis = Analysis(
        request, dataset, split, models, results, result, matrix, comparison, None, found, reading.schema, versions
    )
    _check_measures(view, analysis.possible_measures)
    if grouping is None:
        return analysis
    whole = next(own for own in everything if own.model.name == result.name)
    return replace(analysis, groups=cache(count_groups, whole, grouping, basis, analysis.headline, scope.prevalence))


def _tagged_by_names(dataset: Dataset, names: tuple[str, ...]) -> Dataset:
    """Numbered tags, as Hugging Face's are, mark entities once they have their names."""
    if dataset.predictions.sentences is None:
        return dataset
    return replace(dataset, tagging=Tagging.of(by_position(names, dataset.predictions.classes)))


def _filters(split: Filter | None, request: Request) -> tuple[Filter, ...]:
    return (*filter(None, [split]), *(Filter.parse(text) for text in request.scope.where if text))


def _check_measures(view: ViewOptions, possible: Sequence[str]) -> None:
    for key in (*view.measures, *filter(None, [view.verdict_on])):
        if key not in possible:
            text = tr(
                "These predictions have no “{measure}”. Choose among {measures}.",
                measure=key,
                measures=quoted(possible, 20),
            )
            raise UserError(
                text, Remedy(tr("Use the usual measures"), {"measures": ViewOptions.measures, "verdict_on": None})
            )


def _evaluations(
    dataset: Dataset, parts: Sequence[Predictions], cuts: Mapping[str, Cut], scope: Scope, cache: Cache
) -> list[Evaluation]:
    if dataset.tagging and scope.unit != "token":
        parts = [cache(without_fillers, part, dataset.tagging) for part in parts]
    models = [
        (part, model, cache(Scoring, part, model) if model.scores else None) for part in parts for model in part.models
    ]
    found = [cache(evaluate, part, model, scoring, cuts.get(model.name)) for part, model, scoring in models]
    if scope.unit == "token" or (scope.unit is None and dataset.tagging is None):
        return [for_population(own, scope, cache) for own in found]
    tokens = Remedy(tr("Score the tokens"), {"unit": "token"})
    if dataset.tagging is None:
        raise UserError(
            tr("Entities need tags such as B-PER, I-PER and O, and these are not. Give numbered tags their names."),
            tokens,
        )
    if dataset.tagging.prefixes >= {"L", "E"} or dataset.tagging.prefixes >= {"U", "S"}:
        raise UserError(
            tr("The tags mix the schemes BILOU and BIOES. Write the truth and the predictions in one."), tokens
        )
    return [cache(as_entities, own, dataset.tagging, scope.unit == "strict-entity") for own in found]


def _rows_of_run(parts: tuple[Predictions, ...], name: str) -> tuple[Predictions, ...]:
    """Models that lack the run drop out."""
    names = parts[0].runs.names if parts[0].runs else ()
    code = names.index(name) if name in names else -1
    if kept := tuple(own.subset(own.runs.codes == code) for own in parts if own.runs and code in own.runs.present):
        return kept
    present = [names[code] for code in np.unique([code for own in parts if own.runs for code in own.runs.present])]
    text = tr("There is no run “{name}”.", name=name)
    text += " " + tr("Choose one of {names}.", names=quoted(present, 12)) if present else ""
    raise UserError(text, Remedy(tr("Show all runs"), {"run": None}))


def _model_place(results: Sequence[Result], name: str | None) -> int:
    names = [result.name for result in results]
    if name is not None and name not in names:
        text = tr("These rows have no model “{name}”. Choose one of {names}.", name=name, names=quoted(names, 20))
        raise UserError(text, Remedy(tr("Show the first"), {"model": None, "baseline": None}))
    return 0 if name is None else names.index(name)


def _report(counts: Counts, naming: Naming, options: ReportOptions) -> Report:
    return build_report(
        counts,
        naming.labels,
        codes=naming.codes,
        names=naming.names,
        zero_division=float(options.zero_division),
        extra=options.metrics,
        terms=TERMS[options.terms],
    )


def _result(evaluation: Evaluation, naming: Naming, options: ReportOptions, cache: Cache) -> Result:
    report, breakdown, intervals = (
        cache(_report, evaluation.counts, naming, options),
        cache(Breakdown, evaluation),
        None,
    )
    basis = Basis(naming.codes, options.zero_division)
    spreads = cache(build_spreads, breakdown, basis, report) if options.mean_sd and breakdown.has_runs else None
    if options.intervals and not spreads:
        intervals = cache(report_intervals, breakdown, basis, report)
    return cache(Result, breakdown, basis, report, intervals, spreads)
