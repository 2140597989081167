"""Columns that could be tests of a truth with two classes, though nothing marks them. They are only ever offered."""

from collections.abc import Collection, Iterable

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of, separation
from clfreport_gui.inputs.lexicon import hints, sign_of

_MOST_OFFERED, _MOST_TRIED = 3, 100
_LEAST_Z = 2.5


def _candidates(truth: Column, taken: Collection[Column]) -> list[Column]:
    columns = columns_of(truth.table)[:_MOST_TRIED] if len(truth.vocabulary) == 2 else ()
    spare = (own for own in columns if own is not truth and own not in taken and own.header and not own.is_id)
    return [own for own in spare if not own.hints.says("bookkeeping", "count", "sample weight")]


def _clearest(truth: Column, values: Iterable[tuple[Column, Array]]) -> list[Column]:
    """Those that tell the classes apart beyond chance, in the file's order."""
    found = {}
    for column, numbers in values:
        apart, fewest = separation(truth, numbers)
        if fewest and apart * (3 * fewest * (1 - fewest / len(truth.cells))) ** 0.5 > _LEAST_Z:
            found[column] = apart
    return sorted(sorted(found, key=lambda own: -found[own])[:_MOST_OFFERED], key=lambda own: own.place)


def markers_for(truth: Column, taken: Collection[Column] = ()) -> list[Column]:
    measured = (own for own in _candidates(truth, taken) if own.is_numeric and len(own.vocabulary) > 2)
    return _clearest(truth, ((own, own.numbers) for own in measured))


def tests_for(truth: Column) -> list[Column]:
    """Those whose results are the truth's own labels, or words such as + and -."""
    found = []
    for column in _candidates(truth, ()):
        results = {cell.strip() for cell in column.cells} - {""} if column.kind in (Kind.TEXT, Kind.WHOLE) else set()
        is_signed = len(results) == 2 and {sign_of(own) for own in results} == {"positive", "negative"}
        is_signed = is_signed and column.kind == Kind.TEXT and any(map(sign_of, truth.vocabulary))
        if is_signed or (len(results) == 2 and column.vocabulary.keys() == truth.vocabulary.keys()):
            found.append((column, (np.char.strip(column.cells) == min(results)).astype(float)))
    return _clearest(truth, found)


def is_medical(truth: Column) -> bool:
    return len(truth.vocabulary) == 2 and any(hints(own).says("medicine") for own in (truth.header, *truth.vocabulary))
