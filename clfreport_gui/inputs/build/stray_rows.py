"""Rows in the middle of a table that are no samples: its header again, or a subtotal."""

import numpy as np

from clfreport_gui.inputs.build.labels import Gap
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.inputs.read.cells import is_number, tidy, to_number

_MOST_SUMMED = 100  # classes


def stray_cells(loaded: Loaded) -> dict[str, Gap]:
    """The texts in the label columns that only such rows have."""
    return dict.fromkeys(_repeated_headers(loaded), Gap.HEADER) | dict.fromkeys(_subtotals(loaded), Gap.TOTAL)


def _repeated_headers(loaded: Loaded) -> set[str]:
    """As joining files with `cat` leaves them."""
    found: set[str] = set()
    for field, labels in loaded.labels.items():
        header = field.first.header
        if header and isinstance(labels, Coded):
            matches = np.array([tidy(value) == header for value in labels.values])
            if matches.any():
                row, table = int(np.argmax(labels.recode(matches))), field.table
                last = len(table.names) - 1
                if not is_number(header) and all(
                    tidy(table.cell(row, place)) in (table.names[place], "") for place in {0, last}
                ):
                    found.add(header)
    return found


def _subtotals(loaded: Loaded) -> set[str]:
    """A class can be called "total" too, but then its rows have labels as predictions."""
    truth, field = loaded.labels[loaded.roles.truth], loaded.roles.models[0].labels
    predicted = loaded.labels[field] if field and field.table is loaded.roles.truth.table else None
    if not isinstance(truth, Coded) or not isinstance(predicted, Coded):
        return set()
    if all(last := {_final_sum(truth), _final_sum(predicted)}):
        return last
    # A word that is never predicted, with a figure for its prediction: it is called a total, or labels are words.
    guesses = set(map(tidy, predicted.values))
    rare = [tidy(value) not in guesses and not is_number(tidy(value)) for value in truth.values]
    is_worded = not any(map(is_number, map(tidy, truth.values))) and not guesses.isdisjoint(map(tidy, truth.values))
    totals = np.array([own and hints(value).says("total") for own, value in zip(rare, truth.values, strict=True)])
    if is_worded and any(rare) and any(map(is_number, guesses)):
        has_label = predicted.recode(np.array([not is_number(tidy(value)) for value in predicted.values]))
        totals |= np.array(rare) & (np.bincount(truth.recode(), has_label, len(rare)) == 0)
    if not totals.any():
        return set()
    rows, codes = truth.recode(totals), predicted.recode()
    beside = {tidy(predicted.values[code]) for code in np.unique(codes[rows])} - {""}
    if not all(map(is_number, beside)):
        return set()
    elsewhere = {tidy(predicted.values[code]) for code in np.flatnonzero(np.bincount(codes[~rows])).tolist()}
    sums = beside - elsewhere - set(map(tidy, truth.values))
    return sums | {tidy(value) for value, is_total in zip(truth.values, totals, strict=True) if is_total}


def _final_sum(labels: Coded) -> str:
    """The last cell, if it is the sum of the many numbers above it."""
    if len(labels.values) > _MOST_SUMMED or not all(is_number(text) or not text for text in map(tidy, labels.values)):
        return ""
    numbers = np.nan_to_num([to_number(tidy(value)) for value in labels.values])
    if np.count_nonzero(numbers > numbers.max() / 4) != 1:  # a sum stands far above the classes
        return ""
    codes = labels.recode()
    last = numbers[codes[-1]]
    is_sum = last == numbers.max() > 4 and np.bincount(codes[:-1], minlength=len(numbers)) @ numbers == last
    return tidy(labels.values[codes[-1]]) if is_sum else ""
