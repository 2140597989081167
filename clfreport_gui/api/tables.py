"""Arrays and DataFrames as a source. It is a Feather table in memory, so it can be saved and shown like any file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.api.targets import as_array, target_of
from clfreport_gui.inputs.read.arrays import from_values
from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.inputs.read.columnar import feather_bytes
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.sources import settled
from clfreport_gui.request import Request, Source
from clfreport_gui.schema import ModelSchema, Place, ReadOptions

Columns = dict[str, Any]


def columns_of(table: Any) -> Columns:
    if hasattr(table, "iloc") and table.ndim == 2:
        index = (
            {}
            if type(table.index).__name__ == "RangeIndex"
            else {str(own or ""): table.index.get_level_values(n) for n, own in enumerate(table.index.names)}
        )
        if table.columns.has_duplicates:
            raise ValueError("The table has several columns of one name.")
        table = index | {name: table[name] for name in table.columns}
    elif hasattr(table, "__arrow_c_stream__") and hasattr(table, "columns"):
        table = pa.table(table)
        return dict(zip(table.column_names, table.columns, strict=True))
    if not isinstance(table, Mapping):
        raise TypeError("evaluate() needs y_pred or scores beside an array of labels.")
    return _of_one_length({str(name): _column(values) for name, values in table.items()})


def _of_one_length(columns: Columns) -> Columns:
    lengths = {name: own.shape[0] if hasattr(own, "shape") else len(own) for name, own in columns.items()}
    if len(set(lengths.values())) != 1 or not any(lengths.values()):
        raise ValueError(f"The arrays need one entry for every sample, but their lengths are {lengths}.")
    return columns


def _column(values: Any) -> Any:
    """An Arrow array, or a dense or sparse rows x k array."""
    if hasattr(values, "tocsr"):
        return values.tocsr() != 0
    if not (isinstance(values, list | tuple) or hasattr(values, "factorize")):
        values = as_array(values)
        if values.ndim == 0:
            raise TypeError(f"Expected an array, not {values.item()!r}.")
    if isinstance(values, list | tuple) and values and np.ndim(values[0]) == 0 and hasattr(values[0], "detach"):
        values = [own.item() for own in values]
    if getattr(values, "ndim", 1) > 1:
        if values.ndim > 2:
            raise ValueError(f"Expected a row for each sample, not an array of the shape {values.shape}.")
        if values.shape[1] > 1:
            return values if values.dtype.kind in "biuf" else pa.array(values.tolist())
        values = values.ravel()
    try:
        return pa.array(
            values.astype(np.float32) if getattr(values, "dtype", None) == np.float16 else values, from_pandas=True
        )
    except (pa.ArrowException, OverflowError):  # of mixed types
        return from_values(list(values))


def _named_columns(values: Any) -> Columns:
    """Those of a table with one for each class."""
    names = getattr(values, "column_names", getattr(values, "columns", ()))
    return {name: values[name] for name in names} if len(names) > 1 and type(names).__name__ != "RangeIndex" else {}


def _by_class(scores: Any, y_true: Any, labels: Sequence[str] | None, is_predicted: bool) -> Any:
    """Unnamed columns follow `labels`, or else the sorted labels. Where there are predictions, those tell best."""
    if _named_columns(scores) or np.ndim(matrix := as_array(scores)) != 2 or np.ndim(as_array(y_true)) != 1:
        return scores
    with suppress(ValueError):  # labels that have no order, such as missing ones
        present = [cell_text(label) for label in np.sort(target_of(y_true, "").values).tolist()]
        names = labels if labels and len(labels) == matrix.shape[1] else present
        is_usual = list(names) == list(map(str, range(len(names)))) or (is_predicted and set(names) == set(present))
        if len(names) == matrix.shape[1] > 1 and not is_usual:
            return dict(zip(names, matrix.T, strict=True))
    return scores


def request_for_arrays(
    y_true: Any, y_pred: Any, scores: Any, weights: Any, choices: dict[str, Any], cache: Cache
) -> Request:
    """Each array has its role by its position, whatever it holds."""
    columns: Columns = {}

    def added(values: Any, usual: str, stem: str, *, is_named: bool = False) -> Place:
        if each := values if isinstance(values, Mapping) else _named_columns(values):
            own = {f"{stem}_{name}": _column(column) for name, column in each.items()}
        else:
            name = None if is_named else getattr(values, "name", None)
            own = {
                name if isinstance(name, str) and name and name not in columns else usual: _column(
                    as_array(values) if hasattr(values, "columns") else values
                )
            }
        if columns.keys() & own.keys():
            raise ValueError(f"Two arrays are called {usual!r}. Give the models other names.")
        columns.update(own)
        return Place(0, tuple(own))

    def by_model(given: Any, usual: str) -> dict[str, Any]:
        return (
            {}
            if given is None
            else {str(key): own for key, own in given.items()}
            if isinstance(given, Mapping)
            else {usual: given}
        )

    truth, labelled = added(y_true, "y_true", "true"), by_model(y_pred, "y_pred")
    scored = by_model(scores, next(iter(labelled)) if len(labelled) == 1 else "y_score")
    if len(labelled) > 1 and scores is not None and not isinstance(scores, Mapping):
        raise TypeError("With several models, scores has to be a dict with their names.")
    is_named = isinstance(y_pred, Mapping) or isinstance(scores, Mapping)
    labels = {name: added(own, name, name if is_named else "pred", is_named=is_named) for name, own in labelled.items()}
    titles = {name: name if name not in labelled else f"{name} score" if is_named else "y_score" for name in scored}
    scored = {name: _by_class(own, y_true, choices.get("labels"), name in labelled) for name, own in scored.items()}
    values = {name: added(own, titles[name], titles[name], is_named=is_named) for name, own in scored.items()}
    weight = None if weights is None else added(weights, "sample_weight", "", is_named=True).columns[0]

    def reference(place: Place) -> str:
        return " … ".join(dict.fromkeys([place.columns[0], place.columns[-1]]))

    source = Source("arrays", data=feather_bytes(_of_one_length(columns)), options=ReadOptions(shape="rows"))
    pred, score = (tuple(map(reference, own.values())) or ("",) for own in (labels, values))
    request = (
        Request((source,))
        .changed(true=reference(truth), pred=pred, score=score, weight=weight or "")
        .changed(**choices)
    )
    if not (labels and values):
        return request
    schema = settled(request.changed(score=("",)), cache).schema
    models = (ModelSchema(labels.get(name), values.get(name)) for name in labels | values)
    return request.pinning(replace(schema, models=tuple(models)))
