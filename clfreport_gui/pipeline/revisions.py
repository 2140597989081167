"""Reads changed files again with the same choices, and finds what moved."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.predictions import Array, is_right
from clfreport_gui.core.selection import Rows
from clfreport_gui.inputs.guess.recurrence import named
from clfreport_gui.inputs.read.arrays import from_numpy, merged
from clfreport_gui.inputs.read.versions import ends_a_line
from clfreport_gui.messages import UserError, tr
from clfreport_gui.outputs.comparison_sheets import measure_title
from clfreport_gui.outputs.sheet import cell_text, typed
from clfreport_gui.pipeline.analysis import Analysis, analyse
from clfreport_gui.pipeline.cache import Cache


@dataclass(frozen=True, eq=False)
class Revision:
    analysis: Analysis
    cache: Cache
    moved: str  # the headline's differences
    changes: tuple[Rows, ...]  # those fixed and those broken, if the samples can be paired
    may_be_partial: bool


def revise(before: Analysis, ended_lines: bool) -> Revision:
    """`ended_lines` says that the old files ended with a line break. The old analysis and its cache stay whole."""
    request, cache = before.request, Cache()
    after = analyse(request.changed(sources=tuple(source.reopened() for source in request.sources)), cache)
    is_open = ended_lines and not all(map(ends_a_line, after.versions - before.versions))
    (old_rows, old_run), (new_rows, new_run) = _sizes(before), _sizes(after)
    is_shorter = new_rows < old_rows or new_run < 0.9 * old_run
    return Revision(after, cache, _moved(before, after), _changes(before, after), is_open or is_shorter)


def _sizes(analysis: Analysis) -> list[float]:
    """Of the files together, and of the smallest run."""
    least = min(float(own.breakdown.by_run.total.min()) for own in analysis.models)
    return [sum(map(len, analysis.dataset.loaded.tables)), least]


def _moved(before: Analysis, after: Analysis) -> str:
    texts, numbers = [], after.numbers.at_least(3)
    for key in (key for key in after.headline if key in before.headline):
        difference = after.result.value_of(key) - before.result.value_of(key)
        if abs(difference) > 1e-12:
            texts.append(
                f"{measure_title(key, after.result)} {cell_text(typed(key, difference), 'difference', numbers)}"
            )
    return tr(", ").join(texts)


def _changes(before: Analysis, after: Analysis) -> tuple[Rows, ...]:
    old, new = before.predictions, after.predictions
    if old.background or new.background or old.counted or old.multilabel != new.multilabel:
        return ()
    if (partners := _partners(before, after)) is None:
        return ()
    was, now = before.result.breakdown.right[partners], after.result.breakdown.right
    titles = tr("fixed since the last version"), tr("broken since the last version")
    masks = (partners >= 0) & now & ~was, (partners >= 0) & was & ~now
    return tuple(Rows(title, mask, after.result.evaluation) for title, mask in zip(titles, masks, strict=True))


def _partners(before: Analysis, after: Analysis) -> Array | None:
    """The old row of each new one, or -1: by id or else, if the truth is the same row by row, by position."""
    sides = old, new = before.predictions, after.predictions
    with suppress(UserError):  # the ids of a large file may have gone with it
        if before.schema.design.id and after.schema.design.id and not (old.runs or new.runs):
            ids = []
            for analysis, own in zip((before, after), sides, strict=True):
                table = analysis.dataset.loaded.roles.truth.table
                codes, values = table.distinct(named(table, [analysis.schema.design.id or ""])[0].place)
                ids.append(values.take(from_numpy(codes if own.rows is None else codes[own.rows])))
            values, (of_old, of_new) = merged(ids)
            if np.bincount(of_old).max() == 1:
                row_of = np.full(len(values), -1)
                row_of[of_old] = np.arange(len(old))
                return row_of[of_new]
    if len(old) != len(new):
        return None
    if old.multilabel:
        return np.arange(len(new)) if old.classes == new.classes and is_right(old.truth, new.truth).all() else None
    codes = np.array([new.classes.index(own) if own in new.classes else -1 for own in old.classes])
    return np.arange(len(new)) if (codes[old.truth] == new.truth).all() else None
