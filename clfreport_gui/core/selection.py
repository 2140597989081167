"""What the user has picked in the report or the heatmap, and the rows that it stands for."""

from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.metrics import METRICS, OUTCOMES
from clfreport_gui.core.predictions import Array, Labels, has_class

OTHER = -1  # in a cell: any class that the report doesn't list


@dataclass(frozen=True)
class Selection:
    """A class or a summary row, perhaps with one of its metrics; or a cell; or a change between models."""

    code: int | None = None
    summary: str | None = None
    metric: str | None = None
    cell: tuple[int | None, int] | None = None  # true class (None for any) and predicted class
    change: str | None = None  # "fixed" or "broken" since the baseline

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The kinds of sample that the selected class's number is made of."""
        if self.code is None:
            return ()
        return tuple(key for key in OUTCOMES if key in METRICS[self.metric or "f1"].involves)


def outcome_places(truth: Labels, predicted: Labels, code: int) -> Array:
    """Each row's place in OUTCOMES, for one class."""
    return np.asarray(2 * (~has_class(predicted, code)).view(np.int8) + ~has_class(truth, code), np.int8)


def rows_of(selection: Selection, truth: Labels, predicted: Labels, listed: Array, size: int) -> Array | None:
    """A mask, or None if the selection doesn't narrow the rows. `listed` are the report's classes."""
    if selection.code is not None:
        places, mask = outcome_places(truth, predicted, selection.code), np.zeros(truth.shape[0], bool)
        for key in selection.outcomes:
            mask |= places == OUTCOMES.index(key)
        return mask
    if selection.cell is None:
        return None
    is_other = ~np.isin(np.arange(size + 1), [*listed, size])

    def matching(labels: Array, code: int) -> Array:
        return np.asarray(is_other[labels] if code == OTHER else labels == code)

    true, guessed = selection.cell
    return matching(predicted, guessed) if true is None else matching(predicted, guessed) & matching(truth, true)
