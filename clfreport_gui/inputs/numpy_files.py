"""NumPy's .npy and .npz, and SciPy's sparse .npz. Never through pickle."""

import zipfile
import zlib
from math import prod
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs import limits
from clfreport_gui.inputs.headers import hints
from clfreport_gui.inputs.memory import MemoryTable, column_from_array, table_from_array
from clfreport_gui.inputs.store import Store, damaged
from clfreport_gui.inputs.table import NoRows, Origin, Table
from clfreport_gui.messages import UserError, tr

_DAMAGE = (ValueError, EOFError, KeyError, NotImplementedError, TokenError, zipfile.BadZipFile, zlib.error)


def read_arrays(store: Store, origin: Origin, paired: bool) -> Table:
    zipped = store.read(0, 2) == b"PK"
    try:
        with store.open() as file:
            arrays = _read_archive(store.name, file) if zipped else {"": _read_array(store.name, file)}
    except _DAMAGE as error:
        raise damaged(store.name, error) from error
    if not arrays:
        raise NoRows(store.name)
    first = next(iter(arrays.values()))
    if not isinstance(first, np.ndarray):
        return MemoryTable(origin, None, [first])
    if len(arrays) == 1 and first.dtype.names:
        arrays = {name: first[name] for name in first.dtype.names}
    elif len(arrays) == 1:
        return table_from_array(origin, first, paired)
    columns = _per_sample(arrays)
    return MemoryTable(origin, list(columns), [column_from_array(array) for array in columns.values()])


def _read_array(name: str, file: IO[bytes]) -> Array:
    version = np.lib.format.read_magic(file)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise UserError(
            tr(
                "{file} holds Python objects, and opening those can run code. "
                "Save it again as numpy.save(path, array.astype(str)).",
                file=name,
            )
        )
    limits.check_shape(name, rows=max(shape, default=0))
    limits.check_size(name, prod(shape) * dtype.itemsize, limits.MAX_EXPANDED_BYTES)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _read_archive(name: str, file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        members = [item for item in archive.infolist() if item.filename.endswith(".npy")]
        limits.check_size(name, sum(item.file_size for item in members), limits.MAX_EXPANDED_BYTES)
        arrays = {item.filename.removesuffix(".npy"): _read_array(name, archive.open(item)) for item in members}
    if not {"format", "shape", "data"} <= set(arrays):
        return arrays
    import scipy.sparse

    limits.check_shape(name, *arrays["shape"].tolist()[:2])
    file.seek(0)
    stored = scipy.sparse.load_npz(file)
    if hasattr(stored, "check_format"):
        stored.check_format(full_check=True)
    return {"": scipy.sparse.csr_array(stored)}


def _per_sample(arrays: dict[str, Array]) -> dict[str, Array]:
    """Leaves out what describes the run, such as class names, and images."""
    arrays = {key: array.squeeze() for key, array in arrays.items()}
    tabular = {key: array for key, array in arrays.items() if array.ndim in (1, 2)}
    longest = max(map(len, tabular.values()), default=0)
    return {
        key: array
        for key, array in tabular.items()
        if len(array) == longest or hints(key).truth >= 4 or hints(key).prediction > 1
    }
