"""The files of a folder, stacked into one table for each layout that they have."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.formats import FORMATS
from clfreport_gui.inputs.read.parts import PartsTable
from clfreport_gui.inputs.read.table import HEAD_ROWS, SAMPLE_ROWS, NoRows, Table
from clfreport_gui.inputs.read.versions import files_of
from clfreport_gui.inputs.shape.paths import is_spark_part, lacking_a_fold, path_columns
from clfreport_gui.messages import Notice, UserError, listing, quoted, tr, trn
from clfreport_gui.progress import advance
from clfreport_gui.request import Source

_SUFFIXES = tuple(suffix for own in FORMATS for suffix in own.suffixes)
_MOST_LAYOUTS = 8


def folder_tables(folder: Source, tables_of: Callable[[Source, int], Sequence[Table]]) -> Iterator[Table]:
    files = _files(folder)
    kinds = {PurePath(name).suffix for name in files}
    is_spark = all(map(is_spark_part, files))
    layouts: dict[frozenset[str], dict[str, Table]] = defaultdict(dict)
    failures: dict[str, UserError] = {}
    for done, (name, source) in enumerate(files.items()):
        advance(done / len(files))
        try:
            is_data = len(kinds) == 1 or name.lower().endswith(_SUFFIXES)
            tables = tables_of(source, max(4 * SAMPLE_ROWS // len(files), HEAD_ROWS)) if is_data else ()
        except UserError as error:
            if is_spark and not isinstance(error, NoRows):
                raise
            failures[name] = error
            continue
        for table in sorted(tables, key=lambda table: -table.origin.fit):
            layouts[_layout(table)].setdefault(name, table)
    if not layouts:
        text = tr("{file} holds no file of predictions.", file=folder.name)
        raise next(iter(failures.values()), UserError(text))
    if is_spark:
        files = {name: source for name, source in files.items() if name not in failures}
    ranked = sorted(layouts.values(), key=lambda own: (-_roles_named(own), -len(own)))
    if is_spark and len(ranked[0]) < len(files):
        text = tr(
            "{file} has other columns than {first}. Parts of one table need the same columns.",
            file=next(source.name for name, source in files.items() if name not in ranked[0]),
            first=next(iter(ranked[0].values())).name,
        )
        raise UserError(text)
    covered: list[set[str]] = []
    for parts in ranked[:_MOST_LAYOUTS]:
        if any(parts.keys() < names for names in covered):  # such as one file's first row, taken for a header
            continue
        covered.append(set(parts))
        for name in lacking_a_fold(list(parts)):
            del parts[name]
        table = PartsTable(folder.name, list(parts.values()), path_columns(list(parts)))
        others = [name for name in files if name not in parts]
        table.origin.notices.append(partial(_skipped, list(parts), others))
        table.origin.notices.append(partial(_dropped, table, list(parts.values())))
        yield table


def _files(folder: Source) -> dict[str, Source]:
    assert folder.path
    files = {}
    for path in files_of(folder):
        if path.stat().st_size:
            name = path.relative_to(folder.path).as_posix()
            files[name] = Source(f"{folder.name}/{name}", path, options=replace(folder.options, shape="rows"))
        if len(files) > limits.MAX_FILES:
            text = tr(
                "{file} holds more than {limit} files. Open a folder within it.",
                file=folder.name,
                limit=f"{limits.MAX_FILES:,}",
            )
            raise UserError(text)
    return {
        name: files[name] for name in sorted(files, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(12), name))
    }


def _role_names(table: Table) -> frozenset[str]:
    named = ((name, hints(name)) for name in (table.header or ())[:200])
    return frozenset(
        n for n, words in named if words.says("truth", "outcome", "prediction") and not words.says(*SCORE_WORDS)
    )


def _roles_named(parts: dict[str, Table]) -> int:
    return min(len(_role_names(next(iter(parts.values())))), 2)


def _layout(table: Table) -> frozenset[str]:
    """Files with the same truth and predictions go together, though only some have scores."""
    roles = _role_names(table)
    has_both = len(roles) > 1 and any(hints(name).says("prediction") for name in roles)
    return roles if has_both else frozenset(table.names)


def _skipped(read: Sequence[str], others: Sequence[str]) -> list[Notice]:
    """A file named like those that were read may be a run that is now missing, so it comes first."""
    if not others:
        return []
    words = set.intersection(*({*hints(PurePath(name).stem).words, PurePath(name).suffix} for name in read))
    alike = {name for name in others if words <= {*hints(PurePath(name).stem).words, PurePath(name).suffix}}
    names = [*sorted(alike), *dict.fromkeys(PurePath(name).name for name in others if name not in alike)]
    text = trn(
        "{count} file is unlike the others or cannot be read, and is skipped: {files}.",
        "{count} files are unlike the others or cannot be read, and are skipped: {files}.",
        len(others),
        files=listing(names),
    )
    return [Notice("skipped-files" if alike else "other-files", text)]


def _dropped(table: Table, parts: Sequence[Table]) -> list[Notice]:
    names = dict.fromkeys(name for part in parts for name in part.names if name not in table.names)
    text = tr("Columns that only some of the files have are not used: {columns}.", columns=quoted(names))
    return [Notice("unused-columns", text)] if names else []
