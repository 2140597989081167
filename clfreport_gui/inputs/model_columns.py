"""Once the truth is known: which columns are predictions, which are scores, and which go together."""

import re
from collections.abc import Sequence
from itertools import groupby

from clfreport_gui.inputs.families import (
    class_key,
    distributions,
    is_one_hot,
    names_classes,
    paired_indicators,
    score_families,
)
from clfreport_gui.inputs.headers import class_namings, word_set
from clfreport_gui.inputs.profile import BEYOND_CHANCE, Column, Kind, agreement, association, overlap
from clfreport_gui.inputs.roles import Field, ModelRoles

_FEW_ROWS = 8  # among so few, two models can differ in every row
_SHARED = 0.5  # the overlap from which two columns speak of the same classes
_NOT_MODELS = word_set("flag agree agreement fold split group correct is match error annotator rater second top nd")
_ANY_SCORE = frozenset({"score", "scores", "margin", "dist", "得分", "分数"})
_OF_THE_WINNER = frozenset({"max", "top", "top1", "best", "pos", "positive", "1", "raw", "final", "最高"})


def label_candidates(columns: Sequence[Column]) -> list[Column]:
    return [
        column
        for column in columns
        if column.kind in (Kind.WHOLE, Kind.TEXT, Kind.SETS)
        and not (column.hints.id or column.hints.count or column.hints.sample_weight or column.hints.weight)
        and not (column.hints.score and column.kind == Kind.WHOLE)
    ]


def find_models(
    free: Sequence[Column],
    truth: Field,
    *,
    labels: Sequence[Field] | None,
    scores: Sequence[Field] | None,
    sure_only: bool,
) -> list[ModelRoles]:
    """The models in one table. `labels` and `scores` are the user's choices, or None to guess.

    `sure_only` is for the truth's own file when there are others: only a header makes a model there.
    """
    guessed_scores = _score_fields(free, truth, sure_only)
    chose_labels, chose_scores = labels is not None, bool(scores)
    if labels is None:
        in_scores = {column for field in guessed_scores for column in field.columns}
        rest = [column for column in free if column not in in_scores]
        labels = _label_fields(rest, truth, sure_only or chose_scores, has_scores=bool(guessed_scores))
    if labels and sure_only:  # the file holds a model after all, so its scores are read as they would be alone
        guessed_scores = _score_fields([c for c in free if all(c not in f.columns for f in labels)], truth, False)
    if scores is None:
        if not (chose_labels or guessed_scores or sure_only) and (mixed := _labels_among_scores(free, truth, labels)):
            return mixed
        scores = (
            _fitting(guessed_scores, labels) if labels else guessed_scores or _unnamed_scores(free, truth, sure_only)
        )
    elif chose_scores:
        scores = _gathered(scores, truth)
    return _paired(labels, scores)


def _fitting(scores: Sequence[Field], labels: Sequence[Field]) -> list[Field]:
    """Best first. A "quality_score" that has nothing to do with the predictions is a feature."""

    def fit(field: Field) -> int:
        if not field.is_plain or not _is_qualified(field.first):
            return 2
        return any(association(own.first, field.first) > 2 * BEYOND_CHANCE for own in labels)

    def rank(field: Field) -> tuple[int, bool, bool]:
        decides = field.is_plain and any(association(own.first, field.first) == 1 for own in labels)
        return fit(field), not field.is_plain or field.first.in_unit_range, decides or not field.is_plain

    return sorted(filter(fit, scores), key=rank, reverse=True)


def _is_qualified(column: Column) -> bool:
    """Whether the header says only that it is the score of something, and that need not be a model."""
    hints = column.hints
    rest = set(hints.rest.split())
    return bool(rest - _OF_THE_WINNER) and hints.words - rest <= _ANY_SCORE and not (hints.model or hints.prediction)


def _gathered(scores: Sequence[Field], truth: Field) -> Sequence[Field]:
    """Score columns that the user lists one by one are those of one model, unless each fits on its own."""
    if len(scores) < 2 or not all(field.is_plain for field in scores):
        return scores
    columns = [field.first for field in scores]
    binary = truth.is_plain and len(truth.first.vocabulary) <= 2
    if binary and not distributions(columns) and not score_families(columns, _classes(truth), multilabel=False):
        return scores
    return [Field(tuple(columns))]


def _classes(truth: Field) -> list[str]:
    if len(truth.columns) > 1:
        return class_namings([column.name for column in truth.columns])[1]
    return list(truth.first.vocabulary)


def _label_fields(free: Sequence[Column], truth: Field, sure_only: bool, *, has_scores: bool) -> list[Field]:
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
        classes = set(map(class_key, _classes(truth)))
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


