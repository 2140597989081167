"""Checks the population that the user describes, and weighs each model's rows to stand for it."""

import numpy as np

from clfreport_gui.core.evaluation import Evaluation, evaluate
from clfreport_gui.core.population import at_prevalence, standing_for, weighed
from clfreport_gui.core.predictions import Predictions
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.inputs.build.labels import find_label
from clfreport_gui.messages import Remedy, UserError, quoted, tr
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import LabelOptions, Scope


def _refusal(text: str) -> UserError:
    return UserError(text, Remedy(tr("Count the samples as they are"), {"prevalence": None, "area": ()}))


def merged_areas(areas: tuple[tuple[str, float], ...], options: LabelOptions) -> tuple[tuple[str, float], ...]:
    """They follow the labels that are read as others."""
    found: dict[str, float] = {}
    for label, size in areas:
        for mapping in (dict(options.map_pred), dict(options.mapping)):
            label = mapping.get(label, label)
        found[label] = found.get(label, 0) + size
    return tuple(found.items())


def check_population(scope: Scope, parts: tuple[Predictions, ...], *, is_tagged: bool) -> None:
    if scope.prevalence is not None:
        if scope.area:
            raise _refusal(tr("Give a prevalence or areas, not both."))
        if not 0 < scope.prevalence < 1:
            raise _refusal(tr("A prevalence lies between 0 and 1: write 2% as 0.02."))
        if parts[0].positive is None or is_tagged:
            raise _refusal(tr("A prevalence needs two classes, one of them positive."))
    elif scope.area:
        if parts[0].multilabel or is_tagged:
            raise _refusal(tr("Areas need one class for each sample."))
        if len(parts) > 1 or len(parts[0].models) > 1 or parts[0].runs or scope.group_by:
            raise _refusal(
                tr("Areas are those of one whole map. Choose one column of predictions, and no groups or runs.")
            )


def for_population(sample: Evaluation, scope: Scope, cache: Cache) -> Evaluation:
    if scope.prevalence is not None:
        if lacking := np.flatnonzero(sample.counts.margins.true == 0).tolist():
            label = sample.predictions.classes[lacking[0]]
            raise _refusal(tr("A prevalence needs samples of both classes, and none here is “{label}”.", label=label))
        rows = cache(at_prevalence, sample.predictions, scope.prevalence)
    elif scope.area:
        rows = cache(_by_area, sample, scope.area)
    else:
        return sample
    scoring = cache(Scoring, rows, sample.model) if sample.scoring else None
    return cache(
        standing_for, cache(evaluate, rows, sample.model, scoring, sample.cut), sample, by_area=bool(scope.area)
    )


def _by_area(sample: Evaluation, areas: tuple[tuple[str, float], ...]) -> Predictions:
    classes, drawn = sample.predictions.classes, sample.counts.margins.predicted
    sizes = np.full(len(classes), np.nan)
    for name, size in areas:
        label = find_label(name, classes)
        if not 0 <= size < np.inf:
            raise _refusal(tr("The area of “{label}” has to be a number, 0 or more.", label=name))
        if size and (label is None or not drawn[classes.index(label)]):
            text = tr(
                "“{label}” has an area, but no sample is mapped as it. The classes are {classes}.",
                label=name,
                classes=quoted(classes, 12),
            )
            raise _refusal(text)
        if label is not None:
            sizes[classes.index(label)] = size
    if lacking := np.flatnonzero((drawn > 0) & ~(sizes > 0)).tolist():
        names = quoted((classes[code] for code in lacking), 12)
        raise _refusal(tr("The area of {classes} is missing. Every class on the map needs one.", classes=names))
    if sample.predicted.max() == len(classes):
        text = tr("Some samples have no class on the map, and so no area.")
        raise UserError(text, Remedy(tr("Leave them out"), {"skip_unpredicted": True}))
    return weighed(sample.predictions, sample.predicted, np.nan_to_num(sizes))
