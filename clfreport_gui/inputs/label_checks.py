"""Labels that cannot make a report."""

from collections.abc import Sequence

from clfreport_gui.inputs import limits
from clfreport_gui.inputs.cells import is_missing, is_number, tidy, to_number
from clfreport_gui.inputs.labels import Matching, ordered, shift_notices
from clfreport_gui.inputs.loading import Loaded
from clfreport_gui.inputs.roles import Field
from clfreport_gui.inputs.table import too_many_classes
from clfreport_gui.messages import Remedy, UserError, choose_columns, quoted, tr


class NoLabelInCommon(UserError):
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


def check_are_classes(loaded: Loaded) -> None:
    truth = loaded.roles.truth
    values = loaded.labels[truth].values
    texts = [text for value in values[:2000] if not is_missing(text := tidy(value))]
    fractions = {number for text in texts if (number := to_number(text)) % 1 > 0}
    if fractions and sum(map(is_number, texts)) >= 0.9 * len(texts):
        # Codes such as 250.1 and half-star ratings recur, and are predicted exactly.
        model = loaded.roles.models[0].labels
        predicted = {to_number(tidy(value)) for value in loaded.labels[model].values[:20_000]} if model else set()
        recurring = 2 * len(values) <= len(truth.table)
        shared = len(fractions & predicted) / max(1, min(len(fractions), sum(n % 1 > 0 for n in predicted)))
        plausible = len(predicted) <= 2 * len(values) + 5 and (recurring or len(values) < 20)
        if not (plausible and shared > 0.5) and not (recurring and not any(n % 1 > 0 for n in predicted)):
            raise UserError(
                tr(
                    "Column “{column}” of {file} holds continuous values ({values}), so this looks like regression. "
                    "A classification report needs classes: choose another column, or bin the values.",
                    column=truth.title,
                    file=truth.table.name,
                    values=quoted(texts, 3),
                ),
                choose_columns(),
            )
    for field, labels in loaded.labels.items():
        if len(labels.values) > limits.MAX_CLASSES:
            raise too_many_classes(field.table.name, field.title)


def check_in_common(loaded: Loaded, matching: Matching, fields: Sequence[Field]) -> None:
    """`fields` follow the matching's lists of predictions."""
    true_labels = matching.true_labels
    if not true_labels:
        raise nothing_to_score(loaded)
    for field, labels in zip(fields, matching.predicted, strict=False):
        predicted = {label for label in labels if isinstance(label, str)}
        if predicted and predicted.isdisjoint(true_labels) and field not in loaded.roles.other_truths:
            shifts = [remedy for notice in shift_notices(matching) for remedy in notice.remedies]
            raise NoLabelInCommon(field, ordered(true_labels), ordered(predicted), *shifts)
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
