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
    height, width = matrix.shape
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
        if selection.summary in ("samples", "accuracy"):  # made of rows, which these cells don't show
            return Highlight()
        rows = range(height) if row is None else range(row, row + 1)
        regions = {key: [(rows, range(place, place + 1))] for place, key in enumerate(OUTCOMES)}
    elif row is None:
        listed = int((matrix.row_codes >= 0).sum())
        everything = [(range(height), range(width))]
        if selection.summary == "majority" or metric.key == "support":
            return Highlight(denominator=everything)
        if metric.key in ("precision", "recall") and selection.summary in ("micro", "macro", "weighted"):
            everything = [
                (range(height), range(listed)) if metric.key == "precision" else (range(listed), range(width))
            ]
        return Highlight([], everything, listed) if "tp" in metric.top or selection.metric is None else Highlight()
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
