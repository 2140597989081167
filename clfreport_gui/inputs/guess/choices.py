"""The user's choices of columns. They only narrow down the candidates."""

from collections.abc import Sequence
from functools import cached_property

from clfreport_gui.inputs.guess.facts import Column, Kind
from clfreport_gui.inputs.guess.families import OUTPUT_WORDS, adds_up, families_of
from clfreport_gui.inputs.guess.fields import Field, look_up, no_such_column
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import UserError, choose_columns, tr
from clfreport_gui.request import RoleChoices


class Chosen:
    """The choices, looked up in `tables`: the one that holds the truth, then one for each other file."""

    def __init__(self, choices: RoleChoices, tables: Sequence[Table]) -> None:
        self._choices, self._home, self._others = choices, tables[0], tables[1:]
        self.truth = self._chosen_truth(choices.true) if choices.true else None
        self._predicted, self._scores = self._outputs(choices.pred), self._outputs(choices.score)
        names = filter(None, (choices.weight, choices.count, *choices.id))
        self.reserved = {field.first for name in names for table in tables if (field := look_up(name, table))}
        self.outputs: list[Field] = []  # in the user's order, as far as `narrowed` has been asked
        if self.truth in self._predicted:
            text = tr("Column “{column}” cannot be both the truth and a prediction.", column=self.truth.title)
            raise UserError(text, choose_columns())

    def _chosen_truth(self, name: str) -> Field:
        known = families_of(self._home).indicator_truths(self._others) if " … " in name else ()
        if not (field := look_up(name, self._home, known)):
            raise no_such_column(name, [self._home, *self._others])
        return field

    def _outputs(self, names: Sequence[str]) -> list[Field]:
        """A name that several files share means that column in each, unless it is the truth's."""
        fields = []
        for name in filter(None, names):

            def find(table: Table, name: str = name) -> Field | None:
                families = families_of(table)
                sets = families.counterparts(self.truth) if self.truth and " … " in name else []
                return look_up(name, table, [*sets, *families.scores] if " … " in name else ())

            found, at_home = list(filter(None, map(find, self._others))), find(self._home)
            if at_home and (not found or (at_home.hints.says(*OUTPUT_WORDS) and at_home.first.name == name)):
                found.insert(0, at_home)
            if not found:
                raise no_such_column(name, [self._home, *self._others])
            fields += found
        return fields

    @cached_property
    def taken(self) -> set[Column]:
        """The columns that cannot be the truth."""
        return self.reserved.union(*(field.columns for field in (*self._predicted, *self._scores)))

    @property
    def fields(self) -> list[Field]:
        return [*filter(None, [self.truth]), *self.outputs]

    def has_outputs_in(self, table: Table) -> bool:
        """Once any are chosen, a file without one has no model."""
        fields = self._predicted + self._scores
        return not fields or any(field.table is table for field in fields)

    def narrowed(
        self, truth: Field, table: Table, labels: list[Field], scores: list[Field]
    ) -> tuple[list[Field], list[Field]]:
        """The outputs of a table that may be set against `truth`: those chosen, and those offered where none is."""
        predicted, scored = (
            [own for own in fields if own.table is table] for fields in (self._predicted, self._scores)
        )
        if truth.first.kind != Kind.FRACTION:  # fractions given as the prediction are its scores
            scored += [field for field in predicted if field.first.kind in (Kind.FRACTION, Kind.VECTOR)]
            predicted = [field for field in predicted if field not in scored]
        predicted = [own for field in predicted for own in _as_models(field, truth)]
        predicted, scored = _gathered_indicators(predicted, truth), _gathered_scores(scored, truth)
        self.outputs += [field for field in predicted + scored if field not in self.outputs]
        labels, scores = ([f for f in fields if self.taken.isdisjoint(f.columns)] for fields in (labels, scores))
        return predicted if self._choices.pred else labels, scored if self._choices.score or scored else scores


def _as_models(field: Field, truth: Field) -> list[Field]:
    """Beside one true label a row, a pattern over columns of labels means several models, unless they are one-hot."""
    is_one_hot = adds_up(field.columns) and len(truth.first.vocabulary) > 2
    if not truth.is_plain or is_one_hot:
        return [field]
    return [Field.of(column) for column in field.columns if column not in truth.columns]


def _gathered_indicators(fields: list[Field], truth: Field) -> list[Field]:
    is_one_each = len(fields) == len(truth.columns) > 1 and all(field.first.is_indicator for field in fields)
    return (
        [Field(tuple(field.first for field in fields))] if is_one_each and all(f.is_plain for f in fields) else fields
    )


def _gathered_scores(fields: list[Field], truth: Field) -> list[Field]:
    """Columns that are listed one by one are the scores of one model, unless each can stand on its own."""
    columns = [column for field in fields for column in field.columns]
    if not columns or any(column.kind == Kind.VECTOR for column in columns):
        return fields
    known = [own for own in families_of(columns[0].table).scores if set(own.columns) <= set(columns)]
    rest = [column for column in columns if not any(column in own.columns for own in known)]
    if truth.is_plain and len(truth.first.vocabulary) <= 2 and not adds_up(rest):
        return known + [Field.of(column) for column in rest]
    if known and len(fields) > 1:
        return known + [Field.of(column) for column in rest]
    return [Field(tuple(columns))] if all(field.is_plain for field in fields) else fields
