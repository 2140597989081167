"""Points out predictions that number the classes in another order than the truth does."""

import numpy as np

from clfreport_gui.core.formatting import percent_text
from clfreport_gui.core.result import Result
from clfreport_gui.messages import Notice, Remedy, tr
from clfreport_gui.request import LabelOptions

_LEAST_GAIN = 0.25  # in accuracy
_LEAST_SAMPLES = 8  # for each class; with fewer, some order always looks good


def numbering_notices(result: Result, options: LabelOptions) -> list[Notice]:
    counts, classes = result.report.counts, result.evaluation.predictions.classes
    pairs, is_mapped = counts.pairs, options.map_pred or options.mapping or options.shift
    if pairs is None or is_mapped or result.evaluation.from_scores or counts.samples < _LEAST_SAMPLES * len(classes):
        return []
    if counts.correct > (1 - _LEAST_GAIN) * counts.total or not all(label.isdecimal() for label in classes):
        return []
    true_of: dict[int, int] = {}
    taken, correct = set(), 0.0
    for cell in np.argsort(-pairs.amount)[: 4 * len(classes)].tolist():
        true, predicted = int(pairs.true[cell]), int(pairs.predicted[cell])
        if predicted < len(classes) and predicted not in true_of and true not in taken:
            true_of[predicted], correct = true, correct + pairs.amount[cell]
            taken.add(true)
    largest = np.bincount(pairs.true, pairs.amount).max()
    if correct - counts.correct < _LEAST_GAIN * counts.total or correct <= max(largest, counts.total / 2):
        return []
    left = [code for code in range(len(classes)) if code not in taken]
    true_of |= dict(zip((code for code in range(len(classes)) if code not in true_of), left, strict=True))
    mapping = tuple((classes[old], classes[new]) for old, new in sorted(true_of.items()) if old != new)
    text = tr(
        "The predictions may number the classes in another order, in which {share} of them would be right.",
        share=percent_text(correct / counts.total, 0),
    )
    return [Notice("permuted-labels", text, (Remedy(tr("Renumber the predictions"), {"map_pred": mapping}),))]
