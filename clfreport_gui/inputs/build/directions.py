"""Which way scores point. A measurement's direction is found from the data; a probability's never is."""

from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Model, Predictions, Scores
from clfreport_gui.core.ranking import Ranking
from clfreport_gui.inputs.build.loaded import Roles
from clfreport_gui.inputs.build.scores import says_its_kind
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.messages import Notice, Question, Remedy, UserError, quoted, tr
from clfreport_gui.request import EVERY_MODEL, SCORE_KINDS, LabelOptions

_MOST_RANKED = 50_000  # rows that tell whether a probability points the wrong way
_CLEARLY = 2.5  # standard errors


def oriented(predictions: Predictions, options: LabelOptions) -> Predictions:
    """A measurement beside predicted labels has its direction from those."""
    models, directions = [], dict(options.score_direction)
    for model in predictions.models:
        if (scores := model.scores) and scores.is_measurement:
            if direction := directions.get(model.name, directions.get(EVERY_MODEL)):
                is_turned = scores.is_falling != (direction == "low")
            else:
                is_turned = model.predicted is None and _auc(predictions, scores, len(predictions))[0] < 0.5
            if is_turned:
                model = replace(model, scores=replace(scores, values=-scores.values, is_falling=not scores.is_falling))
        models.append(model)
    return replace(predictions, models=tuple(models))


def _auc(predictions: Predictions, scores: Scores, most: int) -> tuple[float, float]:
    """With its standard error if the scores told nothing."""
    truth, weights = (
        own if own is None or scores.scored is None else own[scores.scored]
        for own in (predictions.truth, predictions.weights)
    )
    assert truth is not None
    rows = slice(None) if len(truth) <= most else np.random.default_rng(0).integers(len(truth), size=most)
    is_member = truth[rows] == predictions.positive
    ranking = Ranking.of(scores.values[rows], is_member, None if weights is None else weights[rows])
    sizes = [side.total if predictions.counted else len(side.scores) for side in (ranking.members, ranking.others)]
    return ranking.areas.roc_auc, ((sum(sizes) + 1) / max(12 * sizes[0] * sizes[1], 1)) ** 0.5


def direction_notices(parts: tuple[Predictions, ...], roles: Roles, options: LabelOptions) -> list[Notice]:
    binary = [
        (part, model, model.scores)
        for part in parts
        for model in part.models
        if model.scores and model.scores.is_binary
    ]
    measured = [model.name for _, model, scores in binary if scores.is_measurement]
    for name, direction in options.score_direction:
        if name not in measured and (name != EVERY_MODEL or (direction == "low" and not measured)):
            text = tr("Only a measurement has a direction to choose. A probability or a logit is never turned round.")
            text += " " + tr("Choose one of {names}.", names=quoted(measured)) if measured else ""
            raise UserError(text, Remedy(tr("Leave it as it is"), {"score_direction": ()}))
    notices = []
    for part, model, scores in binary:
        if model.predicted is None and (options.score_direction or not scores.is_measurement):
            auc, error = _auc(part, scores, _MOST_RANKED // len(binary) + 2000)
            notices += [_wrong_way(part, model, roles, options)] if auc < 0.5 - _CLEARLY * error else []
            notices += _guessed_scale(model, roles.models[model.place].field, options)
    return notices[:3]


def _guessed_scale(model: Model, field: Field, options: LabelOptions) -> list[Notice]:
    """Troponin lies between 0 and 1 too."""
    is_named = field.hints.subject and not (says_its_kind(field) or field.hints.says("score", "model", "output"))
    if not (model.scores and is_named) or options.score_kind or model.scores.is_measurement:
        return []
    kind = tr(SCORE_KINDS[model.scores.kind]).lower()
    text = tr("Only its range makes “{column}” a {kind}.", column=field.title, kind=kind)
    return [Notice("guessed-scale", text, (Remedy(tr("A measurement"), {"score_kind": "other"}),))]


def _wrong_way(predictions: Predictions, model: Model, roles: Roles, options: LabelOptions) -> Notice:
    field, label = roles.models[model.place].field, predictions.classes[predictions.positive or 0]
    assert model.scores
    if model.scores.is_measurement:
        text = tr("In the direction given, the AUC of “{model}” is under a half.", model=model.name)
        return Notice("under-chance", text, (Remedy(tr("Find it from the data"), {"score_direction": ()}),))
    if says_its_kind(field) or options.score_kind or not field.is_plain:
        text = tr(
            "“{model}” is mostly lower for “{label}”, so its AUC is under a half. It may be the other class's score: "
            "if so, put that class in its header.",
            model=model.name,
            label=label,
        )
        return Notice("under-chance", text)
    text = tr(
        "“{model}” is mostly lower for “{label}”. Is it a measurement whose low values are positive, "
        "or a model's score that points the wrong way?",
        model=model.name,
        label=label,
    )
    kind = model.scores.kind
    raise Question(
        text,
        Remedy(tr("A measurement"), {"score_kind": "other"}, reason=tr("its direction and cut-off come from the data")),
        Remedy(tr(SCORE_KINDS[kind]), {"score_kind": kind}, reason=tr("it stays as it is, with an AUC under a half")),
    )
