"""Columns as they take a role, alone or one for each class, and how a user's words for them are looked up."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of
from clfreport_gui.inputs.lexicon import Hints, hints
from clfreport_gui.inputs.read.cells import common_start
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.inputs.shape.namings import affix, class_names, class_namings
from clfreport_gui.messages import UserError, choose_columns, quoted, tr
from clfreport_gui.schema import Place


@dataclass(frozen=True)
class Field:
    """One column, or a column for each class."""

    columns: tuple[Column, ...]

    @classmethod
    def of(cls, *columns: Column) -> Self:
        return cls(columns)

    @classmethod
    def at(cls, place: Place, tables: Sequence[Table]) -> Self:
        by_name = {column.name: column for column in columns_of(tables[place.file])}
        return cls(tuple(by_name[name] for name in place.columns))

    def place_in(self, tables: Sequence[Table]) -> Place:
        return Place(tables.index(self.table), tuple(column.name for column in self.columns))

    @cached_property
    def namings(self) -> list[list[str]]:
        """The classes that its columns may stand for."""
        return class_namings([column.name for column in self.columns]) if self.first.header else []

    @cached_property
    def classes(self) -> list[str]:
        """The class of each column, as far as the headers tell."""
        if not self.first.header:
            return [str(place) for place in range(len(self.columns))]
        return class_names([column.name for column in self.columns])

    @cached_property
    def hints(self) -> Hints:
        """What its headers say, besides the names of classes."""
        if len(self.columns) == 1 or not self.namings:
            return self.first.hints
        return hints(affix(self.first.name, self.namings[-1][0]))

    @property
    def first(self) -> Column:
        return self.columns[0]

    @property
    def table(self) -> Table:
        return self.first.table

    @property
    def places(self) -> tuple[int, ...]:
        return tuple(column.place for column in self.columns)

    @property
    def is_plain(self) -> bool:
        """Whether it has one value a row."""
        return len(self.columns) == 1 and self.first.kind not in (Kind.SETS, Kind.VECTOR)

    @property
    def title(self) -> str:
        if len(self.columns) == 1:
            return self.first.name
        names = [column.name for column in self.columns]
        prefix = common_start(names)
        alone = len(prefix) > 1 and sum(name.startswith(prefix) for name in self.table.names) == len(names)
        return f"{prefix}*" if alone else f"{names[0]} … {names[-1]}"

    def shown(self, tables: Sequence[Table]) -> str:
        """The title, with as much of the file's name as tells it from the other files' columns."""
        if len(tables) == 1:
            return self.title
        return self.table.name if len(self.table.names) == 1 else f"{self.title} ({self.table.name})"


def reference(field: Field, tables: Sequence[Table]) -> str:
    """What to call a field so that `look_up` finds it."""
    return field.title if len(tables) == 1 else f"{field.table.name}:{field.title}"


def look_up(wanted: str, table: Table, known: Sequence[Field] = ()) -> Field | None:
    """A column by name or position from 1, or several by a pattern, a range, or the title of a `known` field."""
    wanted, columns, names = wanted.removeprefix(f"{table.name}:"), columns_of(table), table.names
    found = [column for column in columns if column.name == wanted]
    found = found or [column for column in columns if column.name.lower() == wanted.strip().lower()][:1]
    found = found or next((list(own.columns) for own in known if own.table is table and own.title == wanted), [])
    if not found and wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        found = [columns[int(wanted) - 1]]
    if not found and "*" in wanted:
        pattern = wanted.replace("[", "[[]")
        found = [column for column in columns if fnmatchcase(column.name, pattern)]
    first, _, last = wanted.partition(" … ")
    if not found and first in names and last in names:
        found = list(columns[names.index(first) : names.index(last) + 1])
    return Field(tuple(found)) if found else None


def require(wanted: str, tables: Sequence[Table]) -> Field:
    """The field that the user means, from the first of these tables that has it."""
    for table in tables:
        if field := look_up(wanted, table):
            return field
    raise no_such_column(wanted, tables)


def no_such_column(wanted: str, tables: Sequence[Table]) -> UserError:
    return UserError(
        tr(
            "There is no column “{column}” in {file}. Choose one of {columns}.",
            column=wanted,
            file=tr(", ").join(table.name for table in tables),
            columns=quoted((name for table in tables for name in table.names), 30),
        ),
        choose_columns(),
    )
