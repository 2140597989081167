"""From a request's sources to the tables and the schema that are settled on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clfreport_gui.inputs.build.loaded import Roles
from clfreport_gui.inputs.guess.decision import Settled, decide, settle
from clfreport_gui.inputs.guess.readings import plausible
from clfreport_gui.inputs.read.table import HEAD_ROWS, Table
from clfreport_gui.inputs.read.versions import fingerprint_of
from clfreport_gui.inputs.shape.candidates import candidate_tables
from clfreport_gui.messages import Notice, Question, Remedy, UserError, choose_columns, tr
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import Request, RoleChoices, Source
from clfreport_gui.schema import Schema


def _candidates(sources: tuple[Source, ...], cache: Cache) -> tuple[tuple[Table, ...], ...]:
    names = [source.name for source in sources]
    files = []
    for place, source in enumerate(sources):
        if source.fingerprint and source.path and not source.path.exists():
            text = tr(
                "This analysis is of {file}, which is not at {place}. Where is it?", file=source.name, place=source.path
            )
            raise Question(text, Remedy(tr("Find it…"), opens="locate"))
        if names.count(source.name) > 1:  # svm/predictions.csv beside forest/predictions.csv
            folders = [other.path and other.path.parent.name for other in sources if other.name == source.name]
            folder = source.path.parent.name if source.path and len(set(folders)) == len(folders) else place + 1
            source = replace(source, name=f"{folder} - {source.name}")
        files.append(cache(candidate_tables, source, paired=len(sources) > 1))
    return tuple(files)


def settled(request: Request, cache: Cache) -> Settled:
    files = _candidates(request.sources, cache)
    if request.schema is None:
        return cache.worded(settle, files, request.readings, request.roles)
    return cache.worded(_as_pinned, files, request.sources, request.roles, request.schema)


def _as_pinned(
    files: Sequence[Sequence[Table]], sources: Sequence[Source], roles: RoleChoices, schema: Schema
) -> Settled:
    """Where the guess agrees, its notices stand. Where the columns are gone, it has to decide."""
    options, guessed = [source.options for source in sources], None
    with suppress(UserError):
        guessed = settle(files, options, roles)
    if guessed and guessed.schema == schema:
        return guessed
    tables = [
        _pinned_table(own, source, place, schema)
        for place, (own, source) in enumerate(zip(files, sources, strict=True))
    ]
    if None not in tables:
        return Settled(tuple(table for table in tables if table is not None), schema, ())
    guessed = guessed or settle(files, options, roles)
    text = tr("The saved columns are no longer in the data, so they were chosen again.")
    return replace(guessed, notices=(Notice("guessed-roles", text, (choose_columns(),)), *guessed.notices))


def _pinned_table(tables: Sequence[Table], source: Source, file: int, schema: Schema) -> Table | None:
    reading, needed = schema.readings[file], schema.columns_of(file)

    def fits(table: Table) -> bool:
        is_alike = table.origin.reading == reading and table.origin.truth_across == schema.truth_across
        return is_alike and needed <= set(table.names) and not table.origin.problem

    if (table := next(filter(fits, plausible(tables)), None)) is None:
        with suppress(UserError):  # the dialect is no longer the one that would be guessed
            table = next(
                filter(fits, candidate_tables(replace(source, options=reading), paired=len(schema.readings) > 1)), None
            )
    return table


def change_notices(source: Source) -> list[Notice]:
    if not source.fingerprint or source.fingerprint == fingerprint_of(source):
        return []
    text = tr("{file} has changed since the analysis was saved. The report is of what it holds now.", file=source.name)
    return [Notice("changed-data", text)]


@dataclass(frozen=True)
class Cells:
    """The first rows of a table, by column."""

    names: Sequence[str]
    columns: Sequence[Sequence[str]]

    @classmethod
    def of(cls, table: Table) -> "Cells":
        if grid := table.origin.grid:
            names, *rows = grid
            return cls(names, list(zip(*rows, strict=True)))
        return cls(table.names, [sample[:HEAD_ROWS] for sample in table.samples])


@dataclass(frozen=True)
class Preview:
    """As much as can be said of a request without reading its files through."""

    tables: list[Table]
    roles: Roles | None
    error: UserError | None
    separator: str | None = None  # between the labels in a cell


def preview(request: Request, cache: Cache) -> Preview:
    files: tuple[tuple[Table, ...], ...] = ()
    try:
        files = _candidates(request.sources, cache)
        found = settled(request, cache)
        return Preview(list(found.tables), Roles.of(found.schema, found.tables), None, found.schema.label_separator)
    except UserError as error:
        best = decide(files, RoleChoices()).best if files else None
        is_likely = best and (best.is_likely or best.truth.table.origin.problem)
        return Preview(
            list(best.tables) if best and is_likely else [next(iter(plausible(own))) for own in files], None, error
        )
