"""scikit-learn's `classification_report`, on our counts."""

import sys
import warnings
from math import isnan
from numbers import Integral, Real
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from clfreport_gui.api.targets import Target, as_array, target_of
from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.evaluation import evaluate
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.measures import Basis
from clfreport_gui.core.metrics import METRICS, STANDARD
from clfreport_gui.core.predictions import Array, Model, Predictions, code_type
from clfreport_gui.core.report import Report, build_report
from clfreport_gui.core.result import Result
from clfreport_gui.outputs.text import report_text

_KEYS = dict(zip(STANDARD, ("precision", "recall", "f1-score", "support"), strict=True))
_UNDEFINED = {
    "precision": ("Precision", "predicted"),
    "recall": ("Recall", "true"),
    "f1": ("F-score", "true nor predicted"),
}


@overload
def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: ArrayLike | None = ...,
    target_names: ArrayLike | None = ...,
    sample_weight: ArrayLike | None = ...,
    digits: int = ...,
    output_dict: Literal[False] = ...,
    zero_division: Literal["warn"] | float = ...,
) -> str: ...


@overload
def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: ArrayLike | None = ...,
    target_names: ArrayLike | None = ...,
    sample_weight: ArrayLike | None = ...,
    digits: int = ...,
    output_dict: Literal[True],
    zero_division: Literal["warn"] | float = ...,
) -> dict[str, Any]: ...


def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: ArrayLike | None = None,
    target_names: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: Literal["warn"] | float = "warn",
) -> str | dict[str, Any]:
    """scikit-learn's report, with its parameters, as text or as a dict. It guesses nothing, and merges no spellings.

    `y_true` and `y_pred` have the shape (samples,), or are dense or sparse indicators of the shape (samples, labels).

    >>> classification_report([0, 1, 1], [0, 1, 0], output_dict=True)["1"]["recall"]
    0.5
    """
    if not isinstance(digits, Integral) or digits < 0:
        raise ValueError(f"digits must be an int, 0 or more, not {digits!r}.")
    if zero_division != "warn" and not (
        isinstance(zero_division, Real) and (zero_division in (0, 1) or isnan(zero_division))
    ):
        raise ValueError(f"zero_division must be 'warn', 0, 1 or nan, not {zero_division!r}.")
    values, predictions = _predictions(target_of(y_true, "y_true"), target_of(y_pred, "y_pred"), sample_weight)
    listed = values if labels is None else np.asarray(labels)
    codes = _codes(values, listed, predictions.multilabel)
    names = [str(name) for name in (listed if target_names is None else target_names)]
    if len(names) != len(codes) and labels is None:
        raise ValueError(
            f"Number of classes, {len(codes)}, does not match size of target_names, {len(names)}. "
            "Try specifying the labels parameter"
        )
    if len(names) != len(codes):
        warnings.warn(f"labels size, {len(codes)}, does not match size of target_names, {len(names)}", stacklevel=2)
    evaluation = evaluate(predictions, predictions.models[0], None, None)
    every = [""] * (max(len(values), *codes) + 1)
    undefined = 0.0 if zero_division == "warn" else float(zero_division)
    report = build_report(evaluation.counts, every, codes=codes, zero_division=undefined)
    for key, (title, lacking) in _UNDEFINED.items() if zero_division == "warn" else ():
        if where := _where_undefined(report, key, lacking):
            # scikit-learn's own category, where a script has it to filter by.
            category = getattr(sys.modules.get("sklearn.exceptions"), "UndefinedMetricWarning", UserWarning)
            text = f"{title} is ill-defined and being set to 0.0 in {where}. Use `zero_division` to control this."
            warnings.warn(text, category, stacklevel=2)
    if output_dict:
        return _as_dict(report, names)
    return report_text(Result(Breakdown(evaluation), Basis(), report), Numbers(int(digits)), names)


def _predictions(truth: Target, predicted: Target, sample_weight: Any) -> tuple[Array, Predictions]:
    """The distinct labels in order, and the rows as their codes."""
    weights = None if sample_weight is None else as_array(sample_weight).astype(float)
    lengths = [
        own.shape[0] for own in (truth.codes, predicted.codes, *([] if weights is None else [np.atleast_1d(weights)]))
    ]
    if len(set(lengths)) > 1:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")
    if not lengths[0]:
        raise ValueError("Found empty input array while a minimum of 1 sample is required.")
    if weights is not None and not (weights.ndim == 1 and np.isfinite(weights).all() and weights.any()):
        raise ValueError("sample_weight must be one finite number for each sample, and not all of them 0.")
    kinds = {own.kind.replace("binary", "multiclass") for own in (truth, predicted)}
    if len(kinds) > 1:
        raise ValueError(f"Classification metrics can't handle a mix of {truth.kind} and {predicted.kind} targets")
    if kinds == {"multilabel-indicator"}:
        if len(truth.values) != len(predicted.values):
            raise ValueError("Multi-label binary indicator input with different numbers of labels")
        values, sides = truth.values, [truth.codes, predicted.codes]
    elif kinds == {"multiclass"}:
        if (truth.values.dtype.kind in "US") != (predicted.values.dtype.kind in "US"):
            raise ValueError("Mix of label input types (string and number)")
        values = np.union1d(truth.values, predicted.values)
        sides = [
            values.searchsorted(own.values).astype(code_type(len(values))).take(own.codes) for own in (truth, predicted)
        ]
    else:
        raise ValueError(f"{truth.kind} is not supported")
    return values, Predictions(("",) * len(values), sides[0], (Model("", sides[1]),), weights)


def _codes(values: Array, listed: Array, multilabel: bool) -> list[int]:
    """A label that the data lacks gets a code after that of "no prediction"."""
    if listed.ndim != 1 or not len(listed):
        raise ValueError("labels must be a list of at least one label.")
    if (listed.dtype.kind in "US") != (values.dtype.kind in "US") and listed.dtype.kind != "O":
        raise ValueError("labels are not of the type of y_true (string and number).")
    code_of = {value: code for code, value in enumerate([*values.tolist(), None])}
    if multilabel and not all(label in code_of for label in listed.tolist()):
        raise ValueError(f"All labels must be in [0, n labels) for multilabel targets. Got {listed.tolist()}")
    return [code_of.setdefault(label, len(code_of)) for label in listed.tolist()]


def _where_undefined(report: Report, key: str, lacking: str) -> str | None:
    if report.undefined[key].any():
        return f"labels with no {lacking} samples"
    if report.counts.sets and np.isnan(METRICS[key].compute(report.counts.sets.per_sample(report.codes)[0])).any():
        return f"samples with no {lacking} labels"
    return None


def _as_dict(report: Report, names: list[str]) -> dict[str, Any]:
    rows = zip(names, *(report.values[key].tolist() for key in _KEYS), strict=False)
    found: dict[str, Any] = {name: dict(zip(_KEYS.values(), row, strict=True)) for name, *row in rows}
    for key in report.summaries:
        if key == "accuracy":
            found[key] = report.averages["micro"]["precision"]
        else:
            found[f"{key} avg"] = {title: report.averages[key][own] for own, title in _KEYS.items()}
    return found