def _score_fields(free: Sequence[Column], truth: Field, sure_only: bool) -> list[Field]:
    """Best first: a score for each class, then single columns."""
    fields = [
        field
        for field in distributions(free)
        if not is_one_hot(field) or (truth.is_plain and field.first.hints.is_output) or _is_elsewhere(field, truth)
    ]
    unhinted = [] if sure_only else [f for f in fields if not f.first.header or names_classes(f, _classes(truth))]
    fields = [field for field in fields if field.first.hints.is_output or field in unhinted]
    used = {column for field in fields for column in field.columns}
    rest = [column for column in free if column not in used]
    if not truth.is_plain and len(truth.columns) > 1:
        pair = paired_indicators([*truth.columns, *(column for column in rest if column.kind == Kind.FRACTION)])
        fields += [pair[1]] if pair else []
    if not fields and not sure_only:
        fields += score_families(rest, _classes(truth), multilabel=not truth.is_plain)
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
    singles = [c for c in singles if not _is_of_true_class(c) and not (sure_only and _is_qualified(c))]
    fields.sort(key=lambda field: (not field.first.in_unit_range, not field.first.hints.score))
    singles.sort(key=lambda column: not column.in_unit_range)
    return fields + [Field.of(column) for column in singles]


def _is_of_true_class(column: Column) -> bool:
    """Such a score was picked by looking at the truth."""
    words = column.hints.words
    return bool(words & {"gold", "gt", "actual", "correct", "真实"} or ("true" in words and words & {"class", "label"}))


def _is_elsewhere(field: Field, truth: Field) -> bool:
    return truth.is_plain and field.table is not truth.table


def _unnamed_scores(free: Sequence[Column], truth: Field, sure_only: bool) -> list[Field]:
    """With no labels predicted and no header to go by, the fractions on offer are the scores."""
    fractions = [c for c in free if c.kind in (Kind.FRACTION, Kind.VECTOR) and not c.hints.sample_weight]
    fractions = [column for column in fractions if not column.hints.weight]
    if sure_only:
        return []
    if shares := distributions(free):
        return shares[:1]
    if len(fractions) == 1:
        return [Field.of(*fractions)]
    models = _of_models(free, truth)
    return [Field.of(c) for c in fractions if c.hints.model or c.hints.truth or c in models]


def _of_models(free: Sequence[Column], truth: Field) -> list[Column]:
    """Probabilities under nothing but their models' names. Unknown names count beside two known ones."""
    found = []
    for _, run in groupby(enumerate(c for c in free if c.in_unit_range), lambda pair: pair[1].place - pair[0]):
        fractions = [column for _, column in run if column.kind == Kind.FRACTION]
        if sum(column.hints.model for column in fractions) > 1:
            found += [c for c in fractions if c.hints.model or association(truth.first, c) > BEYOND_CHANCE]
    return found


def _labels_among_scores(free: Sequence[Column], truth: Field, labels: Sequence[Field]) -> list[ModelRoles]:
    """A decision tree's probabilities are all 0 or 1, so they pass for labels beside the other models'."""
    if not labels or not all(field.first.is_indicator and not field.first.hints.prediction for field in labels):
        return []
    models = [ModelRoles(None, Field.of(column)) for column in _of_models(free, truth)]
    models += [ModelRoles(field, None) for field in labels if models and field.first.hints.model]
    return sorted(models, key=lambda model: model.field.first.place)


def _owner(field: Field) -> frozenset[str]:
    """The words that could name the model whose column this is."""
    rests = [frozenset(column.hints.rest.split()) for column in field.columns[:5]]
    return rests[0].intersection(*rests[1:])


def _scores_of(field: Field, labels: Sequence[Field], scores: Sequence[Field]) -> Field | None:
    """The scores whose name fits this model's better than any other's. Those with no name are the first model's."""

    def fit(model: Field, own: Field) -> float:
        return len(_owner(model) & _owner(own)) / max(len(_owner(model) | _owner(own)), 1)

    for own in scores:
        if all(fit(field, own) > fit(other, own) for other in labels if other is not field):
            return own
    return next((own for own in scores if field is labels[0] and not _owner(own)), None)


def _paired(labels: Sequence[Field], scores: Sequence[Field]) -> list[ModelRoles]:
    if len(labels) == 1:
        return [ModelRoles(labels[0], scores[0] if scores else None)]
    if labels:
        return [ModelRoles(field, _scores_of(field, labels, scores)) for field in labels]
    # A probability and its logit are one model's; only different names make different models.
    scores = [
        field for field in scores if not (field.is_plain and field.first.hints.score and _is_qualified(field.first))
    ] or scores
    first_of: dict[frozenset[str], Field] = {}
    for field in scores:
        if field.is_plain == scores[0].is_plain:
            first_of.setdefault(_owner(field), field)
    return [ModelRoles(None, field) for field in first_of.values()]
