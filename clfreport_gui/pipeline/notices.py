"""The notices that depend on the results, and the order of them all."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.evaluation import Entities, Evaluation
from clfreport_gui.core.intervals import why_none
from clfreport_gui.core.ordinal import are_whole_numbers
from clfreport_gui.core.population import FEW_OMISSIONS, with_few_omissions
from clfreport_gui.core.report import undefined_notices
from clfreport_gui.core.result import Result
from clfreport_gui.core.tags import FILLERS
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.messages import Notice, Remedy, quoted, tr, trn
from clfreport_gui.outputs.decisions import decision_rule, population_sentence
from clfreport_gui.pipeline.numbering import numbering_notices
from clfreport_gui.request import ORDINAL, Request, Scope
from clfreport_gui.schema import Design

# These call every number into doubt, so they lead in the window. Cautions go with every export.
DOUBTS = frozenset(
    {
        "guessed-roles",
        "matrix",
        "shifted-labels",
        "permuted-labels",
        "encoding",
        "look-alike-labels",
        "joined-labels",
        "pooled-rows",
        "models-in-rows",
        "repeated-rows",
        "skipped-files",
        "lacking-class",
        "training-rows",
        "stray-tags",
        "under-chance",
        "changed-data",
        "guessed-scale",
        "threshold-outside",
        "signed-results",
    }
)
CAUTIONS = DOUBTS | {"no-prediction", "no-measurement", "answers", "order", "few-errors", "flattering-threshold"}
ROUTINE = frozenset(
    {
        "skipped-lines",
        "repeated-header",
        "subtotal",
        "sheet",
        "flattened",
        "derived-predictions",
        "other-files",
        "unstacked",
        "split",
        "runs",
        "entities",
        "looks-ordered",
        "population",
    }
)
_MOST_RULES = 8


def ranked(notices: Sequence[Notice], scope: Scope, design: Design) -> list[Notice]:
    """Without those that the user's own choices have answered."""
    chosen = {*scope.group_by, *(Filter.parse(text).column for text in scope.where if text)}
    notices = [own for own in notices if own.kind != "absent-models" or chosen.isdisjoint(design.models)]
    kept = [
        own for own in notices if not (own.kind == "pooled-rows" and own.remedies[0].changes["group_by"][0] in chosen)
    ]
    return sorted(kept, key=lambda notice: (notice.kind not in DOUBTS, notice.kind in ROUTINE))


def of_split(guessed: str | None, split: Filter | None, scope: Scope) -> list[Notice]:
    """`split` is the guessed filter, if it is in force."""
    if split:
        text = tr("The report is of the rows where {filter}, so that no training rows count.", filter=split.shown)
        return [Notice("split", text, (Remedy(tr("Count every row"), {"where": (*scope.where, "")}),))]
    if (
        guessed
        and scope.group is None
        and all(Filter.parse(own).column != Filter.parse(guessed).column for own in scope.where if own)
    ):
        return [Notice("training-rows", tr("Training rows are counted together with the others."))]
    return []


def of_result(result: Result, models: Sequence[Result], request: Request) -> list[Notice]:
    notices = _of_cuts(result, models, request.scope) + _of_population(result, request)
    notices += _of_scores(result.evaluation) + numbering_notices(result, request.labelling)
    notices += _of_runs(result, models) + undefined_notices(result.report)
    notices += _of_entities(result) + _of_order(result, request) + _of_invented(result, request)
    if request.report.intervals and not request.scope.area and (reason := why_none(result.report.counts)):
        notices.append(Notice("no-intervals", reason))
    return notices


def _of_entities(result: Result) -> list[Notice]:
    if not (entities := result.evaluation.entities):
        return []
    notices = [Notice("entities", unit_sentence(entities), (Remedy(tr("Score the tokens"), {"unit": "token"}),))]
    if fillers := FILLERS.intersection(entities.tokens.predictions.classes):
        text = tr("Tokens whose true tag is {tags} are no words, and are left out.", tags=quoted(sorted(fillers)))
        notices.append(Notice("filler-tags", text))
    if entities.tokens.predictions.sentences is None:
        text = tr("Nothing marks where sentences end, so an entity can run on into the next. Add a sentence number.")
        notices.append(Notice("no-sentences", text))
    return notices


def unit_sentence(entities: Entities) -> str:
    if entities.scheme:
        return tr("Entities are scored strictly, as {scheme}: ill-formed ones don't count.", scheme=entities.scheme)
    return tr("Entities are scored, as by conlleval: the type and both ends have to be right.")


def _of_order(result: Result, request: Request) -> list[Notice]:
    report, pairs, labels = result.report, result.report.counts.pairs, result.evaluation.predictions.classes
    is_numbered = are_whole_numbers(labels)
    if not set(ORDINAL).isdisjoint((*report.summaries, *request.view.measures, request.view.verdict_on)):
        text = tr("The classes are taken as steps in this order: {classes}.", classes=quoted(report.names, 12))
        return [] if is_numbered else [Notice("order", text, (Remedy(tr("Change the order…"), opens="order"),))]
    if not (is_numbered and pairs and 4 <= len(labels) <= 12 and not report.counts.background):
        return []
    is_wrong = (pairs.true != pairs.predicted) & (pairs.predicted < len(labels))
    near = pairs.amount[is_wrong & (abs(pairs.true - pairs.predicted) == 1)].sum()
    if near < max(0.72 * pairs.amount[is_wrong].sum(), 15):
        return []
    add = Remedy(tr("Add measures for ordered classes"), {"metrics": (*request.report.metrics, *ORDINAL)})
    return [Notice("looks-ordered", tr("Most mistakes are one step off, so the classes look ordered."), (add,))]


