"""The cells of the matrix that a selected number is made of."""

from dataclasses import dataclass, field

from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.metrics import METRICS, OUTCOMES
from clfreport_gui.core.selection import Selection

Region = tuple[range, range]  # rows and columns


@dataclass(frozen=True)
class Highlight:
    numerator: list[Region] = field(default_factory=list)
    denominator: list[Region] = field(default_factory=list)
    diagonal: int = 0  # the numerator also has this many cells of the diagonal


def highlight(matrix: Matrix, selection: Selection) -> Highlight:
    height = matrix.shape[0]
    if selection.cell:
        row, column = matrix.row_of(selection.cell[0]), matrix.column_of(selection.cell[1])
        if column is None:
            return Highlight()
        return Highlight([(range(height) if row is None else range(row, row + 1), range(column, column + 1))])
    metric = METRICS[selection.metric or "f1"]
    row = matrix.row_of(selection.code)
    if (row is None and not selection.summary) or selection.summary == "roc_auc":
        return Highlight()
    if matrix.multilabel:
        if selection.summary not in (None, "micro"):  # the others are no ratio of these cells
            return Highlight()
        rows = range(height) if row is None else range(row, row + 1)
        regions = {key: [(rows, range(place, place + 1))] for place, key in enumerate(OUTCOMES)}
    elif row is None:
        return _of_summary(matrix, selection)
    else:
        own = [range(row, row + 1)]
        other_rows, other_columns = ([range(row), range(row + 1, size)] for size in matrix.shape)
        sides = {
            "tp": (own, own),
            "fp": (other_rows, own),
            "fn": (own, other_columns),
            "tn": (other_rows, other_columns),
        }
        regions = {key: [(r, c) for r in rows_ for c in columns if r and c] for key, (rows_, columns) in sides.items()}
    top = [region for key in OUTCOMES if key in metric.top for region in regions[key]]
    bottom = [region for key in OUTCOMES if key in metric.involves for region in regions[key]]
    return Highlight(top, bottom if metric.is_share else [])


def _of_summary(matrix: Matrix, selection: Selection) -> Highlight:
    """Most are means of ratios, and no ratio of cells. Those get no outline."""
    height, width = matrix.shape
    listed, metric = int((matrix.row_codes >= 0).sum()) - matrix.background, selection.metric or "f1"
    if metric == "support":
        return Highlight(denominator=[(range(height if selection.summary == "accuracy" else listed), range(width))])
    if selection.summary == "accuracy" and listed == height:
        return Highlight([], [(range(height), range(width))], listed)
    if metric == "recall" and selection.summary in ("micro", "weighted"):
        return Highlight([], [(range(listed), range(width))], listed)
    if metric == "precision" and selection.summary == "micro":
        return Highlight([], [(range(height), range(listed))], listed)
    return Highlight()
