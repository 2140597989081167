"""Every table that a source could be. Readers are imported when first needed."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.arrays import to_texts
from clfreport_gui.inputs.read.delimited import TextGrid
from clfreport_gui.inputs.read.dialect import SPACES, WHOLE_LINE
from clfreport_gui.inputs.read.encoding import as_utf8
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.inputs.read.formats import format_of
from clfreport_gui.inputs.read.grid import Grid
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.store import Store, open_store
from clfreport_gui.inputs.read.table import SAMPLE_ROWS, NoRows, Origin, Table
from clfreport_gui.inputs.shape import logs, printed
from clfreport_gui.inputs.shape.counted import matrix_tables
from clfreport_gui.inputs.shape.frames import may_be_whole_labels, tables_in
from clfreport_gui.inputs.shape.lists import as_matrix, tables_of_array, tables_of_columns
from clfreport_gui.inputs.shape.matrices import MOST_CLASSES, matrices_in
from clfreport_gui.inputs.shape.sequences import exploded
from clfreport_gui.inputs.shape.tagged import tagged_table
from clfreport_gui.inputs.shape.unstacking import unstacked
from clfreport_gui.messages import UserError, file_settings, quoted, tr
from clfreport_gui.request import Source
from clfreport_gui.schema import ReadOptions

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')
_MOST_LOG_BYTES = 1 << 20
_MOST_LINES_AROUND = 200  # a file with more is searched for a matrix only if it speaks of one


def candidate_tables(source: Source, *, paired: bool) -> tuple[Table, ...]:
    """Those that the source's options allow. `paired` says that there are other files, so it may hold half the data."""
    with plain_errors(source.name):
        tables = list(_of_folder(source, paired) if source.path and source.path.is_dir() else _of_file(source, paired))
        tables = [exploded(unstacked(table), paired) for table in tables]
    sheets = tuple(dict.fromkeys(filter(None, (table.origin.reading.sheet for table in tables))))
    for table in tables:
        table.origin.sheets = tuple(dict.fromkeys([*table.origin.sheets, *sheets]))
    if not tables:
        raise NoRows(source.name)
    return tuple(_allowed(tables, source.options))


def _allowed(tables: list[Table], options: ReadOptions) -> list[Table]:
    file, sheets = tables[0].name, tables[0].origin.sheets
    if (wanted := options.sheet) is not None and sheets:
        if wanted not in sheets and wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            wanted = sheets[int(wanted) - 1]
        if wanted not in sheets:
            text = tr(
                "{file} has no sheet “{sheet}”. Choose one of {sheets}.",
                file=file,
                sheet=wanted,
                sheets=quoted(sheets, 20),
            )
            raise UserError(text, file_settings())
        tables = [t for t in tables if re.fullmatch(rf"{re.escape(wanted)}( line \d+)?", t.origin.reading.sheet or "")]
    if options.shape:
        tables = [table for table in tables if table.origin.reading.shape == options.shape]
    if not tables and options.shape == "matrix":
        text = tr(
            "{file} holds no matrix: that needs a square of counts, or the same classes down and across.", file=file
        )
        raise UserError(text, file_settings())
    if not tables:
        raise NoRows(file)
    return tables


def _of_folder(folder: Source, paired: bool) -> Iterator[Table]:
    from clfreport_gui.inputs.shape.folders import folder_tables

    def tables_of(part: Source, most_sampled: int) -> list[Table]:
        with plain_errors(part.name):
            return [table for table in _of_file(part, paired, most_sampled) if table.origin.reading.shape != "matrix"]

    return folder_tables(folder, tables_of)


def _of_file(source: Source, paired: bool, most_sampled: int = SAMPLE_ROWS) -> Iterator[Table]:
    store = open_store(source)
    if not store.size:
        raise UserError(tr("{file} is empty. Open a file with a row for each sample.", file=source.name))
    options = replace(source.options, shape="rows")
    origin = Origin(source.name, format_of(store.name, store.read(0, 512)), options, most_sampled=most_sampled)
    origin.is_encoding_given = options.encoding is not None
    if origin.format == "workbook":
        from clfreport_gui.inputs.read.workbook import read_workbook

        for grid in read_workbook(store, origin):
            yield from _of_grid(grid, paired)
        return
    origin = origin.with_reading(sheet=None)
    if origin.format in ("parquet", "feather"):
        from clfreport_gui.inputs.read.columnar import ParquetTable, read_feather

        yield from _with_matrices((ParquetTable if origin.format == "parquet" else read_feather)(store, origin), paired)
    elif origin.format == "numpy":
        yield from _of_arrays(store, origin, paired)
    else:
        store, encoding = as_utf8(store, options.encoding)
        yield from _of_text(store, origin.with_reading(encoding=encoding), paired)


