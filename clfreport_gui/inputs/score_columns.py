"""Guesses which columns hold scores, once the truth is known."""

from collections.abc import Sequence
from itertools import groupby

from clfreport_gui.inputs.families import (
    distributions,
    is_one_hot,
    names_classes,
    paired_indicators,
    score_families,
)
from clfreport_gui.inputs.headers import class_namings
from clfreport_gui.inputs.profile import BEYOND_CHANCE, Column, Kind, association
from clfreport_gui.inputs.roles import Field

_ANY_SCORE = frozenset({"score", "scores", "margin", "dist", "得分", "分数"})
_OF_THE_WINNER = frozenset({"max", "top", "top1", "best", "pos", "positive", "1", "raw", "final", "最高"})


def score_fields(free: Sequence[Column], truth: Field, sure_only: bool) -> list[Field]:
    """Best first: a score for each class, then single columns."""
    fields = [
        field
        for field in distributions(free)
        if not is_one_hot(field) or (truth.is_plain and field.first.hints.is_output) or _is_elsewhere(field, truth)
    ]
    unhinted = [] if sure_only else [f for f in fields if not f.first.header or names_classes(f, classes_of(truth))]
    fields = [field for field in fields if field.first.hints.is_output or field in unhinted]
    used = {column for field in fields for column in field.columns}
    rest = [column for column in free if column not in used]
    if not truth.is_plain and len(truth.columns) > 1:
        pair = paired_indicators([*truth.columns, *(column for column in rest if column.kind == Kind.FRACTION)])
        fields += [pair[1]] if pair else []
    if not fields and not sure_only:
        fields += score_families(rest, classes_of(truth), multilabel=not truth.is_plain)
    used = {column for field in fields for column in field.columns}
    rest = [column for column in free if column not in used]
    vectors = [column for column in rest if column.kind == Kind.VECTOR]
    fields += [Field.of(c) for c in vectors if c.hints.is_output or (len(vectors) == 1 and not c.hints.rest)]
    if truth.first.kind == Kind.FRACTION:
        return fields
    singles = [
        column
        for column in rest
        if (column.kind == Kind.FRACTION and column.hints.is_output)
        or (column.kind == Kind.WHOLE and column.hints.score and not column.hints.rest and len(column.vocabulary) > 2)
    ]
    singles = [c for c in singles if not _is_of_true_class(c) and not (sure_only and is_qualified(c))]
    fields.sort(key=lambda field: (not field.first.in_unit_range, not field.first.hints.score))
    singles.sort(key=lambda column: not column.in_unit_range)
    return fields + [Field.of(column) for column in singles]


def fitting(scores: Sequence[Field], labels: Sequence[Field]) -> list[Field]:
    """Best first. A "quality_score" that has nothing to do with the predictions is a feature."""

    def fit(field: Field) -> int:
        if not field.is_plain or not is_qualified(field.first):
            return 2
        return any(association(own.first, field.first) > 2 * BEYOND_CHANCE for own in labels)

    def rank(field: Field) -> tuple[int, bool, bool]:
        decides = field.is_plain and any(association(own.first, field.first) == 1 for own in labels)
        return fit(field), not field.is_plain or field.first.in_unit_range, decides or not field.is_plain

    return sorted(filter(fit, scores), key=rank, reverse=True)


def is_qualified(column: Column) -> bool:
    """Whether the header says only that it is the score of something, and that need not be a model."""
    hints = column.hints
    rest = set(hints.rest.split())
    return bool(rest - _OF_THE_WINNER) and hints.words - rest <= _ANY_SCORE and not (hints.model or hints.prediction)


def gathered(scores: Sequence[Field], truth: Field) -> Sequence[Field]:
    """Score columns that the user lists one by one are those of one model, unless each fits on its own."""
    if len(scores) < 2 or not all(field.is_plain for field in scores):
        return scores
    columns = [field.first for field in scores]
    binary = truth.is_plain and len(truth.first.vocabulary) <= 2
    if binary and not distributions(columns) and not score_families(columns, classes_of(truth), multilabel=False):
        return scores
    return [Field(tuple(columns))]


def classes_of(truth: Field) -> list[str]:
    if len(truth.columns) > 1:
        return class_namings([column.name for column in truth.columns])[1]
    return list(truth.first.vocabulary)


def _is_of_true_class(column: Column) -> bool:
    """Such a score was picked by looking at the truth."""
    words = column.hints.words
    return bool(words & {"gold", "gt", "actual", "correct", "真实"} or ("true" in words and words & {"class", "label"}))


def _is_elsewhere(field: Field, truth: Field) -> bool:
    return truth.is_plain and field.table is not truth.table


def unnamed_scores(free: Sequence[Column], truth: Field, sure_only: bool) -> list[Field]:
    """With no labels predicted and no header to go by, the fractions on offer are the scores."""
    fractions = [c for c in free if c.kind in (Kind.FRACTION, Kind.VECTOR) and not c.hints.sample_weight]
    fractions = [column for column in fractions if not column.hints.weight]
    if sure_only:
        return []
    if shares := distributions(free):
        return shares[:1]
    if len(fractions) == 1:
        return [Field.of(*fractions)]
    models = named_after_models(free, truth)
    return [Field.of(c) for c in fractions if c.hints.model or c.hints.truth or c in models]


def named_after_models(free: Sequence[Column], truth: Field) -> list[Column]:
    """Probabilities under nothing but their models' names. Unknown names count beside two known ones."""
    found = []
    for _, run in groupby(enumerate(c for c in free if c.in_unit_range), lambda pair: pair[1].place - pair[0]):
        fractions = [column for _, column in run if column.kind == Kind.FRACTION]
        if sum(column.hints.model for column in fractions) > 1:
            found += [c for c in fractions if c.hints.model or association(truth.first, c) > BEYOND_CHANCE]
    return found
