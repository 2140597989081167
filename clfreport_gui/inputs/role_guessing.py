"""Gives columns their roles, from the user's choices first and then from headers and content together."""

from collections.abc import Sequence
from dataclasses import replace

from clfreport_gui.inputs.model_columns import find_models
from clfreport_gui.inputs.profile import Column, Kind, Profile, profile
from clfreport_gui.inputs.role_notices import no_reading, refuse_reports, role_notices
from clfreport_gui.inputs.roles import Field, ModelRoles, Roles, look_up, require
from clfreport_gui.inputs.table import Table
from clfreport_gui.inputs.truth_column import guess_truth, other_truths, truth_table
from clfreport_gui.inputs.weights import find_weight
from clfreport_gui.messages import UserError, choose_columns, tr
from clfreport_gui.request import RoleChoices


def assign_roles(tables: Sequence[Table], choices: RoleChoices) -> Roles:
    profiles = [profile(table) for table in tables]
    if not choices.true:
        refuse_reports(tables)
    home, sure_of_file = truth_table(profiles)
    truth = None
    if choices.true:
        truth = require(choices.true, [home, *(own for own in profiles if own is not home)])
        home, sure_of_file = profile(truth.table), True
    others = [own for own in profiles if own is not home]
    predictions, scores = _chosen(choices.pred, home, others), _chosen(choices.score, home, others)
    taken = {column for field in predictions + scores for column in field.columns} | _reserved(choices, profiles)
    truth = truth or guess_truth([column for column in home if column not in taken], others, predictions)
    if truth is None:
        raise no_reading(home)
    if any(field.columns == truth.columns for field in predictions):
        text = tr("Column “{column}” cannot be both the truth and a prediction.", column=truth.title)
        raise UserError(text, choose_columns())
    if truth.first.kind != Kind.FRACTION:  # fractions given as the prediction are its scores
        scores += [field for field in predictions if field.first.kind in (Kind.FRACTION, Kind.VECTOR)]
        predictions = [field for field in predictions if field not in scores]
    copies = other_truths(others, truth, taken)
    taken |= {column for field in (truth, *copies) for column in field.columns}
    models: list[ModelRoles] = []
    for table, own in zip(tables, profiles, strict=True):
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
            raise no_reading(own)
        models += found
    if not models:
        raise no_reading(home)
    roles = find_weight(Roles(truth, tuple(models), other_truths=tuple(copies)), home, others, choices)
    roles = replace(roles, notices=(*role_notices(roles, choices, sure_of_file), *roles.notices))
    return _swapped(roles) if choices.swap else roles


def _chosen(names: Sequence[str], home: Profile, others: Sequence[Profile]) -> list[Field]:
    """A name that several prediction files share means that column in each of them."""
    fields = []
    for name in filter(None, names):
        found = [field for own in others if (field := look_up(name, own))]
        at_home = look_up(name, home)
        fields += [at_home] * bool(found and at_home and at_home.first.hints.is_output and at_home.first.name == name)
        fields += found or [require(name, [home, *others])]
    return [field for field in fields if field]


def _reserved(choices: RoleChoices, profiles: Sequence[Profile]) -> set[Column]:
    names = filter(None, (choices.weight, choices.count, choices.id))
    return {field.first for name in names for own in profiles if (field := look_up(name, own))}


def _swapped(roles: Roles) -> Roles:
    first, *rest = roles.models
    if first.labels is None:
        raise UserError(tr("Scores cannot be the truth, so there is nothing to swap it with."), choose_columns())
    models = ModelRoles(roles.truth, first.scores), *rest
    return replace(roles, truth=first.labels, models=models, other_truths=())
