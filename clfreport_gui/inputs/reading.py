"""Opens a source with the reader for its format. Readers are imported when first needed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import pyarrow as pa

from clfreport_gui.inputs.formats import FORMATS
from clfreport_gui.inputs.store import Store, as_utf8, damaged, open_store
from clfreport_gui.inputs.table import NoRows, Origin, Table
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance
from clfreport_gui.request import Source

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Turns what the system and Arrow raise while reading into messages for the user."""
    try:
        yield
    except MemoryError as error:
        raise UserError(
            tr(
                "There is not enough memory to open {file}. Close other programs, or save fewer columns.",
                file=name,
            )
        ) from error
    except RecursionError as error:
        raise UserError(tr("{file} is nested too deeply. Save it with one sample a row.", file=name)) from error
    except FileNotFoundError as error:
        raise UserError(tr("{file} does not exist. Check its name and folder.", file=error.filename)) from error
    except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
        if cause := getattr(error, "strerror", None):
            raise UserError(
                tr(
                    "{file} cannot be read ({cause}). Check that you may read it and no program locks it.",
                    file=name,
                    cause=cause,
                )
            ) from error
        raise damaged(name, error) from error


def open_table(source: Source, *, paired: bool) -> Table:
    """`paired` says that there are other files, so this one may hold only half of the data."""
    with plain_errors(source.name):
        if source.path and source.path.is_dir():
            from clfreport_gui.inputs.parts import PartsTable, part_sources

            parts = []
            for part in part_sources(source):
                advance()
                with suppress(NoRows):
                    parts.append(open_table(part, paired=paired))
            return PartsTable(source.name, parts)
        store = open_store(source)
        if not store.size:
            raise UserError(tr("{file} is empty. Open a file with a row for each sample.", file=source.name))
        return _read(store, Origin(source.name, _format_of(store)), source, paired)


def _format_of(store: Store) -> str:
    start, name = store.read(0, 512), store.name.lower().removesuffix(".gz").removesuffix(".zip")
    if name.endswith(_PICKLE_SUFFIXES) or re.match(rb"\x80[\x02-\x05]", start):
        raise UserError(
            tr(
                "{file} is a pickle, and opening one can run code. Save the labels as CSV or with numpy.save.",
                file=store.name,
            )
        )
    if start.startswith(b"PK") and (name.endswith(".npz") or b".npy" in start):
        return "numpy"
    if signed := next((item.key for item in FORMATS if start.startswith(item.signatures)), None):
        return signed
    named = next((item.key for item in FORMATS if name.endswith(item.suffixes)), "text")
    # Programs often write plain text under a workbook's suffix, but never under the others'.
    return "text" if named == "workbook" else named


def _read(store: Store, origin: Origin, source: Source, paired: bool) -> Table:
    options = source.options
    if origin.format == "workbook":
        from clfreport_gui.inputs.workbook import read_workbook

        return read_workbook(store, origin, options)
    if origin.format in ("parquet", "feather"):
        from clfreport_gui.inputs.columnar import ParquetTable, read_feather

        return ParquetTable(store, origin) if origin.format == "parquet" else read_feather(store, origin)
    if origin.format == "numpy":
        from clfreport_gui.inputs.numpy_files import read_arrays

        return read_arrays(store, origin, paired)
    store, encoding = as_utf8(store, options.encoding)
    origin.reading = replace(origin.reading, encoding=encoding)
    if origin.format == "json" or _JSON_START.match(store.read(0, 4096)):
        from clfreport_gui.inputs.json_files import read_json

        origin.format = "json"
        return read_json(store, origin, options, paired)
    from clfreport_gui.inputs.delimited import read_delimited
    from clfreport_gui.inputs.logs import read_log
    from clfreport_gui.inputs.printed import read_printed

    if options.delimiter is None:
        if not paired and (log := read_log(store, origin, options)) is not None:
            return log
        if (printed := read_printed(store, origin, options, paired)) is not None:
            return printed
    return read_delimited(store, origin, options, paired)
