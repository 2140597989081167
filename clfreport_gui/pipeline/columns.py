"""The columns behind an analysis, as the window's controls list them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.fields import Field, reference
from clfreport_gui.messages import quoted, tr

Option = tuple[str, str]  # what a request calls a column, and its title

_MOST_OFFERED = 300


@dataclass(frozen=True)
class Columns:
    truth: str
    predicted: str  # of the model on show
    every: Sequence[Option]
    weight: str
    weights: Sequence[Option]
    can_swap: bool
    can_filter: bool
    truth_across: bool | None  # of a matrix; None for any other shape
    rows: int  # of the truth's file
    summary: str  # the files, and how they were read

    @classmethod
    def of(cls, loaded: Loaded, model: int) -> "Columns":
        roles, tables = loaded.roles, loaded.tables

        def options(fields: Iterable[Field]) -> list[Option]:
            return list({reference(field, tables): field.shown(tables) for field in fields}.items())

        truth, predicted, origin = roles.truth, roles.models[model].field, roles.truth.table.origin
        every = [truth, predicted, *map(Field.of, loaded.columns[:_MOST_OFFERED])]
        numeric = (Field.of(column) for column in loaded.spare_columns if column.is_numeric)
        return cls(
            truth=reference(truth, tables),
            predicted=reference(predicted, tables),
            every=options(sorted(every, key=lambda field: (tables.index(field.table), field.first.place))),
            weight=reference(roles.weight, tables) if roles.weight else "",
            weights=options([*filter(None, [roles.weight]), *numeric]),
            can_swap=roles.models[0].labels is not None,
            can_filter=bool(loaded.spare_columns),
            truth_across=origin.truth_across != bool(truth.first.place) if origin.reading.shape == "matrix" else None,
            rows=len(truth.table),
            summary="  ·  ".join(_described(loaded)),
        )


def _described(loaded: Loaded) -> list[str]:
    roles, parts = loaded.roles, []
    for table in loaded.tables:
        reading = table.origin.reading
        details = ", ".join(filter(None, [reading.sheet, (reading.encoding or "").upper()]))
        parts.append(f"{table.name} ({details})" if details else table.name)
    if roles.design.models:
        parts.append(tr("models in {columns}", columns=quoted(roles.design.models)))
    if roles.design.runs:
        parts.append(tr("runs by {columns}", columns=quoted(roles.design.runs)))
    if roles.keys:
        keys = " + ".join(dict.fromkeys(key.name for pairs in roles.keys.values() for key, _ in pairs))
        parts.append(tr("joined on “{id}”", id=keys) if keys else tr("paired by position"))
    if roles.weight and roles.truth.table.origin.reading.shape != "matrix":
        counted = tr("counts in “{column}”", column=roles.weight.title)
        parts.append(counted if roles.counted else tr("weighted by “{column}”", column=roles.weight.title))
    return parts
