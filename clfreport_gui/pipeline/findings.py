"""What stands out in a report. A finding is named only if chance would hardly make it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np

from clfreport_gui.core.formatting import amount_text, percent_text
from clfreport_gui.core.intervals import class_intervals, has_intervals
from clfreport_gui.core.selection import Selection
from clfreport_gui.inputs.build.grouping import BLANK, read_grouping
from clfreport_gui.inputs.guess.fields import look_up
from clfreport_gui.messages import UserError, shorten, tr
from clfreport_gui.outputs.report_sheets import ranked_confusions
from clfreport_gui.pipeline.analysis import Analysis

_MOST = 3
_MOST_ROWS_SEARCHED, _MOST_COLUMNS, _MOST_GROUPS = 1_000_000, 6, 50
_FEWEST = 5  # mistakes


@dataclass(frozen=True)
class Finding:
    text: str  # with {link} where the link stands
    link: str
    selection: Selection = field(default_factory=Selection)
    changes: Mapping[str, Any] = field(default_factory=dict)


def findings(analysis: Analysis) -> list[Finding]:
    """It may read some further columns."""
    if not analysis.terms.has_truth:
        return []
    found = (
        search(analysis) for search in (_no_better_than_guessing, _weakest_class, _commonest_mistake, _weakest_group)
    )
    return [own for own in found if own][:_MOST]


def _no_better_than_guessing(analysis: Analysis) -> Finding | None:
    report = analysis.result.report
    majority = report.overall.get("majority", 0)
    if majority < 0.6 or majority == 1 or report.overall["accuracy"] > majority or report.counts.samples < 30:
        return None
    name = shorten(report.all_names[int(report.counts.margins.true.argmax())])
    text = tr(
        "Always guessing {name} would reach an accuracy of {link}, and this is no higher.", name=name, link="{link}"
    )
    return Finding(text, analysis.numbers.text(majority), Selection(summary="majority"))


def _weakest_class(analysis: Analysis) -> Finding | None:
    """Its whole interval lies under the F1 of the middle class."""
    report = analysis.result.report
    codes = report.codes[(report.values["support"] >= _FEWEST)]
    values = report.values["f1"][report.values["support"] >= _FEWEST]
    if len(codes) < 3 or "f1" not in report.shown_columns or (ends := class_intervals(report.counts, "f1")) is None:
        return None
    weakest, usual = int(values.argmin()), float(np.median(values))
    code = int(codes[weakest])
    # Among many classes one is low by luck, so the gap has to grow with their number.
    margin = (ends[1][code] - values[weakest]) * NormalDist().inv_cdf(1 - 0.05 / len(codes)) / 1.96
    if not values[weakest] + margin < usual:
        return None
    numbers = {"value": analysis.numbers.text(values[weakest]), "usual": analysis.numbers.text(usual)}
    text = tr("The weakest class is {link}, with an F1 of {value} where {usual} is typical.", link="{link}", **numbers)
    return Finding(text, shorten(report.all_names[code]), Selection(code=code, metric="f1"))


def _commonest_mistake(analysis: Analysis) -> Finding | None:
    """It is well above the typical kind of mistake."""
    matrix, counts = analysis.matrix, analysis.result.report.counts
    entries = ranked_confusions(matrix)
    if not len(entries) or counts.weighted:
        return None
    amounts = matrix.amounts[entries] / counts.repeats
    others = amounts[1:] if len(amounts) > 1 else np.zeros(1)
    # The root of a count varies by a half, whatever its size.
    gap = 2 * (np.sqrt(amounts[0]) - np.sqrt(others.mean()))
    if amounts[0] < _FEWEST or amounts[0] == others[0] or gap < NormalDist().inv_cdf(1 - 0.05 / len(amounts)):
        return None
    row, column, amount = (
        int(matrix.rows[entries[0]]),
        int(matrix.columns[entries[0]]),
        float(matrix.amounts[entries[0]]),
    )
    names = shorten(matrix.row_names[row], 30), shorten(matrix.column_names[column], 30)
    text = tr(
        "The commonest mistake is {link}: {count} times, or {share} of all mistakes.",
        link="{link}",
        count=amount_text(amount),
        share=percent_text(amounts[0] / amounts.sum(), 0),
    )
    return Finding(text, (", " if matrix.multilabel else " → ").join(names), matrix.selection_at(row, column))


def _weakest_group(analysis: Analysis) -> Finding | None:
    """Its accuracy is under that of the other rows, at the 1% level over all the groups tried."""
    loaded, predictions, counts = analysis.dataset.loaded, analysis.predictions, analysis.result.report.counts
    is_plain = has_intervals(counts) and not counts.sample and analysis.request.scope.group is None
    if not is_plain or loaded.roles.truth.table.origin.grid or analysis.columns.rows > _MOST_ROWS_SEARCHED:
        return None
    design, candidates, right = loaded.roles.design, [], analysis.result.breakdown.right
    for name in [name for name, title in loaded.groupable if name == title and name not in design.runs][:_MOST_COLUMNS]:
        column = next(own.first for table in loaded.tables if (own := look_up(name, table)))
        if len(column.vocabulary) > _MOST_GROUPS or column.hints.says(
            "flag", "prediction", "output", "truth", "outcome", "model"
        ):
            continue
        with suppress(UserError):
            grouping = read_grouping(loaded, (name,))
            codes = grouping.of(predictions)
            weights = (np.ones(len(codes)) if predictions.weights is None else predictions.weights) / counts.repeats
            sizes, hits = (np.bincount(codes, own, len(grouping.names)) for own in (weights, weights * right))
            candidates += [(name, *own) for own in zip(grouping.names, sizes, hits, strict=True) if own[0] != BLANK]
    total, share = counts.total / counts.repeats, counts.correct / counts.total
    # A column that only says which rows are wrong tells nothing.
    fair = [own for own in candidates if 20 <= own[2] <= total - 20 and own[3] > 0]
    if not fair or share == 1:
        return None
    scores = [
        (hits / size - share) / np.sqrt(share * (1 - share) * (1 / size - 1 / total)) for _, _, size, hits in fair
    ]
    name, group, size, right_ones = fair[int(np.argmin(scores))]
    lowest, rest = right_ones / size, (share * total - right_ones) / (total - size)
    if min(scores) > NormalDist().inv_cdf(0.01 / len(fair)) or rest - lowest < 0.02:
        return None
    numbers = {"own": analysis.numbers.text(lowest), "rest": analysis.numbers.text(rest)}
    text = tr("Accuracy is lower for {link}: {own}, against {rest} in the other rows.", link="{link}", **numbers)
    return Finding(text, f"{shorten(name, 24)} = {shorten(group, 24)}", changes={"group_by": (name,), "group": group})
