"""What the user has picked in the report or the heatmap."""

from dataclasses import dataclass
from typing import Any

OTHER = -1  # in a cell: any class that the report doesn't list


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of one evaluation."""

    title: str
    mask: Any
    evaluation: object


@dataclass(frozen=True)
class Selection:
    """A class or a summary row, perhaps with one of its metrics; or a cell; or a change between models."""

    code: int | None = None
    summary: str | None = None
    metric: str | None = None
    cell: tuple[int | None, int] | None = None  # true class (None for any) and predicted class
    change: str | None = None  # "fixed" or "broken" since the baseline
    rows: Rows | None = None
