"""Reads the columns that have roles, and lines the files up. No label is interpreted yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.alignment import align, id_columns, unpaired_notices
from clfreport_gui.inputs.columns import Coded
from clfreport_gui.inputs.label_fields import Sets, as_sets, coded_columns, first_of_ranked, read_labels
from clfreport_gui.inputs.profile import Column, Kind, profile
from clfreport_gui.inputs.reading import plain_errors
from clfreport_gui.inputs.role_guessing import assign_roles
from clfreport_gui.inputs.roles import Field, Roles, reference
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, UserError, choose_columns, tr
from clfreport_gui.request import RoleChoices

_MOST_OFFERED = 300


@dataclass(frozen=True, eq=False)
class Loaded:
    tables: Sequence[Table]
    roles: Roles
    labels: Mapping[Field, Coded | Sets]  # all of one type
    joins: Mapping[Table, Array | None]  # each table's row for each of the truth's
    joined_on: str | None
    notices: tuple[Notice, ...]

    @property
    def multilabel(self) -> bool:
        return isinstance(self.labels[self.roles.truth], Sets)

    @property
    def columns(self) -> list[Column]:
        return [column for table in self.tables for column in profile(table)]

    @property
    def spare_columns(self) -> list[Column]:
        """The first of those that have no role."""
        used = {column for field in self.roles.fields for column in field.columns}
        return [column for column in self.columns if column not in used][:_MOST_OFFERED]

    @property
    def groupable(self) -> list[str]:
        """The columns that could split the rows into groups."""
        first_of: dict[tuple[str, frozenset[str]], Column] = {}  # each model's file may have the same one
        for column in self.spare_columns:
            if column.kind in (Kind.WHOLE, Kind.TEXT) and len(column.vocabulary) > 1 and not column.is_unique:
                first_of.setdefault((column.name, frozenset(column.vocabulary)), column)
        return [reference(Field.of(column), self.tables) for column in first_of.values()]

    def rows_in(self, table: Table, rows: Array | None) -> Array | None:
        """The rows of `table` that go with `rows` of the truth's. None means all, in order."""
        join = self.joins[table]
        return rows if join is None else join if rows is None else join[rows]

    def aligned(self, table: Table, values: Array, absent: float) -> Array:
        """A value for each of the truth's rows."""
        join = self.joins[table]
        return values if join is None else np.append(values, np.array(absent, values.dtype))[join]


def load(tables: Sequence[Table], choices: RoleChoices) -> Loaded:
    roles = assign_roles(tables, choices)
    base = roles.truth.table
    label_fields = [roles.truth, *roles.other_truths, *(model.labels for model in roles.models if model.labels)]
    number_fields = [field for field in (roles.weight, *(model.scores for model in roles.models)) if field]
    used = [table for table in tables if any(field.table is table for field in label_fields + number_fields)]
    ids = {table: id_columns(base, table, roles, choices.id) for table in used if table is not base}
    for table in used:
        with plain_errors(table.name):
            table.load(
                labels=[place for f in label_fields if f.table is table for place in coded_columns(f)],
                numbers=[f.places for f in number_fields if f.table is table and f.first.place not in table.vectors],
                texts=[
                    column.place for keys in ids.values() for pair in keys for column in pair if column.table is table
                ],
            )
    notices = [notice for table in used for notice in table.notices()] + list(roles.notices)
    joins: dict[Table, Array | None] = {base: None}
    joined_on = None
    for table, keys in ids.items():
        alignment = align(base, table, keys)
        joins[table], joined_on = alignment.rows, joined_on or alignment.joined_on
        notices += [*alignment.notices, *unpaired_notices(base, table, alignment.rows)]
    labels = {roles.truth: read_labels(roles.truth, choices.label_separator)}
    ranked = _ranked(roles) if isinstance(labels[roles.truth], Coded) else {}
    for field in label_fields[1:]:
        labels[field] = ranked[field] if field in ranked else read_labels(field, choices.label_separator)
    for field in ranked:
        text = tr("Column “{column}” ranks several labels for each sample. The first is taken.", column=field.title)
        notices.append(Notice("ranked-labels", text))
    # The scores beside a ranking follow its order, not that of the classes.
    roles = replace(roles, models=tuple(replace(m, scores=None) if m.labels in ranked else m for m in roles.models))
    return Loaded(used, roles, _of_one_type(labels, roles), joins, joined_on, tuple(notices))


def _ranked(roles: Roles) -> dict[Field, Coded]:
    found = {model.labels: first_of_ranked(model.labels) for model in roles.models if model.labels}
    return {field: firsts for field, firsts in found.items() if firsts is not None}


def _of_one_type(labels: dict[Field, Coded | Sets], roles: Roles) -> dict[Field, Coded | Sets]:
    """Single labels if every row of every field has exactly one, as one-hot rows do. Otherwise sets."""
    truth = labels[roles.truth]
    for field, found in labels.items():
        if isinstance(truth, Sets) and isinstance(found, Sets) and found.unnamed and field is not roles.truth:
            labels[field] = _named_like(truth, found, field, roles.truth)
    singles = {field: found.single() if isinstance(found, Sets) else found for field, found in labels.items()}
    if all(found is not None for found in singles.values()):
        return {field: found for field, found in singles.items() if found is not None}
    return {field: as_sets(found) for field, found in labels.items()}


def _named_like(truth: Sets, found: Sets, field: Field, truth_field: Field) -> Sets:
    if not truth.unnamed and len(truth_field.columns) == 1:
        return found
    if len(found.values) != len(truth.values):
        raise UserError(
            tr(
                "The truth in {first} has {first_count} indicator columns, but {second} has {second_count}. "
                "Both need one for each class.",
                first=truth_field.table.name,
                first_count=len(truth.values),
                second=field.table.name,
                second_count=len(found.values),
            ),
            choose_columns(),
        )
    return Sets(truth.values, found.members)
