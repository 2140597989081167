"""Completes a reading as a `Schema`: its weights, the keys of its files, and what parts the labels in a cell."""

from collections.abc import Iterator, Sequence

from clfreport_gui.inputs.guess.claims import Counting, Splitting
from clfreport_gui.inputs.guess.evidence import ENOUGH, NEARLY, weigh
from clfreport_gui.inputs.guess.experiment import Experiment
from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of
from clfreport_gui.inputs.guess.fields import Field, reference, require
from clfreport_gui.inputs.guess.keys import Joining, id_text
from clfreport_gui.inputs.guess.readings import Reading
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, Question, Remedy, UserError, choose_columns, quoted, tr
from clfreport_gui.request import RoleChoices
from clfreport_gui.schema import Join, ModelSchema, Place, Schema

_MOST_KEYS = 6  # columns of each file that are tried


class Attachments:
    def __init__(self, reading: Reading, choices: RoleChoices) -> None:
        self._reading, self._choices, self._tables = reading, choices, reading.tables
        self._outputs = [field for model in reading.models for field in (model.labels, model.scores) if field]
        used = {column for field in (reading.truth, *reading.other_truths, *self._outputs) for column in field.columns}
        self._spare = [column for table in self._tables for column in columns_of(table) if column not in used]
        self.notices: list[Notice] = []

    def schema(self) -> Schema:
        reading, home = self._reading, self._reading.truth.table

        def place(field: Field | None) -> Place | None:
            return field.place_in(self._tables) if field else None

        weight, counted = self._weight()
        truth, models = reading.truth, [ModelSchema(place(m.labels), place(m.scores)) for m in reading.models]
        if self._choices.round:
            models = [ModelSchema(model.labels or model.scores, None) for model in models]
        fields = [*self._outputs, *reading.other_truths, *filter(None, [weight])]
        others = [table for table in self._tables if table is not home and any(f.table is table for f in fields)]
        keys = {table: self._keys(home, table) for table in others}
        copies = [field.place_in(self._tables) for field in reading.other_truths]
        if self._choices.swap:
            if (first := reading.models[0].labels) is None:
                raise UserError(
                    tr("Scores cannot be the truth, so there is nothing to swap it with."), choose_columns()
                )
            truth, models[0], copies = first, ModelSchema(place(truth), models[0].scores), []
            keys = {t: self._keys(truth.table, t) for t in (home, *others) if t is not truth.table}
        self._note_the_unused()
        spare = [column for column in self._spare if not (weight and column in weight.columns)]
        experiment = Experiment(truth, self._outputs, [] if reading.is_matrix else spare, self._choices)
        design = experiment.design(counted=counted)
        self.notices += experiment.notices
        return Schema(
            readings=tuple(table.origin.reading for table in self._tables),
            truth=truth.place_in(self._tables),
            models=tuple(models),
            joins=tuple(Join(self._tables.index(table), own) for table, own in keys.items()),
            other_truths=tuple(copies),
            weight=place(weight),
            counted=counted,
            label_separator=self._separator(),
            design=design,
            rounded=self._choices.round,
            truth_across=home.origin.truth_across,
        )

    def _weight(self) -> tuple[Field | None, bool]:
        """The column, and whether it holds counts."""
        choices, reading = self._choices, self._reading
        if chosen := choices.count or choices.weight:
            field = require(chosen, [reading.truth.table, *self._tables])
            return field, bool(choices.count) or (field.hints.only("count") and field.first.kind == Kind.WHOLE)
        if "" in (choices.weight, choices.count):
            return None, False
        for column in self._spare:
            if column.hints.only("sample weight") or reading.is_matrix:
                return Field.of(column), column.hints.only("count")
        labels = [column for field in (reading.truth, *self._outputs) for column in field.columns]
        numeric = (
            c
            for c in self._spare[:50]
            if (c.kind == Kind.WHOLE and not (c.is_index or (c.header and c.is_id))) or c.hints.only("count")
        )
        claims = {column: weigh(Counting(column, labels)).total for column in numeric if len(self._tables) == 1}
        if (count := max(claims, key=claims.__getitem__, default=None)) is None:
            return None, False
        as_counts = Remedy(tr("Use as counts"), {"count": count.name})
        one_each = Remedy(tr("Count each row once"), {"weight": "", "count": None})
        if claims[count] >= ENOUGH:
            if not count.hints.only("count") or sum(not column.is_index for column in self._spare) > 1:
                text = tr("Column “{column}” is taken as the number of samples in each row.", column=count.name)
                self.notices.append(Notice("counts", text, (one_each,)))
            return Field.of(count), True
        if claims[count] >= NEARLY:
            text = tr(
                "Does column “{column}” of {file} say how many samples each row stands for?",
                column=count.name,
                file=count.table.name,
            )
            raise Question(text, as_counts, one_each)
        if count.hints.only("count"):
            text = tr("Column “{column}” is not used as counts: each row is taken as one sample.", column=count.name)
            self.notices.append(Notice("unused-count", text, (as_counts,)))
        return None, False

    def _keys(self, home: Table, other: Table) -> tuple[tuple[str, str], ...]:
        if self._choices.id:
            names = filter(None, self._choices.id)
            return tuple((_key_named(name, home).name, _key_named(name, other).name) for name in names)
        if "sentence" in set(home.names[-home.origin.path_columns :]) & set(other.names) and home.origin.path_columns:
            return ()
        scored = {claim: weigh(claim).total for claim in self._joinings(home, other)}
        keys = sorted((claim for claim in scored if scored[claim] >= ENOUGH), key=lambda claim: -scored[claim])
        is_plain = len(keys) == 1 and (keys[0].are_ids or keys[0].are_unique)
        if (
            keys and not is_plain and not _tells_rows_apart(keys[0])
        ):  # but the columns that the files share may do so together
            keys = [keys[0], *(claim for claim in keys[1:] if claim.are_namesakes)]
            is_in_step = all(id_text(claim.first).equals(id_text(claim.second)) for claim in keys)
            keys = [] if is_in_step and not (keys[0].are_ids or keys[0].are_unique) else keys
        else:
            keys = keys[:1]
        if not keys and home.origin.format != "tagged" and max(len(home.names), len(other.names)) > 1:
            text = tr(
                "{first} and {second} have no id in common, so their rows are paired by position.",
                first=home.name,
                second=other.name,
            )
            self.notices.append(Notice("paired-by-position", text, (choose_columns(),)))
        return tuple((claim.first.name, claim.second.name) for claim in keys)

    def _joinings(self, home: Table, other: Table) -> Iterator[Joining]:
        """Looking at all the rows is slow, so features that are measurements are not tried."""
        first, second = (
            sorted(
                (c for c in self._spare if c.table is table),
                key=lambda c: (not c.is_id, c.kind == Kind.FRACTION, not c.is_unique),
            )
            for table in (home, other)
        )
        claims = [Joining(a, b) for a in first[: 3 * _MOST_KEYS] for b in second[: 3 * _MOST_KEYS]]
        is_bare = min(len(first), len(second)) == 1
        claims = [
            claim
            for claim in claims
            if (claim.are_namesakes or claim.are_unique)
            and {claim.first.kind, claim.second.kind} <= {Kind.WHOLE, Kind.TEXT, Kind.FRACTION}
            and (
                claim.are_ids
                or is_bare
                or claim.first.kind == Kind.TEXT
                or (claim.are_namesakes and claim.first.kind == Kind.WHOLE)
            )
        ]
        claims = sorted(claims, key=lambda claim: (not claim.are_namesakes, -claim.are_ids))[:_MOST_KEYS]
        for table, side in ((home, [claim.first for claim in claims]), (other, [claim.second for claim in claims])):
            table.load(texts=[column.place for column in side])
        yield from claims

    def _separator(self) -> str | None:
        if self._choices.label_separator is not None or self._reading.is_matrix:
            return self._choices.label_separator or None
        fields = [self._reading.truth, *(model.labels for model in self._reading.models[:1] if model.labels)]
        cells = {cell.strip() for field in fields if field.first.kind == Kind.TEXT for cell in field.first.cells}
        for separator in "|;,，、 ":
            lists = sorted(cell for cell in cells if separator in cell)
            if lists and (points := weigh(Splitting(separator, cells)).total) >= ENOUGH:
                text = tr("Cells such as {labels} are read as several labels.", labels=quoted(lists, 2))
                self.notices.append(
                    Notice("split-labels", text, (Remedy(tr("Keep them whole"), {"label_separator": ""}),))
                )
                return separator
            if lists and points >= ENOUGH / 2:
                text = tr("Labels such as {labels} are each counted as one class.", labels=quoted(lists, 2))
                split = Remedy(tr("Split them into several labels"), {"label_separator": separator})
                if Splitting(separator, cells).has_lone_pieces:
                    self.notices.append(Notice("joined-labels", text, (split,)))
        return None

    def _note_the_unused(self) -> None:
        choices, reading = self._choices, self._reading
        for field in reading.near_misses[:1]:
            text = tr("Column “{column}” may hold predictions too, but is not compared.", column=field.title)
            fields = [*(model.field for model in reading.models), field]
            add = Remedy(tr("Compare it"), {"pred": tuple(reference(own, self._tables) for own in fields)})
            self.notices.append(Notice("unused-model", text, (add,)))
        for column in self._spare[:300]:
            if column.hints.only("weight") and column.is_numeric and (choices.weight, choices.count) == (None, None):
                text = tr(
                    "Column “{column}” is not used as sample weights, as it may be a feature.", column=column.name
                )
                self.notices.append(
                    Notice("unused-weight", text, (Remedy(tr("Use as weights"), {"weight": column.name}),))
                )


def _key_named(name: str, table: Table) -> Column:
    """`A=B` is a key that the truth's file calls A and the others B."""
    spellings: Sequence[str] = [name, *name.split("=", 1)]
    return require(next((own for own in spellings if own in table.names), name), [table]).first


def _tells_rows_apart(claim: Joining) -> bool:
    import pyarrow.compute as pc

    return all(
        pc.count_distinct(id_text(column)).as_py() == len(column.table) for column in (claim.first, claim.second)
    )
