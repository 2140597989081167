"""Gives columns their roles, from the user's choices first and then from headers and content together."""

from collections.abc import Sequence
from dataclasses import replace

from clfreport_gui.inputs.families import distributions, is_one_hot, paired_indicators
from clfreport_gui.inputs.headers import truth_in_file_name
from clfreport_gui.inputs.model_columns import find_models, label_candidates
from clfreport_gui.inputs.profile import Column, Kind, agreement, overlap, profile
from clfreport_gui.inputs.roles import Field, ModelRoles, Roles, look_up, require
from clfreport_gui.inputs.table import Table
from clfreport_gui.inputs.weights import find_weight
from clfreport_gui.messages import (
    ColumnsUnclear,
    HalfOfTheData,
    Notice,
    Remedy,
    UserError,
    choose_columns,
    file_settings,
    quoted,
    tr,
)
from clfreport_gui.request import RoleChoices

Profile = Sequence[Column]
_MOST_CANDIDATES = 60


def assign_roles(tables: Sequence[Table], choices: RoleChoices) -> Roles:
    profiles = [profile(table) for table in tables]
    home, sure = _truth_table(profiles)
    others = [own for own in profiles if own is not home]
    predictions = _chosen(choices.pred, home, others)
    scores = _chosen(choices.score, home, others)
    taken = {column for field in predictions + scores for column in field.columns}
    taken |= _reserved(choices, profiles)
    if choices.true:
        truth = require(choices.true, [home, *others])
        home, sure = next(own for own in profiles if own[0].table is truth.table), True
        others = [own for own in profiles if own is not home]
    else:
        truth = _guess_truth([column for column in home if column not in taken], home, others, predictions)
    if truth.columns in [field.columns for field in predictions]:
        raise UserError(
            tr("Column “{column}” cannot be both the truth and a prediction.", column=truth.title),
            choose_columns(),
        )
    taken |= set(truth.columns)
    if truth.first.kind != Kind.FRACTION:  # fractions given as the prediction are its scores
        scores += [field for field in predictions if field.first.kind in (Kind.FRACTION, Kind.VECTOR)]
        predictions = [field for field in predictions if field not in scores]
    other_truths = [] if choices.true and predictions else _other_truths(others, truth, taken)
    taken |= {column for field in other_truths for column in field.columns}
    models: list[ModelRoles] = []
    for own in profiles:
        table = own[0].table
        if (predictions or scores) and not any(field.table is table for field in predictions + scores):
            continue
        found = find_models(
            [column for column in own if column not in taken],
            truth,
            labels=[field for field in predictions if field.table is table] if choices.pred else None,
            scores=[field for field in scores if field.table is table] if choices.score or scores else None,
            sure_only=own is home and bool(others),
        )
        if not found and own is not home:
            raise _no_reading(own)
        models += found
    if not models:
        raise _no_reading(home)
    roles = Roles(truth, tuple(models), other_truths=tuple(other_truths))
    notices = [] if choices.swap else _doubts(roles, home, sure, choices)
    roles = find_weight(replace(roles, notices=tuple(notices)), home, others, choices)
    return _swapped(roles) if choices.swap else roles


def _chosen(names: Sequence[str], home: Profile, others: Sequence[Profile]) -> list[Field]:
    """A name that several prediction files share means that column in each of them."""
    fields = []
    for name in filter(None, names):
        found = [field for own in others if (field := look_up(name, own))]
        fields += found or [require(name, [home, *others])]
    return fields


def _reserved(choices: RoleChoices, profiles: Sequence[Profile]) -> set[Column]:
    names = filter(None, (choices.weight, choices.count, choices.id))
    return {field.first for name in names for own in profiles if (field := look_up(name, own))}


def _truth_table(profiles: Sequence[Profile]) -> tuple[Profile, bool]:
    """The file that holds the truth, and whether anything says so."""

    def evidence(own: Profile) -> float:
        columns = own[:_MOST_CANDIDATES]
        named = max(column.hints.truth for column in columns) >= 4
        predicts = any(column.hints.prediction > 1 or column.hints.score for column in columns)
        has_labels = any(column.kind not in (Kind.FRACTION, Kind.VECTOR) for column in columns)
        return truth_in_file_name(own[0].table.name) + 4 * named - 3 * predicts - 20 * (not has_labels)

    if len(profiles) == 1:
        return profiles[0], True
    ratings = [evidence(own) for own in profiles]
    best = profiles[ratings.index(max(ratings))]
    complete = next((own for own in profiles if _names_both(own)), None)
    if complete and all(_names_both(own) for own in profiles):
        return complete, True
    return best, ratings.count(max(ratings)) == 1


def _names_both(own: Profile) -> bool:
    return any(column.hints.truth > 1 for column in own) and any(
        column.hints.prediction or column.hints.score for column in own
    )


