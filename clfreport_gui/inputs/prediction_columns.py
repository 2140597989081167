"""Guesses which columns hold predicted labels, once the truth is known."""

import re
from collections.abc import Sequence

from clfreport_gui.inputs.families import (
    class_key,
    paired_indicators,
)
from clfreport_gui.inputs.headers import word_set
from clfreport_gui.inputs.profile import BEYOND_CHANCE, Column, Kind, agreement, overlap
from clfreport_gui.inputs.roles import Field
from clfreport_gui.inputs.score_columns import classes_of

_FEW_ROWS = 8  # among so few, two models can differ in every row
_SHARED = 0.5  # the overlap from which two columns speak of the same classes
_NOT_MODELS = word_set("flag agree agreement fold split group correct is match error annotator rater second top nd")


def label_candidates(columns: Sequence[Column]) -> list[Column]:
    return [
        column
        for column in columns
        if column.kind in (Kind.WHOLE, Kind.TEXT, Kind.SETS)
        and not (column.hints.id or column.hints.count or column.hints.sample_weight or column.hints.weight)
        and not (column.hints.score and column.kind == Kind.WHOLE)
    ]


def label_fields(free: Sequence[Column], truth: Field, sure_only: bool, *, has_scores: bool) -> list[Field]:
    if len(truth.columns) > 1 and (indicators := _indicator_predictions(free, truth, sure_only)):
        return [indicators]
    candidates = label_candidates(free)
    if truth.first.kind == Kind.FRACTION:  # codes such as 250.1, or regression, which is told apart later
        candidates += [column for column in free if column.kind == Kind.FRACTION and not column.hints.score]
    fit = {column: overlap(column, truth.first) if truth.is_plain else _set_fit(column, truth) for column in candidates}
    named = [column for column in candidates if column.hints.prediction > sure_only]
    sharing = [column for column in candidates if fit[column] >= _SHARED]
    least = _SHARED * max((fit[column] for column in named), default=0)
    # Numbers can be shared by chance. A model that answers mostly in other words is still a model.
    if first := [
        c for c in named if fit[c] > 0 and (fit[c] >= least or (c.kind == Kind.TEXT and c.hints.prediction > 1))
    ]:
        first = [c for c in first if c.hints.rest == truth.first.hints.rest != ""] or first
        strongest = max(column.hints.prediction for column in first)
        first = [column for column in first if column.hints.prediction == strongest]
    elif sure_only or (named and max(column.hints.prediction for column in named) > 1):
        first = sorted(named, key=lambda column: -column.hints.prediction)[:1]
    else:
        first = _unnamed_prediction(candidates, sharing, truth, fit, has_scores) or ([] if has_scores else named[:1])
    if not first:
        return []
    more = [column for column in sharing if column not in first and _is_further_model(column, first[0], truth)]
    models = [column for column in first if not column.hints.words & _NOT_MODELS] or first[:1]
    tasks = {c.hints.rest for c in free if c.hints.truth >= 4 and c.hints.rest != truth.first.hints.rest} - {""}
    models += [column for column in more if column.hints.rest not in tasks]
    return [Field.of(c) for n, c in enumerate(models) if not any(_is_by_product(c, other) for other in models[:n])]


def _is_by_product(column: Column, model: Column) -> bool:
    """Whether a column is a model's next guess, as pred2 may be to pred1, or its prediction over again."""
    same = sum(own == other != "" for own, other in zip(column.keys, model.keys, strict=True))
    numbered = re.sub(r"\d", "", column.header) == re.sub(r"\d", "", model.header) and not column.hints.model
    if numbered and not same and len(column.keys) > _FEW_ROWS:
        return True
    owner = set(model.hints.rest.split())
    return column.keys == model.keys and not column.hints.prediction and set() < owner <= column.hints.words


def _set_fit(column: Column, truth: Field) -> float:
    if len(truth.columns) == 1 and truth.first.place not in truth.table.vectors:
        return 1.0 if column.kind == Kind.SETS else overlap(column, truth.first)
    if column.kind == Kind.TEXT and len(truth.columns) > 1 and truth.first.header:
        classes = set(map(class_key, classes_of(truth)))
        return float(
            any(class_key(item) in classes for key in column.vocabulary for item in [key, *re.split("[,;|]", key)])
        )
    return float(column.kind == Kind.SETS or not column.is_unique)


def _unnamed_prediction(
    candidates: list[Column], sharing: list[Column], truth: Field, fit: dict[Column, float], has_scores: bool
) -> list[Column]:
    elsewhere = bool(candidates) and candidates[0].table is not truth.table
    if has_scores and not elsewhere:  # a 0/1 feature beside the scores is no prediction
        sharing = [c for c in sharing if c.kind == Kind.TEXT or 1 < c.hints.truth < 4 or not c.header or c.hints.model]
    sharing = [column for column in sharing if not column.hints.words & _NOT_MODELS]
    if not sharing and not has_scores:
        # With nothing else on offer, the labels are matched anyway, and the user is told how they differ.
        repeating = [column for column in candidates if not column.is_unique]
        alone = len(truth.table.names) - len(truth.columns) == 1 and not truth.first.is_unique
        sharing = (repeating or candidates)[-1:] if elsewhere or (alone and repeating) else []
        sharing = sharing or [column for column in candidates if fit[column] > 0.2 and not column.is_unique]

    def rating(column: Column) -> float:
        named = 2 * column.hints.model + (column.hints.truth > 1) + 3 * (column.header == truth.first.header != "")
        return named + fit[column] + agreement(column, truth.first) - 2 * (column.is_unique and elsewhere)

    best = max(sharing, key=rating, default=None)
    if best is None:
        return []
    if not elsewhere and best.header and not best.hints.model and _is_doubtful(best, truth, len(candidates)):
        return []
    # Several equally likely columns are models, which keep the order of the file.
    return [next((c for c in sharing if c.place < best.place and _is_further_model(c, best, truth)), best)]


def _is_doubtful(column: Column, truth: Field, candidates: int) -> bool:
    """Whether a column that shares the truth's labels is more likely a feature, or a copy of the truth."""
    agrees = agreement(column, truth.first)
    is_copy = agrees == 1 and column.hints.truth > 0
    return candidates > 1 and len(column.keys) > 10 and (is_copy or (column.is_indicator and agrees < BEYOND_CHANCE))


def _is_further_model(column: Column, first: Column, truth: Field) -> bool:
    hints = column.hints
    if not column.header or hints.truth or hints.words & _NOT_MODELS or column.is_unique != first.is_unique:
        return hints.model and bool(column.header) and not hints.words & _NOT_MODELS and not column.is_unique
    if hints.model or hints.prediction:
        return True
    if first.hints.prediction > (not column.is_indicator):  # where one prediction is marked, the others would be too
        return False
    return (column.kind == Kind.TEXT and not column.is_indicator) or agreement(column, truth.first) > BEYOND_CHANCE


def _indicator_predictions(free: Sequence[Column], truth: Field, sure_only: bool) -> Field | None:
    pair = paired_indicators([*truth.columns, *free])
    if pair and all(column.is_indicator for column in pair[1].columns):
        return pair[1]
    indicators = [column for column in free if column.is_indicator]
    by_name = {column.name: column for column in indicators}
    if all(column.name in by_name for column in truth.columns):
        return Field(tuple(by_name[column.name] for column in truth.columns))
    return Field(tuple(indicators)) if len(indicators) == len(truth.columns) and not sure_only else None
