"""From a request's sources to the tables and the schema that are settled on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clfreport_gui.inputs.build.loaded import Roles
from clfreport_gui.inputs.guess.decision import Settled, decide, settle
from clfreport_gui.inputs.guess.readings import plausible
from clfreport_gui.inputs.read.table import HEAD_ROWS, Table
from clfreport_gui.inputs.shape.candidates import candidate_tables
from clfreport_gui.messages import UserError
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import Request, RoleChoices, Source


def _candidates(sources: tuple[Source, ...], cache: Cache) -> tuple[tuple[Table, ...], ...]:
    names = [source.name for source in sources]
    files = []
    for place, source in enumerate(sources):
        if names.count(source.name) > 1:  # svm/predictions.csv beside forest/predictions.csv
            folders = [other.path and other.path.parent.name for other in sources if other.name == source.name]
            folder = source.path.parent.name if source.path and len(set(folders)) == len(folders) else place + 1
            source = replace(source, name=f"{folder} - {source.name}")
        files.append(cache(candidate_tables, source, paired=len(sources) > 1))
    return tuple(files)


def settled(request: Request, cache: Cache) -> Settled:
    options = tuple(source.options for source in request.sources)
    return cache.worded(settle, _candidates(request.sources, cache), options, request.roles)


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