def _of_invented(result: Result, request: Request) -> list[Notice]:
    report = result.report
    invented = [name for name, support in zip(report.names, report.values["support"], strict=True) if not support]
    is_open = report.counts.pairs and not report.counts.is_clustered and request.report.labels is None
    if not is_open or len(invented) < 3 or any(map(str.isdigit, invented)) or result.evaluation.from_scores:
        return []
    text = tr("{labels} are predicted but never true, and count as classes.", labels=quoted(invented, 3))
    return [Notice("invented-labels", text, (Remedy(tr("Count them as invalid"), {"known_only": True}),))]


def _of_scores(evaluation: Evaluation) -> list[Notice]:
    scoring, notices = evaluation.scoring, []
    if scoring and scoring.scores.scored is not None:
        text = tr("Curves and measures of the scores cover only the rows that have both a prediction and a score.")
        notices.append(Notice("unscored-rows", text))
    return notices


def _of_runs(result: Result, models: Sequence[Result]) -> list[Notice]:
    notices = []
    if len(models) == 1 and result.breakdown.has_runs and not result.spreads:
        text = tr("The report pools {count} runs.", count=len(result.breakdown.run_codes))
        notices.append(Notice("runs", text, (Remedy(tr("Show mean ± sd"), {"mean_sd": True}),)))
    for model in (own for own in models if own.breakdown.has_runs):
        supports = model.breakdown.by_run.margins.true
        if (lacks := (supports == 0) & supports.any(axis=0)).any():
            runs = np.flatnonzero(lacks.any(axis=1))
            text = trn(
                "Run {runs} has no samples of {classes}. Its averages are over the classes that it has or predicts.",
                "{count} runs ({runs}) lack some of {classes}. "
                "Each one's averages are over the classes that it has or predicts.",
                len(runs),
                runs=quoted((model.breakdown.run_names[run] for run in runs), 2),
                classes=quoted(
                    (model.report.all_names[code] for code in np.flatnonzero(lacks.any(axis=0)).tolist()), 3
                ),
            )
            return [*notices, Notice("lacking-class", text)]
    return notices


def _of_cuts(result: Result, models: Sequence[Result], scope: Scope) -> list[Notice]:
    """Of the model on show, and of any other whose threshold was found from the data."""
    tuned = [own for own in models if own.evaluation.cut and own.evaluation.cut.goal]
    notices = []
    for own in [result, *(other for other in tuned[:_MOST_RULES] if other.name != result.name)]:
        if own.evaluation.scoring and own.evaluation.from_scores:
            text = decision_rule(own.evaluation, scope)
            notices.append(Notice("derived-predictions", f"{own.name}: {text}" if len(models) > 1 else text))
    if any(own.evaluation.cut and own.evaluation.cut.is_flattering for own in tuned):
        text = tr("A threshold that is tuned on the rows it is judged on flatters the result. The AUC is unaffected.")
        notices.append(Notice("flattering-threshold", text))
    for own in models if scope.threshold else ():
        scoring, at = own.evaluation.scoring, own.evaluation.threshold
        is_bounded = scoring and scoring.scores.kind in ("probability", "confidence") and 0 <= (at or 0) <= 1
        if scoring and at is not None and not is_bounded and not scoring.steps[0] <= at <= scoring.steps[-1]:
            ends = {"low": f"{scoring.steps[0]:.4g}", "high": f"{scoring.steps[-1]:.4g}"}
            text = tr(
                "The threshold of “{model}” lies outside its scores, which run from {low} to {high}.",
                model=own.name,
                **ends,
            )
            notices.append(Notice("threshold-outside", text))
    if scope.tune_where and not tuned:
        notices.append(Notice("unused-tuning", tr("No threshold is tuned, so the rows chosen for that are not used.")))
    return notices


def _of_population(result: Result, request: Request) -> list[Notice]:
    report = result.report
    notices = [Notice("population", text)] if (text := population_sentence(result, request.scope)) else []
    if result.intervals and report.counts.by_area and (few := with_few_omissions(report.counts, report.codes.tolist())):
        text = tr(
            "The producer's accuracy and area of {classes} rest on fewer than {least} omission errors, "
            "so their intervals may be too narrow.",
            classes=quoted(report.all_names[code] for code in few),
            least=FEW_OMISSIONS,
        )
        notices.append(Notice("few-errors", text))
    return notices


def of_areas(loaded: Loaded, request: Request) -> list[Notice]:
    areas = loaded.roles.truth.table.origin.areas
    if not areas or request.scope.area or request.roles.swap:
        return []
    text = tr("The areas beside the matrix are not used: each sample counts once.")
    changes = {"area": areas, "prevalence": None, "terms": "mapping", "intervals": True}
    return [Notice("unused-areas", text, (Remedy(tr("Weigh by area"), changes),))]