def _of_grid(grid: Grid, paired: bool) -> Iterator[Table]:
    yield from tables_in(grid)
    width = max((len(cells) for _, cells in grid.rows[-20:]), default=0)
    if not paired and width <= MOST_CLASSES + 8 and (rows := grid.all_rows(width + _MOST_LINES_AROUND)):
        yield from matrix_tables(grid.origin, list(matrices_in(grid.origin.name, rows)))


def _with_matrices(table: Table, paired: bool) -> Iterator[Table]:
    yield table
    if (
        not paired
        and not table.vectors
        and len(table.samples[0]) <= len(table.names) + 8
        and len(table) <= MOST_CLASSES
    ):
        columns = map(to_texts, table.take(np.arange(len(table)), range(len(table.names))))
        rows = [list(table.header or ()), *map(list, zip(*columns, strict=True))]
        if not rows[0][-1]:  # pandas stores an index last
            rows = [[row[-1], *row[:-1]] for row in rows]
        yield from matrix_tables(table.origin, list(matrices_in(table.name, list(enumerate(rows)))))


def _of_arrays(store: Store, origin: Origin, paired: bool) -> Iterator[Table]:
    from clfreport_gui.inputs.read.numpy_files import holds_objects, read_arrays

    arrays, unread = read_arrays(store)
    if unread and (
        not arrays or any(hints(name).says("truth", "prediction") or hints(name).only("outcome") for name in unread)
    ):
        raise holds_objects(store.name)
    if len(arrays) == 1:
        (array,) = arrays.values()
        yield from (
            tables_of_array(origin, array, paired)
            if isinstance(array, np.ndarray)
            else [MemoryTable(origin, None, [array])]
        )
        return
    tabular = {name: own for name, array in arrays.items() if (own := array.squeeze()).ndim in (1, 2)}
    yield from tables_of_columns(origin, tabular)
    for name, array in tabular.items():
        if hints(name).says("matrix") and (matrix := as_matrix(store.name, array, list(tabular.values()))):
            yield from matrix_tables(origin.with_reading(sheet=name), [matrix])


def _of_text(store: Store, origin: Origin, paired: bool) -> Iterator[Table]:
    if origin.format == "json" or _JSON_START.match(store.read(0, 4096)):
        from clfreport_gui.inputs.read.json_files import read_json
        from clfreport_gui.inputs.shape.documents import tables_of_document
        from clfreport_gui.inputs.shape.json_lines import lines_table

        if (streamed := lines_table(store, replace(origin, format="json"))) is not None:
            yield streamed
            return
        for table in tables_of_document(replace(origin, format="json"), *read_json(store), paired):
            yield from (
                _with_matrices(table, paired) if table.header and table.origin.reading.shape == "rows" else [table]
            )
        return
    if origin.reading.delimiter is not None:
        yield from _of_grid(TextGrid(store, origin), paired)
        return
    head = store.read(0, 1 << 16).decode("utf-8-sig", "replace")
    if (
        origin.reading.header is None
        and not origin.reading.skip_lines
        and (tagged := tagged_table(store, origin, head, paired)) is not None
    ):
        yield tagged
        return
    starts_with_list = printed.OPENING.match(head.lstrip()) and len(printed.OPENING.findall(head, 0, 4096)) <= 20
    text = store.whole().decode("utf-8-sig", "replace") if starts_with_list or store.size <= _MOST_LOG_BYTES else ""
    source = printed.python_lists(text)
    lists = source or (printed.printed_lists(store.name, text) if "[" in text or "c(" in text else [])
    is_a_list_a_line = len(lists) > (1 if paired else 2) and not any(own.name or own.above for own in lists)
    if lists and not is_a_list_a_line:
        yield from printed.tables_of_printed(origin, lists, paired)
        if source or sum(own.length for own in lists) > 0.9 * len(text.strip()):
            return
    grid = TextGrid(store, origin)
    is_aligned = grid.dialect.delimiter in (SPACES, WHOLE_LINE)
    tables = list(tables_in(grid) if is_aligned else _of_grid(grid, paired))
    if paired and grid.dialect.delimiter in (SPACES, ",", "，") and may_be_whole_labels(grid):
        for table in tables:
            table.origin.fit *= 0.2
        tables += tables_in(TextGrid(store, origin.with_reading(delimiter=WHOLE_LINE)))
    yield from tables
    yield from logs.captioned_tables(store, origin, head)
    is_short = text.count("\n") < _MOST_LINES_AROUND + len(grid.rows[-1][1] if grid.rows else ())
    may_hold_matrix = is_short or any(word in text.lower() for word in ("matri", "矩阵", "<--"))
    if may_hold_matrix and not paired and not any(table.origin.reading.shape == "matrix" for table in tables):
        yield from matrix_tables(replace(origin, format="log"), logs.aligned_matrices(store.name, text))
