"""Labels that cannot make a report."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.inputs.build.labels import Matching, ordered, shift_notices
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.facts import Kind
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.guess.questions import regression
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.inputs.read.cells import UNCOMPUTED, loose_key, to_number
from clfreport_gui.inputs.read.table import too_many_classes
from clfreport_gui.messages import Question, Remedy, UserError, choose_columns, quoted, tr


class NoLabelInCommon(Question):
    def __init__(self, field: Field, true_labels: Sequence[str], predicted: Sequence[str], *more: Remedy) -> None:
        super().__init__(
            tr(
                "The predictions in {file} have no label in common with the truth. True labels: {true}. "
                "Predicted: {predicted}. Say which is which, or choose other columns.",
                file=field.table.name,
                true=quoted(true_labels, 12),
                predicted=quoted(predicted, 12),
            ),
            *more,
            Remedy(tr("Map labels…"), opens="labels"),
            choose_columns(),
        )
        self.true_labels, self.predicted = true_labels, predicted


def check_are_classes(loaded: Loaded, reworded: Collection[Field]) -> None:
    """It goes by all the distinct values, so it doesn't matter where in the file one stands."""
    loaded = replace(loaded, labels={field: own for field, own in loaded.labels.items() if field not in reworded})
    truth, model = loaded.roles.truth, loaded.roles.models[0].labels
    model = None if model in reworded else model
    fractions = {field: _fractions(labels.values) for field, labels in loaded.labels.items()}
    for field, labels in loaded.labels.items():
        if UNCOMPUTED in labels.values:
            text = tr(
                "Column “{column}” of {file} has formulas that were never computed. "
                "Open it in a spreadsheet program, and save it again.",
                column=field.title,
                file=field.table.name,
            )
            raise UserError(text)
        # Codes such as 250.1 and half-star ratings are on both sides.
        is_shared = any(fractions[field] & fractions[other] for other in fractions if other != field)
        if fractions[field] and not is_shared and field.first.kind == Kind.WHOLE and isinstance(labels, Coded):
            raise _stray_fraction(field, labels, fractions[field], is_truth=field == truth)
    if truth.first.kind == Kind.FRACTION:
        true, predicted = fractions[truth], fractions[model] if model else set()
        classes, guesses = (len(loaded.labels[field].values) for field in (truth, model or truth))
        recurring = 2 * classes <= len(truth.table)
        shared = len(true & predicted) / max(1, min(len(true), len(predicted)))
        plausible = guesses <= 2 * classes + 5 and (recurring or classes < 20)
        if not (plausible and shared > 0.5) and not (recurring and not predicted):
            raise regression(truth)
    for field, labels in loaded.labels.items():
        if len(labels.values) > limits.MAX_CLASSES:
            raise too_many_classes(field.table.name, field.title)


def _fractions(values: Sequence[str]) -> set[float]:
    return {number for value in values if not value.isalnum() and (number := to_number(value.strip())) % 1 > 0}


def _stray_fraction(field: Field, labels: Coded, fractions: set[float], *, is_truth: bool) -> UserError:
    row = int(np.argmax(labels.recode(np.array([to_number(value.strip()) in fractions for value in labels.values]))))
    text = tr(
        "Line {line} of {file} has “{cell}” in column “{column}”, among classes that are whole numbers. Correct it.",
        line=field.table.lines(np.array([row]))[0],
        file=field.table.name,
        cell=field.table.cell(row, field.first.place),
        column=field.title,
    )
    as_scores = Remedy(tr("Use the column as scores"), {"pred": ("",), "score": (field.title,)})
    return UserError(text, *([] if is_truth else [as_scores]), choose_columns())


def check_in_common(loaded: Loaded, matching: Matching, fields: Sequence[Field], answers: Collection[Field]) -> None:
    """`fields` follow the matching's lists of predictions."""
    true_labels = matching.true_labels
    if not true_labels:
        raise nothing_to_score(loaded)
    for field, labels in zip(fields, matching.predicted, strict=False):
        predicted = {label for label in labels if isinstance(label, str)}
        is_binary = set(map(loose_key, predicted | true_labels)) <= {"0", "1"}  # and every prediction is wrong
        if predicted and predicted.isdisjoint(true_labels) and not is_binary and field not in loaded.roles.other_truths:
            shifts = [remedy for notice in shift_notices(matching) for remedy in notice.remedies]
            raise NoLabelInCommon(field, ordered(true_labels), ordered(predicted), *shifts)
        if not predicted and field in answers:
            text = tr(
                "No answer in column “{column}” names one of the true labels ({labels}). "
                "If those are codes, give each its word, as in --map-true 0=negative.",
                column=field.title,
                labels=quoted(ordered(true_labels), 8),
            )
            raise UserError(text, choose_columns())
        if not predicted and not loaded.multilabel:
            raise UserError(
                tr("Column “{column}” of {file} has no predictions.", column=field.title, file=field.table.name),
                choose_columns(),
            )


def nothing_to_score(loaded: Loaded) -> UserError:
    truth = loaded.roles.truth
    return UserError(
        tr(
            "No row of {file} is left with a true label in column “{column}”, so there is nothing to score.",
            file=truth.table.name,
            column=truth.title,
        ),
        choose_columns(),
    )
