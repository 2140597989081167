"""From a request's sources to loaded columns."""

from dataclasses import dataclass, replace

from clfreport_gui.inputs.alignment import UnequalLengths
from clfreport_gui.inputs.loading import Loaded, load
from clfreport_gui.inputs.matrices import counted_pairs
from clfreport_gui.inputs.reading import open_table, plain_errors
from clfreport_gui.inputs.role_guessing import assign_roles
from clfreport_gui.inputs.roles import Roles
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import UserError
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import Request, Source


def _open(sources: tuple[Source, ...], cache: Cache) -> list[Table]:
    names = [source.name for source in sources]
    tables = []
    for place, source in enumerate(sources):
        if names.count(source.name) > 1:  # svm/predictions.csv beside forest/predictions.csv
            folders = [other.path and other.path.parent.name for other in sources if other.name == source.name]
            folder = source.path.parent.name if source.path and len(set(folders)) == len(folders) else place + 1
            source = replace(source, name=f"{folder} - {source.name}")
        tables.append(cache(open_table, source, paired=len(sources) > 1))
    return tables


def _as_rows(tables: list[Table], request: Request, cache: Cache) -> tuple[Table, ...]:
    """A lone table may be a counted matrix."""
    if len(tables) > 1:
        return tuple(tables)
    with plain_errors(tables[0].name):
        pairs = cache.worded(counted_pairs, tables[0], request.roles)
    return (tables[0] if pairs is None else pairs,)


def load_request(request: Request, cache: Cache) -> Loaded:
    tables = _open(request.sources, cache)
    try:
        return cache.worded(load, _as_rows(tables, request, cache), request.roles)
    except UnequalLengths as error:
        # A first line that could as well be a header as a label is settled by the other file's length.
        shorter, longer = sorted(error.tables, key=len)
        unnamed_series = shorter.header is not None and [sample[0] for sample in longer.samples] == ["0"]
        for table, header in ((shorter, False), (longer, True)):
            in_doubt = table.origin.header_in_doubt or (header and unnamed_series)
            if in_doubt and (table.header is None) == header and len(longer) - len(shorter) == 1:
                sources = list(request.sources)
                source = sources[tables.index(table)]
                sources[tables.index(table)] = replace(source, options=replace(source.options, header=header))
                return load_request(request.changed(sources=tuple(sources)), cache)
        raise


@dataclass(frozen=True)
class Preview:
    """As much as can be said of a request without reading its files through."""

    tables: list[Table]
    roles: Roles | None
    error: UserError | None


def preview(request: Request, cache: Cache) -> Preview:
    tables: list[Table] = []
    try:
        tables = _open(request.sources, cache)
        return Preview(tables, assign_roles(_as_rows(tables, request, cache), request.roles), None)
    except UserError as error:
        return Preview(tables, None, error)
