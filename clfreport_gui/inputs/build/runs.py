"""Gives each row its run and its sample, and parts a long table into its models."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.groups import Grouping
from clfreport_gui.core.predictions import Model, Predictions, Runs, rows_by_code
from clfreport_gui.inputs.build.grouping import BLANK, crossed, grouping_of
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.recurrence import keys_of, named, samples_of
from clfreport_gui.inputs.read import limits
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr
from clfreport_gui.request import LabelOptions


def with_runs(predictions: Predictions, loaded: Loaded) -> Predictions:
    design, truth = loaded.roles.design, loaded.roles.truth
    if not (design.models or design.runs):
        return predictions
    samples = None if predictions.counted else samples_of(truth.first, design)
    codes = None if samples is None else samples.keys.codes
    if codes is not None and predictions.rows is not None:
        codes = codes[predictions.rows]
    if not design.runs:
        return replace(predictions, samples=codes)
    grouping = _grouping(loaded, design.runs, titled=True)
    if len(grouping.names) > limits.MAX_RUNS or len(grouping.names) * len(predictions.classes) > limits.MAX_RUN_CLASSES:
        text = tr("The columns {columns} make too many runs to report on.", columns=quoted(design.runs))
        raise UserError(text, Remedy(tr("Count them together"), {"run_column": ("",)}))
    example = np.zeros(len(grouping.names), np.intp)
    example[grouping.codes] = np.arange(len(grouping.codes), dtype=np.int32)
    folds, repeats = (keys_of(truth.table, names).codes[example] for names in (design.folds, design.repeats))
    is_traced = samples.is_traced if samples else not design.repeats
    runs = Runs(tuple(grouping.names), folds, repeats, is_traced, grouping.of(predictions))
    return replace(predictions, runs=runs, samples=codes)


def by_model(predictions: Predictions, loaded: Loaded, options: LabelOptions) -> tuple[Predictions, ...]:
    """In the order of the file."""
    if not (names := loaded.roles.design.models):
        return (predictions,)
    grouping = _grouping(loaded, names, titled=False)
    if len(grouping.names) > limits.MAX_MODELS:
        text = tr(
            "The columns {columns} name more than {limit} models.",
            columns=quoted(names),
            limit=f"{limits.MAX_MODELS:,}",
        )
        raise UserError(text, Remedy(tr("Count them together"), {"model_column": ("",)}))
    parts = []
    for code, rows in rows_by_code(grouping.of(predictions), len(grouping.names)).items():
        own, name = predictions.take(rows), grouping.names[code]
        models = [replace(model, name=f"{name}: {model.name}" if len(own.models) > 1 else name) for model in own.models]
        models = models if options.score_kind else list(map(_with_own_kind, models))
        parts.append(replace(own, models=tuple(models)))
    return tuple(sorted(parts, key=lambda part: int(part.source_rows(np.zeros(1, int))[0])))


def _with_own_kind(model: Model) -> Model:
    """In a column that one model fills with margins, another's scores can still be probabilities."""
    scores = model.scores
    if not scores or scores.kind not in ("logit", "other"):
        return model
    is_negated = scores.is_binary and scores.values.max() <= 0  # when the other class was made positive
    values = 1 + scores.values if is_negated else scores.values
    if values.min() < 0 or values.max() > 1:
        return model
    return replace(model, scores=replace(scores, values=values, kind="probability", is_falling=False))


def absent_models(predictions: Predictions, parts: Sequence[Predictions], loaded: Loaded) -> list[Notice]:
    """Those that the filters leave with no rows."""
    names = loaded.roles.design.models
    if (
        predictions.rows is None
        or not names
        or len((grouping := _grouping(loaded, names, titled=False)).names) == len(parts)
    ):
        return []
    absent = np.setdiff1d(np.arange(len(grouping.names)), [grouping.of(part)[0] for part in parts]).tolist()
    if not (absent := [code for code in absent if grouping.names[code] not in (BLANK, *names)]):
        return []
    text = tr(
        "These models have no rows that count, and are not listed: {names}.",
        names=quoted(grouping.names[code] for code in absent),
    )
    return [Notice("absent-models", text)]


def _grouping(loaded: Loaded, names: Sequence[str], *, titled: bool) -> Grouping:
    """A value that is a bare number goes by its column's name too."""
    parts = []
    for column in named(loaded.roles.truth.table, names):
        own = grouping_of(loaded, column)
        if column.is_numeric and (titled or len(names) > 1):
            own = replace(own, names=[f"{column.name} {value}" for value in own.names])
        parts.append(own)
    return crossed(parts)
