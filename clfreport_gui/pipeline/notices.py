"""The notices that depend on the results, and the order of them all."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.intervals import why_none
from clfreport_gui.core.report import undefined_notices
from clfreport_gui.core.result import Result
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.schema import Design
from clfreport_gui.messages import Notice, Remedy, quoted, tr, trn
from clfreport_gui.pipeline.numbering import numbering_notices
from clfreport_gui.request import Request, Scope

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
    }
)
CAUTIONS = DOUBTS | {"no-prediction"}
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
    }
)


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
    notices = _of_scores(result.evaluation) + numbering_notices(result, request.labelling)
    notices += _of_runs(result, models) + undefined_notices(result.report)
    if request.report.intervals and (reason := why_none(result.report.counts)):
        notices.append(Notice("no-intervals", reason))
    return notices


def _of_scores(evaluation: Evaluation) -> list[Notice]:
    scoring, notices = evaluation.scoring, []
    if scoring and evaluation.from_scores:
        notices.append(Notice("derived-predictions", decision_rule(evaluation)))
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
