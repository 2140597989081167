"""Puts the columns of predictions and of scores together as models."""

from collections.abc import Sequence

from clfreport_gui.inputs.prediction_columns import label_fields
from clfreport_gui.inputs.profile import Column
from clfreport_gui.inputs.roles import Field, ModelRoles
from clfreport_gui.inputs.score_columns import (
    fitting,
    gathered,
    is_qualified,
    named_after_models,
    score_fields,
    unnamed_scores,
)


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
    guessed_scores = score_fields(free, truth, sure_only)
    chose_labels, chose_scores = labels is not None, bool(scores)
    if labels is None:
        in_scores = {column for field in guessed_scores for column in field.columns}
        rest = [column for column in free if column not in in_scores]
        labels = label_fields(rest, truth, sure_only or chose_scores, has_scores=bool(guessed_scores))
    if labels and sure_only:  # the file holds a model after all, so its scores are read as they would be alone
        guessed_scores = score_fields([c for c in free if all(c not in f.columns for f in labels)], truth, False)
    if scores is None:
        if not (chose_labels or guessed_scores or sure_only) and (mixed := _labels_among_scores(free, truth, labels)):
            return mixed
        scores = fitting(guessed_scores, labels) if labels else guessed_scores or unnamed_scores(free, truth, sure_only)
    elif chose_scores:
        scores = gathered(scores, truth)
    return _paired(labels, scores)


def _labels_among_scores(free: Sequence[Column], truth: Field, labels: Sequence[Field]) -> list[ModelRoles]:
    """A decision tree's probabilities are all 0 or 1, so they pass for labels beside the other models'."""
    if not labels or not all(field.first.is_indicator and not field.first.hints.prediction for field in labels):
        return []
    models = [ModelRoles(None, Field.of(column)) for column in named_after_models(free, truth)]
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
        field for field in scores if not (field.is_plain and field.first.hints.score and is_qualified(field.first))
    ] or scores
    first_of: dict[frozenset[str], Field] = {}
    for field in scores:
        if field.is_plain == scores[0].is_plain:
            first_of.setdefault(_owner(field), field)
    return [ModelRoles(None, field) for field in first_of.values()]
