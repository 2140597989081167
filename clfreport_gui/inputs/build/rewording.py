"""Turns predictions that are not labels as they stand, answers and measurements, into labels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import floor, isfinite

import numpy as np

from clfreport_gui.core.ordinal import are_whole_numbers
from clfreport_gui.inputs.build.answers import RULES, Extractor, Found, are_sentences, find_labels
from clfreport_gui.inputs.build.labels import find_label
from clfreport_gui.inputs.build.scores import positive_among
from clfreport_gui.inputs.lexicon import sign_of
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.inputs.read.cells import is_missing, loose_key, numeral, tidy, to_number
from clfreport_gui.messages import Notice, Remedy, UserError, edit_labels, listing, quoted, tr
from clfreport_gui.request import LabelOptions


def true_labels(truth: Coded, options: LabelOptions) -> list[str]:
    """A truth of codes can be given the words that the answers use."""
    labels = {numeral(text) or text for value in truth.values if (text := tidy(value))}
    labels -= {label for label in labels if is_missing(label) and label.lower() != "none"}
    words = {find_label(old, labels): tidy(new) for old, new in options.map_true}
    return sorted({words.get(label, label) for label in labels} - {""})


def by_sign(values: Sequence[str], truth: Sequence[str], options: LabelOptions) -> list[str] | None:
    """A test's + and -, as the truth's malignant and benign. Digits say nothing: 0 is malignant in some data."""
    labels, results = ({tidy(value) for value in own} - {""} for own in (truth, values))
    labels = {numeral(own) or own for own in labels if own == "-" or not is_missing(own)}
    if (
        len(labels) != 2
        or len(results) > 6
        or options.exact_labels
        or options.mapping
        or options.map_pred
        or options.map_true
    ):
        return None
    signs = {own: sign for own in results if not own.isdigit() and (sign := sign_of(own))}
    positive = positive_among(sorted(labels))
    if positive is None or len(set(signs.values())) < 2 or set(map(loose_key, labels)) & set(map(loose_key, results)):
        return None
    label_of = {"positive": sorted(labels)[positive], "negative": sorted(labels)[1 - positive]}
    return [label_of.get(signs.get(tidy(value), ""), value) for value in values]


def signs_notice(columns: Mapping[str, Sequence[tuple[str, str]]]) -> Notice:
    """Each column's results, with the labels that they are read as."""
    pairs = dict.fromkeys(f"{tidy(old)} → {new}" for own in columns.values() for old, new in own if old != new)
    text = tr("The results in {columns} are read as {pairs}.", columns=quoted(columns), pairs=listing(pairs))
    return Notice("signed-results", text, (edit_labels(),))


def read_answers(cells: Coded, labels: Collection[str], options: LabelOptions) -> list[Found] | None:
    """For each distinct value, or None if they are labels already."""
    if options.answer_pattern or (not options.exact_labels and are_sentences(cells.values, labels)):
        found = find_labels(cells.values, labels, options.answer_pattern)
    elif options.known_only:
        wholes = map(Extractor(labels).whole, cells.values)
        found = [Found(label, "whole" if label else "invalid") for label in wholes]
    else:
        return None
    chosen = {old.strip(): new for old, new in (*options.mapping, *options.map_pred)}
    for place, value in enumerate(cells.values if chosen else ()):
        if (new := chosen.get(value.strip())) is not None and value.strip() not in labels:
            found[place] = Found(new or None, "chosen" if new else "invalid")
    return found


def answers_notice(model: str | None, found: Sequence[Found], rows: np.ndarray) -> Notice:
    """`rows` has the place in `found` of each row that counts."""
    times: Counter[str] = Counter()
    for own, amount in zip(found, np.bincount(rows, minlength=len(found)).tolist(), strict=True):
        times[own.rule] += amount
    counts = tr("; ").join(f"{tr(title)}: {times[rule]:,}" for rule, title in RULES.items() if times[rule])
    text = tr("Labels are taken from the answers, and an invalid one is a miss. {counts}.", counts=counts)
    return Notice(
        "answers", f"{model}: {text}" if model else text, (Remedy(tr("Check the answers…"), opens="answers"),)
    )


def rounded(values: Sequence[str], labels: Sequence[str]) -> list[str]:
    """To the nearest whole number, halves upwards, within the range of the truth."""
    if not labels or not are_whole_numbers(labels):
        raise UserError(tr("Predictions can be rounded only where the true labels are whole numbers."))
    low, high = min(map(int, labels)), max(map(int, labels))
    numbers = (to_number(value.strip()) for value in values)
    return [str(min(max(floor(number + 0.5), low), high)) if isfinite(number) else "" for number in numbers]
