"""Says how a report was made, for exports that travel without the app."""

from typing import Any

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.core.bootstrap import DRAWS
from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.report import undefined_notices
from clfreport_gui.core.result import Result
from clfreport_gui.messages import listing, paragraph, tr, trn
from clfreport_gui.outputs.command import command_line, options_for
from clfreport_gui.outputs.decisions import cut_text, decision_rule, population_sentence
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.notices import CAUTIONS, ROUTINE, unit_sentence
from clfreport_gui.request import FigureStyle


def scope_of(analysis: Analysis, *, with_run: bool = True, with_group: bool = True) -> dict[str, Any]:
    """What narrows or weighs the rows, for programs."""
    scope = analysis.request.scope
    found = {
        "filter": "; ".join(map(str, analysis.filters)) or None,
        "group": scope.group if with_group and analysis.groups else None,
        "run": scope.run if with_run else None,
        "prevalence": scope.prevalence,
        "areas": "; ".join(f"{label}={size:.12g}" for label, size in scope.area) or None,
    }
    return {key: value for key, value in found.items() if value is not None}


def row_sentences(analysis: Analysis, *, with_run: bool = True, with_group: bool = True) -> list[str]:
    scope, sentences = scope_of(analysis, with_run=with_run, with_group=with_group), []
    if analysis.filters:
        sentences.append(tr("Only the rows where {filters}.", filters=tr("; ").join(f.shown for f in analysis.filters)))
    if "group" in scope and analysis.groups:
        column = analysis.groups.grouping.column
        sentences.append(tr("Only the rows where {column} is “{group}”.", column=column, group=scope["group"]))
    if "run" in scope:
        sentences.append(tr("Only the run “{run}”.", run=scope["run"]))
    if analysis.request.scope.distinct:
        sentences.append(tr("Repeated rows count once."))
    return [*sentences, *filter(None, [population_sentence(analysis.result, analysis.request.scope)])]


def scope_sentences(analysis: Analysis, result: Result | None = None) -> list[str]:
    """What a table's numbers cannot be read without: the threshold, the runs and the rows."""
    return model_sentences(analysis, result or analysis.result) + row_sentences(analysis)


def model_sentences(analysis: Analysis, result: Result) -> list[str]:
    sentences = [decision_rule(result.evaluation, analysis.request.scope)] if result.evaluation.from_scores else []
    sentences += [unit_sentence(result.evaluation.entities)] if result.evaluation.entities else []
    if result.breakdown.has_runs:
        sentences.append(tr("{count} runs are pooled.", count=len(result.breakdown.run_codes)))
    return sentences


def report_sentences(analysis: Analysis, result: Result) -> list[str]:
    if not result.spreads:
        return scope_sentences(analysis, result)
    spread = tr(
        "Mean ± standard deviation over {count} runs; counts are their sums.", count=len(result.breakdown.run_codes)
    )
    return [*model_sentences(analysis, result)[:-1], spread, *row_sentences(analysis)]


def naming_sentences(analysis: Analysis) -> list[str]:
    """For a table of the model on show."""
    return [tr("Model: {name}.", name=analysis.result.name)] if names_its_model(analysis) else []


def names_its_model(analysis: Analysis) -> bool:
    return len(analysis.dataset.predictions.models) > 1 or bool(analysis.dataset.loaded.roles.design.models)


def comparison_sentences(analysis: Analysis) -> list[str]:
    cuts = {own.name: text for own in analysis.models if (text := cut_text(own.evaluation))}
    each = dict.fromkeys(
        cuts.values()
        if len(set(cuts.values())) == 1 and len(cuts) == len(analysis.models)
        else map(" ".join, cuts.items())
    )
    thresholds = [tr("Positive: {each}.", each=listing(each, 20))] if cuts else []
    unit = [unit_sentence(entities)] if (entities := analysis.result.evaluation.entities) else []
    return thresholds + unit + row_sentences(analysis, with_run=False)


def doubts(analysis: Analysis) -> list[str]:
    return [notice.text for notice in analysis.notices if notice.kind in CAUTIONS]


def warnings(analysis: Analysis) -> list[str]:
    """Those of a report's own classes come with its table."""
    return [own.text for own in analysis.notices if own.kind not in ROUTINE and own.kind != "undefined-metric"]


def caveats(analysis: Analysis, result: Result) -> list[str]:
    """For a report's table that is printed without the notices."""
    sentences = [notice.text for notice in undefined_notices(result.report)]
    if count := _left_out(analysis):
        sentences.append(trn("{count} row of the file is left out.", "{count} rows of the file are left out.", count))
    return sentences


def _left_out(analysis: Analysis) -> int:
    """Other than by a filter."""
    dataset = analysis.dataset
    return len(dataset.loaded.roles.truth.table) - dataset.filtered - len(dataset.predictions)


def methods_line(analysis: Analysis) -> str:
    loaded, request = analysis.dataset.loaded, analysis.request
    roles, comma = loaded.roles, tr(", ")
    sentences = [
        tr(
            "Made with {app} {version} from {files}.",
            app=APP_NAME,
            version=__version__,
            files=comma.join(table.name for table in loaded.tables),
        ),
        analysis.terms.say(
            "Truth: “{truth}”. Predictions: {models}.",
            truth=roles.truth.title,
            models=comma.join(f"“{result.name}”" for result in analysis.results),
        ),
        tr(
            "Samples scored: {samples}. Rows left out: {left_out}.",
            samples=amount_text(analysis.result.report.counts.samples),
            left_out=amount_text(_left_out(analysis)),
        ),
        *report_sentences(analysis, analysis.result),
    ]
    if roles.weight and not roles.counted:
        sentences.append(tr("Sample weights: “{column}”.", column=roles.weight.title))
    sentences.append(tr("Undefined values count as {value}.", value=request.report.zero_division))
    if request.report.intervals or analysis.result.is_diagnostic:
        sentences.append(interval_sentence(analysis.result))
    if options := options_for(request.changed(images=None, **vars(FigureStyle())).choices()):
        sentences.append(tr("Options: {options}", options=command_line(options)))
    return paragraph(sentences)


def interval_sentence(result: Result) -> str:
    counts, draws = result.report.counts, f"{DRAWS:,}"
    if counts.by_area:
        return tr("95% intervals: those of Olofsson et al. (2014) for a sample stratified by map class.")
    methods = [tr("Wilson for shares")]
    if counts.sample:
        methods += [
            tr("Mercaldo for predictive values"),
            tr("{draws} draws of each class's rates for the rest", draws=draws),
        ]
    elif not result.is_diagnostic:
        methods.append(tr("a bootstrap of {draws} draws for averages", draws=draws))
    if {"lr_positive", "lr_negative"} & set(result.report.columns):
        methods.append(tr("Simel for likelihood ratios"))
    return tr("95% intervals: {methods}; DeLong for an AUC of two classes.", methods=tr(", ").join(methods))
