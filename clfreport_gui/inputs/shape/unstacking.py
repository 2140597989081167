"""A row for each sample and class, with a score, becomes a row for each sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints
from clfreport_gui.inputs.read.arrays import from_numpy
from clfreport_gui.inputs.read.cells import is_number
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, tr

_MOST_COLUMNS = 12


def unstacked(table: Table) -> Table:
    """The table itself, unless every sample has exactly one row for each class."""
    if not table.header or table.vectors or not 4 <= len(table.names) <= _MOST_COLUMNS:
        return table
    words = [hints(name) for name in table.header]
    scores = [place for place, own in enumerate(words) if own.says(*SCORE_WORDS) or own.words == ("value",)]
    others = [place for place in range(len(words)) if place not in scores]
    for place in others if scores else ():
        # Seeds and folds are numbered as classes are, so numbers need a header that speaks of classes.
        is_named = words[place].says("outcome") or not is_number(table.samples[place][0])
        is_unclaimed = is_named and not words[place].says("truth", "prediction")
        if is_unclaimed and any(
            _lists_classes_of(table.samples[place], table.samples[own]) for own in others if own != place
        ):
            keys = [own for own in others if own != place and table.header[own] and words[own].words != ("rank",)]
            if len(keys) > 1 and (found := _pivot(table, keys, place, scores)):
                return found
    return table


def _lists_classes_of(listed: Sequence[str], labels: Sequence[str]) -> bool:
    """Each class comes about as often, and matches the label no more than that makes it."""
    if not 1 < len(times := Counter(listed)) <= len(listed) // 3 or not times.keys() >= set(labels):
        return False
    matches = sum(map(str.__eq__, listed, labels)) / len(listed)
    return abs(matches - 1 / len(times)) < 0.06 and max(times.values()) <= 1.3 * min(times.values()) + len(listed) // 30


def _pivot(table: Table, keys: Sequence[int], classes: int, scores: Sequence[int]) -> Table | None:
    table.load(distinct=[*keys, classes], texts=scores)
    samples = np.zeros(len(table), np.int64)
    for codes, values in map(table.distinct, keys):
        _, firsts, samples = np.unique(samples * len(values) + codes, return_index=True, return_inverse=True)
    class_codes, names = table.distinct(classes)
    if len(firsts) * len(names) != len(table):
        return None
    rows = np.full((len(firsts), len(names)), -1)
    rows[samples, class_codes] = np.arange(len(table))
    if rows.min() < 0:
        return None
    rows, firsts = rows[np.argsort(firsts)], np.sort(firsts)
    header = [table.names[place] for place in keys]
    columns = [values.take(from_numpy(codes[firsts])) for codes, values in map(table.distinct, keys)]
    for place in scores:
        cells, stem = pa.concat_arrays(table.text(place).chunks), table.names[place].replace("value", "score")
        header += [f"{stem}_{name}" for name in names.to_pylist()]
        columns += [cells.take(from_numpy(own)) for own in rows.T]

    def notices() -> list[Notice]:
        text = tr(
            "Each sample has a row for every “{column}”. Those rows are read as one.", column=table.names[classes]
        )
        return [*table.notices(), Notice("unstacked", text)]

    return MemoryTable(replace(table.origin, notices=[notices]), header, columns, table.lines(firsts))
