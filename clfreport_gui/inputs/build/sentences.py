"""Which tokens make one sentence."""

from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Predictions
from clfreport_gui.core.tags import Tagging, are_tags, is_tag
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.recurrence import keys_of
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.messages import Notice, edit_labels, quoted, tr


def tagging_of(predictions: Predictions, true_labels: set[str]) -> Tagging | None:
    if predictions.multilabel or predictions.counted or not are_tags(true_labels):
        return None
    tagging = Tagging.of(predictions.classes)
    return tagging if predictions.sentences is not None or tagging.is_in_order(predictions.truth) else None


def stray_tag_notices(true_labels: set[str]) -> list[Notice]:
    strays = sorted(label for label in true_labels if not is_tag(label))
    if (
        not strays
        or 4 * len(strays) > len(true_labels)
        or "O" not in true_labels
        or not are_tags(true_labels - set(strays))
    ):
        return []
    text = tr(
        "Tokens are scored, not entities, because these true labels are no tags: {labels}.", labels=quoted(strays)
    )
    return [Notice("stray-tags", text, (edit_labels(),))]


def with_sentences(predictions: Predictions, loaded: Loaded, *, is_tagged: bool) -> Predictions:
    """A new number or a blank line starts one. A number may be given on a sentence's first row alone."""
    design, table = loaded.roles.design, loaded.roles.truth.table
    if design.sentence:
        codes, values = table.distinct(table.names.index(design.sentence))
        is_given = np.array([bool(value.strip()) for value in values.to_pylist()])[codes]
        is_first = is_given & (codes != np.roll(codes, 1))
    elif is_tagged:
        is_first = np.diff(table.lines(np.arange(len(table))), prepend=0) > 1
        truth = loaded.labels[loaded.roles.truth]
        if isinstance(truth, Coded) and "" in truth.values:  # a spreadsheet saves a blank line as a row of commas
            is_first |= np.roll(truth.recode(np.array([not value for value in truth.values])), 1)
    else:
        return predictions
    if not (design.sentence or is_first[1:].any()):
        return predictions
    blocks = keys_of(table, (*design.models, *design.runs, *design.parts)).codes
    numbers = np.cumsum(is_first | (blocks != np.roll(blocks, 1)))
    numbers = numbers if predictions.rows is None else numbers[predictions.rows]
    firsts = np.maximum.accumulate(np.where(numbers != np.roll(numbers, 1), np.arange(len(numbers)), 0))
    return replace(predictions, sentences=firsts if predictions.samples is None else predictions.samples[firsts])
