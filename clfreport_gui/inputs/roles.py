"""Which columns hold what, and how a user's words for columns are looked up."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from os.path import commonprefix
from typing import Self

from clfreport_gui.inputs.profile import Column, Kind
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, UserError, choose_columns, quoted, tr


@dataclass(frozen=True, eq=False)
class Field:
    """One column, or a column for each class."""

    columns: tuple[Column, ...]

    @classmethod
    def of(cls, *columns: Column) -> Self:
        return cls(columns)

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
        prefix = commonprefix(names)
        alone = len(prefix) > 1 and sum(name.startswith(prefix) for name in self.table.names) == len(names)
        return f"{prefix}*" if alone else f"{names[0]} … {names[-1]}"

    def shown(self, tables: Sequence[Table]) -> str:
        """The title, with as much of the file's name as tells it from the other files' columns."""
        if len(tables) == 1:
            return self.title
        return self.table.name if len(self.table.names) == 1 else f"{self.title} ({self.table.name})"


@dataclass(frozen=True, eq=False)
class ModelRoles:
    labels: Field | None
    scores: Field | None

    @property
    def field(self) -> Field:
        field = self.labels or self.scores
        assert field
        return field


@dataclass(frozen=True, eq=False)
class Roles:
    truth: Field
    models: tuple[ModelRoles, ...]
    weight: Field | None = None
    counted: bool = False
    other_truths: tuple[Field, ...] = ()  # in the other files, which have to agree with `truth`
    notices: tuple[Notice, ...] = ()

    @property
    def fields(self) -> list[Field]:
        outputs = (field for model in self.models for field in (model.labels, model.scores))
        return [field for field in (self.truth, *self.other_truths, self.weight, *outputs) if field]


def reference(field: Field, tables: Sequence[Table]) -> str:
    """What to call a field so that `look_up` finds it."""
    return field.title if len(tables) == 1 else f"{field.table.name}:{field.title}"


def look_up(wanted: str, columns: Sequence[Column]) -> Field | None:
    """A column of one table by name or position from 1, or several by a pattern or a range."""
    wanted = wanted.removeprefix(f"{columns[0].table.name}:")
    names = [column.name for column in columns]
    found = [column for column in columns if column.name == wanted]
    found = found or [column for column in columns if column.name.lower() == wanted.strip().lower()][:1]
    if not found and wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        found = [columns[int(wanted) - 1]]
    if not found and "*" in wanted:
        pattern = wanted.replace("[", "[[]")
        found = [column for column in columns if fnmatchcase(column.name, pattern)]
    first, _, last = wanted.partition(" … ")
    if not found and first in names and last in names:
        found = list(columns[names.index(first) : names.index(last) + 1])
    return Field(tuple(found)) if found else None


def require(wanted: str, profiles: Sequence[Sequence[Column]]) -> Field:
    """The field that the user means, from the first of these tables that has it."""
    for columns in profiles:
        if field := look_up(wanted, columns):
            return field
    raise UserError(
        tr(
            "There is no column “{column}” in {file}. Choose one of {columns}.",
            column=wanted,
            file=tr(", ").join(columns[0].table.name for columns in profiles),
            columns=quoted((column.name for columns in profiles for column in columns), 30),
        ),
        choose_columns(),
    )
