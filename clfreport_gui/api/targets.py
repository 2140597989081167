"""Labels as scikit-learn takes them: exactly as they are, with its checks."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array, sparse_rows


@dataclass(frozen=True, eq=False)
class Target:
    kind: str  # binary, multiclass, multilabel-indicator, continuous, or one of those with -multioutput
    values: Array  # distinct, in no order
    codes: Any  # each row's place among them, or the sparse indicators


def as_array(values: Any) -> Any:
    """A NumPy array, unless it is sparse. A tensor may be on another device, or part of a graph."""
    if hasattr(values, "tocsr"):
        return values
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def target_of(labels: Any, name: str) -> Target:
    if isinstance(labels, str | bytes | dict | set) or not (hasattr(labels, "__len__") or hasattr(labels, "__array__")):
        raise TypeError(f"{name} must be an array-like or a sparse matrix, not {type(labels).__name__}.")
    if hasattr(labels, "factorize") and getattr(labels.dtype, "kind", "O") == "O":  # pandas has its text coded at once
        codes, values = labels.factorize(use_na_sentinel=False)
        return _checked(_typed(list(values), name), codes, name)
    if isinstance(labels, list | tuple) and labels and isinstance(labels[0], str):
        return _of_objects(labels, name)
    try:
        array = as_array(labels)
    except ValueError as error:
        raise ValueError(f"{name} is a sequence of sequences. Use a binary array or a sparse matrix.") from error
    if array.ndim == 2 and array.shape[1] > 1:
        return _of_matrix(array)
    if hasattr(array, "tocsr"):
        raise TypeError("Sparse input is only supported when targets are of multilabel type")
    if array.ndim not in (1, 2):
        raise ValueError("unknown is not supported")
    array = np.ascontiguousarray(array).ravel()
    if array.dtype.kind in "OT" or not array.size or not array.itemsize:
        return _of_objects(array.tolist(), name)
    # Arrow tells values apart by their bytes, whatever their type, and without sorting the rows.
    width = array.itemsize
    kind = pa.from_numpy_dtype(np.dtype(f"u{width}")) if width in (1, 2, 4, 8) else pa.binary(width)
    coded = pa.Array.from_buffers(kind, len(array), [None, pa.py_buffer(array.view(np.uint8))]).dictionary_encode()
    values = np.frombuffer(coded.dictionary.buffers()[1], array.dtype, len(coded.dictionary))
    return _checked(values, np.from_dlpack(coded.indices), name)


def _of_objects(labels: Any, name: str) -> Target:
    code_of: defaultdict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(code_of.__getitem__, labels), np.int32, len(labels))
    except TypeError as error:
        raise ValueError(f"{name} is a sequence of sequences. Use a binary array or a sparse matrix.") from error
    return _checked(_typed(list(code_of), name), codes, name)


def _typed(values: list[Any], name: str) -> Array:
    texts = sum(isinstance(value, str) for value in values)
    if 0 < texts < len(values) or (array := np.array(values)).dtype.kind == "O":
        raise ValueError(f"{name} must be all strings or all numbers, with none missing.")
    return array


def _checked(values: Array, codes: Array, name: str) -> Target:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ValueError(f"Input {name} contains NaN or infinity.")
    if values.dtype.kind == "f" and (values % 1).any():
        return Target("continuous", values, codes)
    return Target("binary" if len(values) <= 2 else "multiclass", values, codes)


def _of_matrix(array: Any) -> Target:
    values = np.unique(array.tocsr().data if hasattr(array, "tocsr") else array)
    is_whole = values.dtype.kind in "biu" or (values.dtype.kind == "f" and not (values % 1).any())
    if is_whole and set(values.tolist()) <= {0, 1}:
        return Target("multilabel-indicator", np.arange(array.shape[1]), sparse_rows(array != 0).astype(np.int32))
    return Target(
        "multiclass-multioutput" if is_whole or values.dtype.kind != "f" else "continuous-multioutput", values, array
    )
