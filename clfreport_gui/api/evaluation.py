"""`evaluate`: arrays, a table or files, with the command line's options as keywords."""

import os
import warnings
from dataclasses import replace
from typing import Any

from clfreport_gui.api.keywords import as_keywords, choices_of
from clfreport_gui.api.report import Report
from clfreport_gui.api.tables import columns_of, request_for_arrays
from clfreport_gui.inputs.read.columnar import feather_bytes
from clfreport_gui.messages import UserError
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.decoding import decoded
from clfreport_gui.pipeline.gathering import gathered, is_analysis
from clfreport_gui.pipeline.saved import read_analysis, relocated
from clfreport_gui.request import Request, Source
from clfreport_gui.schema import ReadOptions


class NoticeWarning(UserWarning):
    """Something that the reader of a report should know, such as that rows were left out."""


def evaluate(
    y_true: Any, y_pred: Any = None, *, scores: Any = None, sample_weight: Any = None, **options: Any
) -> Report:
    """The report for arrays, for a table, or for files.

    `y_true` and `y_pred` have the shape (samples,), or (samples, labels) for indicators. `scores` has the shape
    (samples,) for two classes, or (samples, classes). A dict of either names several models.
    Alone, `y_true` is a DataFrame, a path or a list of paths, whose columns are found as the command line finds them.
    The `options` are the command line's: `labels=["a", "b"]`, `threshold=0.3`, `group_by="site"`.

    Raises `Question` where only you can say what the data means, and `UserError` where there is no report.

    >>> float(evaluate(["a", "b", "b"], ["a", "b", "a"]).table.loc["b", "recall"])
    0.5
    """
    reading = {name: options.pop(name) for name in vars(ReadOptions()) if name in options}
    choices, cache = choices_of(options), Cache()
    try:
        paths = [*(y_true if isinstance(y_true, list | tuple) else [y_true]), *([] if y_pred is None else [y_pred])]
        is_alone = y_pred is None and scores is None
        if (is_alone or isinstance(y_true, str | os.PathLike)) and all(
            isinstance(own, str | os.PathLike) for own in paths
        ):
            request = _of_files(paths, decoded(ReadOptions, _with_texts(reading), "options"))
        elif is_alone:
            request = Request(
                (
                    Source(
                        "table",
                        data=feather_bytes(columns_of(y_true)),
                        options=decoded(ReadOptions, reading, "options"),
                    ),
                )
            )
        else:
            _check_arrays(y_true, y_pred, choices)
            request = request_for_arrays(y_true, y_pred, scores, sample_weight, choices, cache)
        if request.sources[0].name != "arrays" and (scores is not None or sample_weight is not None):
            raise TypeError("With a table or a file, name the columns: score='…' and weight='…'.")
        analysis = analyse(request.changed(**choices), cache)
    except UserError as error:
        for remedy in error.remedies:
            error.add_note(as_keywords(remedy))
        raise
    for notice in analysis.notices:
        warnings.warn(notice.text, NoticeWarning, stacklevel=2)
    return Report(analysis)


def _check_arrays(y_true: Any, y_pred: Any, choices: dict[str, Any]) -> None:
    if choices.get("group_by"):
        raise TypeError("group_by names a column. Put the arrays in a DataFrame, and evaluate that.")
    if hasattr(y_true, "iloc") and hasattr(y_pred, "iloc") and not y_true.index.equals(y_pred.index):
        warnings.warn(
            "y_true and y_pred have different indexes. They are paired by position.", NoticeWarning, stacklevel=3
        )


def _with_texts(reading: dict[str, Any]) -> dict[str, Any]:
    return {name: str(value) if name == "sheet" else value for name, value in reading.items()}


def _of_files(paths: list[Any], reading: ReadOptions) -> Request:
    sources = [replace(Source.at(path), options=reading) for path in paths]
    if not sources:
        raise ValueError("There is nothing to evaluate.")
    if is_analysis(sources[0]):
        return relocated(read_analysis(sources[0]).request, [own.path for own in sources[1:] if own.path])
    return Request(gathered(sources))
