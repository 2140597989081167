"""Reads the columns that have roles, and lines the files up. No label is interpreted yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.build.joins import align, unpaired_notices
from clfreport_gui.inputs.build.label_fields import Sets, as_sets, coded_columns, first_of_ranked, read_labels
from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of
from clfreport_gui.inputs.guess.fields import Field, reference
from clfreport_gui.inputs.guess.models import ModelFields
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, choose_columns, quoted, tr
from clfreport_gui.schema import Design, Place, Schema

RANGES = "ranges"
_MOST_OFFERED = 300
_MOST_WITHOUT_RANGES = 12


@dataclass(frozen=True, eq=False)
class Roles:
    """A schema's places, as the columns that they name."""

    truth: Field
    models: tuple[ModelFields, ...]
    weight: Field | None
    counted: bool
    other_truths: tuple[Field, ...]
    keys: Mapping[Table, Sequence[tuple[Column, Column]]]
    design: Design
    rounded: bool

    @classmethod
    def of(cls, schema: Schema, tables: Sequence[Table]) -> "Roles":
        def field(place: Place | None) -> Field | None:
            return Field.at(place, tables) if place else None

        def column(file: int, name: str) -> Column:
            return Field.at(Place(file, (name,)), tables).first

        return cls(
            Field.at(schema.truth, tables),
            tuple(ModelFields(field(model.labels), field(model.scores)) for model in schema.models),
            field(schema.weight),
            schema.counted,
            tuple(Field.at(place, tables) for place in schema.other_truths),
            {
                tables[join.file]: [(column(schema.truth.file, a), column(join.file, b)) for a, b in join.keys]
                for join in schema.joins
            },
            schema.design,
            schema.rounded,
        )

    @property
    def fields(self) -> list[Field]:
        outputs = (field for model in self.models for field in (model.labels, model.scores))
        return [field for field in (self.truth, *self.other_truths, self.weight, *outputs) if field]


@dataclass(frozen=True, eq=False)
class Loaded:
    tables: Sequence[Table]
    roles: Roles
    labels: Mapping[Field, Coded | Sets]  # all of one type
    joins: Mapping[Table, Array | None]  # each table's row for each of the truth's
    notices: tuple[Notice, ...]

    @property
    def multilabel(self) -> bool:
        return isinstance(self.labels[self.roles.truth], Sets)

    @property
    def columns(self) -> list[Column]:
        return [column for table in self.tables for column in columns_of(table)]

    @property
    def spare_columns(self) -> list[Column]:
        """The first of those that have no role."""
        used = {column for field in self.roles.fields for column in field.columns}
        return [column for column in self.columns if column not in used][:_MOST_OFFERED]

    @property
    def groupable(self) -> list[tuple[str, str]]:
        """The ways to split the rows into groups: what a request calls each, and its title."""
        design = self.roles.design
        first_of: dict[tuple[str, frozenset[str]], Column] = {}  # each model's file may have the same one
        for column in self.spare_columns:
            is_of_text = column.name == design.sentence or (design.sentence and column.hints.says("token"))
            if len(column.vocabulary) > 1 and column.name not in design.models and not is_of_text:
                first_of.setdefault((column.name, frozenset(column.vocabulary)), column)
        found = []
        for column in first_of.values():
            name, is_varied = reference(Field.of(column), self.tables), len(column.vocabulary) > _MOST_WITHOUT_RANGES
            if column.kind in (Kind.WHOLE, Kind.TEXT) and not column.is_unique:
                found.append((name, name))
            if column.is_numeric and is_varied and not column.is_id:
                found.append((f"{name}:{RANGES}", tr("{column}, in ranges", column=name)))
        return found

    def rows_in(self, table: Table, rows: Array | None) -> Array | None:
        """The rows of `table` that go with `rows` of the truth's. None means all, in order."""
        join = self.joins[table]
        return rows if join is None else join if rows is None else join[rows]

    def aligned(self, table: Table, values: Array, absent: float) -> Array:
        """A value for each of the truth's rows."""
        join = self.joins[table]
        return values if join is None else np.append(values, np.array(absent, values.dtype))[join]


