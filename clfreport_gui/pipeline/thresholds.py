"""Where each model's scores are cut: as the user says, as a goal asks, or at the default for their kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from clfreport_gui.core.evaluation import Cut
from clfreport_gui.core.population import at_prevalence
from clfreport_gui.core.predictions import Array, Model, Predictions
from clfreport_gui.core.ranking import Ranking
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.filters import Filter
from clfreport_gui.goals import Goal
from clfreport_gui.inputs.build.assembly import Dataset, assemble
from clfreport_gui.inputs.build.filtering import ChosenRows, choose_rows
from clfreport_gui.messages import Remedy, UserError, quoted, tr
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import EVERY_MODEL, LabelOptions, Scope

_YOUDEN = Goal("youden")


@dataclass(frozen=True, eq=False)
class TuningRows:
    parts: tuple[Predictions, ...]
    are_judged: bool  # some of them count in the report too
    title: str = ""


def with_tuning_rows(
    dataset: Dataset, options: LabelOptions, judged: ChosenRows, scope: Scope
) -> tuple[Dataset, TuningRows]:
    """Both kinds of row are assembled together, so that their scores are of one kind and direction."""
    filters = tuple(map(Filter.parse, scope.tune_where))
    tuning = choose_rows(dataset.loaded, filters, scope.distinct).mask
    assert tuning is not None
    both = dataset if judged.mask is None else assemble(dataset.loaded, options, ChosenRows(judged.mask | tuning))

    def among(mask: Array) -> tuple[Predictions, ...]:
        kept = ((part, mask if part.rows is None else mask[part.rows]) for part in both.parts)
        return tuple(part.subset(keep) for part, keep in kept if keep.any())

    rows = TuningRows(
        among(tuning),
        judged.mask is None or bool((judged.mask & tuning).any()),
        tr("; ").join(own.shown for own in filters),
    )
    return dataset if judged.mask is None else replace(dataset, parts=among(judged.mask)), rows


def takes_threshold(part: Predictions, model: Model) -> bool:
    return bool(model.scores and (model.scores.is_binary or part.multilabel))


def cuts_of(parts: Sequence[Predictions], tuning: TuningRows | None, scope: Scope, cache: Cache) -> dict[str, Cut]:
    """By model, for those that are not at their default."""
    models = [model for part in parts for model in part.models if takes_threshold(part, model)]
    given, goals, cuts = dict(scope.threshold), dict(scope.tune), {}
    _check(models, given, goals)
    tuning = tuning or TuningRows(tuple(parts), are_judged=True)
    for model in models:
        assert model.scores
        key = model.name if model.name in given or model.name in goals else EVERY_MODEL
        if key in given:
            cuts[model.name] = Cut(given[key])
        elif key in goals or (model.predicted is None and model.scores.natural_threshold is None):
            goal = Goal.parse(goals[key]) if key in goals else _YOUDEN
            scoring = _scoring_to_tune(tuning, model.name, scope.prevalence, cache)
            cuts[model.name] = cache(_tuned, scoring, goal, tuning.are_judged, scope.tune_each_label)
    return cuts


def _check(models: Sequence[Model], given: dict[str, float], goals: dict[str, str]) -> None:
    names, reset = (
        [model.name for model in models],
        Remedy(tr("Use the usual thresholds"), {"threshold": (), "tune": ()}),
    )
    if (given or goals) and not models:
        raise UserError(tr("A threshold needs the scores of two classes, or of multilabel data, and there are none."))
    for name in {*given, *goals} - {EVERY_MODEL, *names}:
        text = tr("No model “{name}” has scores to cut. Choose one of {names}.", name=name, names=quoted(names, 20))
        raise UserError(text, reset)
    sharing = [own for own in models if EVERY_MODEL in given and own.name not in given and own.name not in goals]
    kinds = [own.scores.kind.replace("confidence", "probability") for own in sharing if own.scores]
    if len(set(kinds)) > 1 or kinds.count("other") > 1:
        text = tr(
            "One threshold cannot serve {models}: their scores are on different scales. "
            "Give each its own, as in --threshold {model}={threshold}.",
            models=quoted((own.name for own in sharing), 20),
            model=sharing[0].name,
            threshold=f"{given[EVERY_MODEL]:g}",
        )
        raise UserError(text, reset)


def _scoring_to_tune(tuning: TuningRows, name: str, prevalence: float | None, cache: Cache) -> Scoring:
    for part in tuning.parts:
        for place, model in enumerate(part.models):
            if model.name == name and model.scores:
                own = part if prevalence is None else cache(at_prevalence, part, prevalence)
                return cache(Scoring, own, own.models[place])
    text = tr(
        "“{model}” has no scores in the rows where {filters}, so it cannot be tuned.", model=name, filters=tuning.title
    )
    raise UserError(text)


def _tuned(scoring: Scoring, goal: Goal, are_judged: bool, each_label: bool) -> Cut:
    scores, ranking, classes = scoring.scores, scoring.overall_ranking(), scoring.classes
    if not (ranking.members.total and ranking.others.total):
        lacking = [classes[scores.classes[not ranking.members.total]]] if scores.is_binary else classes
        text = tr(
            "A threshold for “{model}” cannot be found: the rows to tune on lack {classes}. "
            "Tune on other rows, or give a threshold.",
            model=scoring.name,
            classes=quoted(lacking),
        )
        raise UserError(text)

    def best(own: Ranking) -> float | None:
        found = own.tuned(goal) if own.members.total and own.others.total else None
        # A measurement's cut-off is one that was observed. Elsewhere a shorter number is as good, on these rows.
        return found if found is None or scores.is_measurement or not are_judged else own.shortest(found)

    if (overall := best(ranking)) is None:
        text = tr(
            "No threshold gives “{model}” a {measure} of {value}. Ask for a lower value.",
            model=scoring.name,
            measure=tr("precision") if goal.kind == "precision" else tr("recall"),
            value=f"{goal.numbers[0]:g}",
        )
        raise UserError(text)
    if not each_label or scores.is_binary:
        return Cut(scores.turned(overall), goal, are_judged)
    each = {code: best(scoring.ranking(code)) for code in scores.classes}
    shared = tuple(code for code, own in each.items() if own is None)
    return Cut(tuple(overall if own is None else own for own in each.values()), goal, are_judged, shared)


def for_one_model(scope: Scope, names: Sequence[str], name: str, choice: float | Goal | None) -> dict[str, Any]:
    """The changes that move this model's threshold, and no other's. `names` are those that have one."""

    def others(pairs: tuple[tuple[str, Any], ...]) -> list[tuple[str, Any]]:
        own, named = dict(pairs), dict(scope.threshold) | dict(scope.tune)
        keys = {other: other if other in named else EVERY_MODEL for other in names if other != name}
        return [(other, own[key]) for other, key in keys.items() if key in own]

    threshold, tune, key = others(scope.threshold), others(scope.tune), name if len(names) > 1 else EVERY_MODEL
    if isinstance(choice, Goal):
        tune.append((key, str(choice)))
    elif choice is not None:
        threshold.append((key, choice))
    return {"threshold": tuple(threshold), "tune": tuple(tune)}