def _guess_truth(free: Profile, home: Profile, others: Sequence[Profile], predictions: Sequence[Field]) -> Field:
    if pair := paired_indicators(home):
        return pair[0]
    shares = distributions(free)
    if indicators := _indicator_truth(free, others, shares):
        return indicators
    in_scores = {column for field in shares for column in field.columns}
    candidates = [
        column
        for column in free
        if column not in in_scores and column.kind not in (Kind.EMPTY, Kind.VECTOR) and not column.hints.score
    ]
    named = [column for column in candidates if column.hints.truth]
    candidates = named + [column for column in candidates if not column.hints.truth][-_MOST_CANDIDATES:]
    candidates.sort(key=lambda column: column.place)
    partners = [field.first for field in predictions] or [
        column for own in others or [free] for column in label_candidates(own) if column not in in_scores
    ]
    hinted = [column for column in partners if column.hints.prediction]
    partners = (hinted or partners)[-_MOST_CANDIDATES:]
    everything = [column for own in (home, *others) for column in own]
    class_words = {word for column in everything if column.kind == Kind.FRACTION for word in column.hints.words}

    def rating(column: Column) -> float:
        fit = max((_fit(column, other) for other in partners if other is not column), default=0.0)
        for_scores = 0.0
        if class_words or any(other.kind == Kind.VECTOR for other in everything):
            for_scores = (len(column.vocabulary) == 2) + 2 * (len(class_words & set(column.vocabulary)) > 1)
        return (
            column.hints.truth
            + max(fit, for_scores)
            - 9 * (column.hints.prediction > 1 or (column.hints.prediction > 0 and not others))
            - 6 * (column.hints.id or column.hints.count or column.hints.sample_weight)
            - 5 * (column.is_unique and not column.hints.truth and (len(column.keys) > 5 or bool(others)))
            - 4 * (column.kind == Kind.FRACTION)
            - 2 * (column.hints.model and not column.hints.truth)
            + (0.001 * column.place if others or hinted else 0)
        )

    if not candidates:
        raise _no_reading(home)
    return Field.of(max(candidates, key=rating))


def _fit(truth: Column, prediction: Column) -> float:
    ids = truth.is_unique and prediction.is_unique and truth.table is not prediction.table
    if ids or prediction.hints.truth > truth.hints.truth:
        return 0.0 if ids else 3 * overlap(truth, prediction)
    return 4 * overlap(truth, prediction) + 2 * agreement(truth, prediction)


def _indicator_truth(free: Profile, others: Sequence[Profile], shares: Sequence[Field]) -> Field | None:
    """A 0/1 column for each class, where no single column is named as the truth."""
    if any(column.hints.truth > 1 and not column.hints.rest for column in free):
        return None
    indicators = [column for column in free if column.is_indicator and not column.hints.prediction]
    if not others:
        one_hot = [field for field in shares if is_one_hot(field) and field.first.hints.truth]
        return one_hot[0] if one_hot else None
    names = {column.name for column in others[0] if column.is_numeric or column.is_indicator}
    matched = [column for column in indicators if column.name in names]
    if len(matched) > 1:
        return Field(tuple(matched))
    rest = [column for column in free if column not in indicators and not column.is_unique]
    return Field(tuple(indicators)) if len(indicators) > 1 and not rest else None


def _other_truths(others: Sequence[Profile], truth: Field, taken: set[Column]) -> list[Field]:
    """Prediction files often carry their own copy of the truth."""
    found = []
    for own in others:
        if truth.is_plain and _names_both(own):
            named = [column for column in own if column.hints.truth > 1 and column not in taken]
            best = max(named, key=lambda c: c.hints.truth + 4 * overlap(c, truth.first), default=None)
            has_prediction = any(column.hints.prediction for column in own)
            if (best and overlap(best, truth.first) and (has_prediction or best.hints.truth >= 4)) or (
                best and best.header == truth.first.header and _names_both_in_table(truth)
            ):
                found.append(Field.of(best))
    return found


def _names_both_in_table(truth: Field) -> bool:
    return _names_both(profile(truth.table))


def _doubts(roles: Roles, home: Profile, sure_of_file: bool, choices: RoleChoices) -> list[Notice]:
    truth, first = roles.truth, roles.models[0]
    swap = Remedy(tr("Swap"), {"swap": True})
    if not sure_of_file:
        text = tr(
            "The names don't say which file is which. {truth} is taken as the truth, and {other} as predictions.",
            truth=truth.table.name,
            other=first.field.table.name,
        )
        return [Notice("guessed-roles", text, (swap,))]
    if first.field.table is not truth.table or not truth.is_plain:
        return []
    hints, predicted = truth.first.hints, first.field.first.hints
    truth_named = bool(choices.true) or hints.truth > 1
    prediction_named = bool(choices.pred or choices.score or not first.labels or predicted.prediction)
    if truth_named and not prediction_named:
        prediction_named = predicted.model or (hints.truth >= 4 > predicted.truth > 1)
    elif prediction_named and not truth_named:
        used = {column for model in roles.models for f in (model.labels, model.scores) if f for column in f.columns}
        rivals = [c for c in label_candidates(home) if c not in used and overlap(c, truth.first) > 0.6]
        truth_named = len(rivals) <= 1
    if truth_named and prediction_named:
        return []
    text = tr(
        "The headers don't say which column is which. “{truth}” is taken as the truth, "
        "and “{other}” as the prediction.",
        truth=truth.title,
        other=first.field.title,
    )
    return [Notice("guessed-roles", text, (swap, choose_columns()) if first.labels else (choose_columns(),))]


def _swapped(roles: Roles) -> Roles:
    first, *rest = roles.models
    if first.labels is None:
        raise UserError(tr("Scores cannot be the truth, so there is nothing to swap it with."), choose_columns())
    return replace(roles, truth=first.labels, models=(ModelRoles(roles.truth, first.scores), *rest), other_truths=())


def _no_reading(own: Profile) -> UserError:
    name = own[0].table.name
    if len([column for column in own if not column.hints.id and column.kind != Kind.EMPTY]) <= 1 or (
        len(own) == 2 and own[0].is_unique and own[0].kind != Kind.FRACTION
    ):
        return HalfOfTheData(
            tr(
                "{file} has only one column of labels or scores, and a report needs both the truth and "
                "the predictions. Open the other file with it.",
                file=name,
            ),
            Remedy(tr("Add the other file…"), opens="file"),
            file_settings(),
        )
    return ColumnsUnclear(
        tr(
            "It is not clear which columns of {file} hold the truth and the predictions. Choose among {columns}.",
            file=name,
            columns=quoted((column.name for column in own), 30),
        ),
        choose_columns(),
    )