def load(tables: Sequence[Table], schema: Schema) -> Loaded:
    roles, separator = Roles.of(schema, tables), schema.label_separator
    base = roles.truth.table
    label_fields = [roles.truth, *roles.other_truths, *(model.labels for model in roles.models if model.labels)]
    number_fields = [field for field in (roles.weight, *(model.scores for model in roles.models)) if field]
    used = [table for table in tables if table is base or table in roles.keys]
    keys = [column for own in roles.keys.values() for pair in own for column in pair]
    for table in used:
        with plain_errors(table.name):
            table.load(
                labels=[place for f in label_fields if f.table is table for place in coded_columns(f)],
                numbers=[f.places for f in number_fields if f.table is table and f.first.place not in table.vectors],
                texts=[column.place for column in keys if column.table is table],
            )
    notices = [notice for table in used for notice in (*_encoding_notices(table, label_fields), *table.notices())]
    joins: dict[Table, Array | None] = {base: None}
    for table, own in roles.keys.items():
        joins[table] = align(base, table, own)
        notices += unpaired_notices(base, table, joins[table])
    labels = {roles.truth: read_labels(roles.truth, separator)}
    ranked = _ranked(roles) if isinstance(labels[roles.truth], Coded) else {}
    for field in label_fields[1:]:
        labels[field] = ranked[field] if field in ranked else read_labels(field, separator)
    for field in ranked:
        text = tr("Column “{column}” ranks several labels for each sample. The first is taken.", column=field.title)
        notices.append(Notice("ranked-labels", text))
    # The scores beside a ranking follow its order, not that of the classes.
    roles = replace(roles, models=tuple(replace(m, scores=None) if m.labels in ranked else m for m in roles.models))
    return Loaded(used, roles, _of_one_type(labels, roles), joins, tuple(notices))


def _encoding_notices(table: Table, fields: Sequence[Field]) -> list[Notice]:
    """Text that is not Unicode doesn't say what it is, so the user is shown how it came out."""
    origin = table.origin
    if origin.is_encoding_given or (origin.reading.encoding or "utf").startswith("utf"):
        return []
    labels = [value for f in fields if f.table is table and f.is_plain for value in table.labels(f.first.place).values]
    shown = [text for text in dict.fromkeys([*labels, *table.names]) if not text.isascii()] or labels or table.names
    text = tr(
        "{file} is not Unicode. It is read as {encoding}, which gives {labels}.",
        file=table.name,
        encoding=(origin.reading.encoding or "").upper(),
        labels=quoted(dict.fromkeys(shown), 3),
    )
    return [Notice("encoding", text, (Remedy(tr("Choose the encoding…"), opens="reading"),))]


def _ranked(roles: Roles) -> dict[Field, Coded]:
    found = {model.labels: first_of_ranked(model.labels) for model in roles.models if model.labels}
    return {field: firsts for field, firsts in found.items() if firsts is not None}


def _of_one_type(labels: dict[Field, Coded | Sets], roles: Roles) -> dict[Field, Coded | Sets]:
    """Single labels if every row of every field has exactly one, as one-hot rows do. Otherwise sets."""
    truth = labels[roles.truth]
    for field, found in labels.items():
        if isinstance(truth, Sets) and isinstance(found, Sets) and found.unnamed and field != roles.truth:
            labels[field] = _named_like(truth, found, field, roles.truth)
    for model in roles.models:
        stored = model.scores.table.vectors.get(model.scores.first.place) if model.scores else None
        if model.scores and stored is not None and isinstance(truth, Sets) and truth.unnamed:
            _check_widths(roles.truth, len(truth.values), model.scores, stored.shape[1])
    singles = {field: found.single() if isinstance(found, Sets) else found for field, found in labels.items()}
    if all(found is not None for found in singles.values()):
        return {field: found for field, found in singles.items() if found is not None}
    return {field: as_sets(found) for field, found in labels.items()}


def _named_like(truth: Sets, found: Sets, field: Field, truth_field: Field) -> Sets:
    if not truth.unnamed and len(truth_field.columns) == 1:
        return found
    _check_widths(truth_field, len(truth.values), field, len(found.values))
    return Sets(truth.values, found.members)


def _check_widths(truth: Field, width: int, other: Field, other_width: int) -> None:
    if width != other_width:
        raise UserError(
            tr(
                "The truth in {first} has {first_count} indicator columns, but {second} has {second_count}. "
                "Both need one for each class.",
                first=truth.table.name,
                first_count=width,
                second=other.table.name,
                second_count=other_width,
            ),
            choose_columns(),
        )
