"""NumPy's .npy and .npz, and SciPy's sparse .npz. Never through pickle."""

import zipfile
import zlib
from math import prod
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.store import Store, damaged
from clfreport_gui.messages import UserError, tr

_DAMAGE = (ValueError, EOFError, KeyError, NotImplementedError, TokenError, zipfile.BadZipFile, zlib.error)


def read_arrays(store: Store) -> tuple[dict[str, Any], list[str]]:
    """The arrays by name, and the names of those that hold Python objects, which are left unread."""
    try:
        with store.open() as file:
            arrays = (
                _read_archive(store.name, file) if store.read(0, 2) == b"PK" else {"": _read_array(store.name, file)}
            )
    except _DAMAGE as error:
        raise damaged(store.name, error) from error
    read = {name: array for name, array in arrays.items() if array is not None}
    if len(read) == 1 and (fields := (first := next(iter(read.values()))).dtype.names):
        read = {name: first[name] for name in fields}
    return read, [name for name, array in arrays.items() if array is None]


def holds_objects(file: str) -> UserError:
    return UserError(
        tr(
            "{file} holds Python objects, and opening those can run code. "
            "Save it again as numpy.save(path, array.astype(str)).",
            file=file,
        )
    )


def _read_array(name: str, file: IO[bytes]) -> Array | None:
    version = np.lib.format.read_magic(file)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        return None
    limits.check_shape(name, rows=max(shape, default=0))
    limits.check_size(name, prod(shape) * dtype.itemsize, limits.MAX_EXPANDED_BYTES)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _read_archive(name: str, file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        members = [item for item in archive.infolist() if item.filename.endswith(".npy")]
        limits.check_size(name, sum(item.file_size for item in members), limits.MAX_EXPANDED_BYTES)
        arrays: dict[str, Any] = {
            item.filename.removesuffix(".npy"): _read_array(name, archive.open(item)) for item in members
        }
    if not {"format", "shape", "data"} <= set(arrays):
        return arrays
    import scipy.sparse

    limits.check_shape(name, *arrays["shape"].tolist()[:2])
    file.seek(0)
    stored = scipy.sparse.load_npz(file)
    if hasattr(stored, "check_format"):
        stored.check_format(full_check=True)
    return {"": scipy.sparse.csr_array(stored)}
