"""A confusion matrix typed by hand. It takes the same way in as a file of counted rows."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from clfreport_gui.messages import tr
from clfreport_gui.request import Request, Source
from clfreport_gui.schema import ReadOptions

MOST_CLASSES = 30


@dataclass(frozen=True)
class TypedMatrix:
    names: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]  # true classes down, predictions across

    @classmethod
    def starter(cls) -> Self:
        return cls((tr("positive"), tr("negative")), ((40, 10), (5, 45)))

    def request(self, before: Request) -> Request:
        text = io.StringIO()
        cells = [(row, column, count) for row, counts in enumerate(self.counts) for column, count in enumerate(counts)]
        csv.writer(text).writerows([("true", "predicted", "count"), *cells])
        source = Source(tr("Typed matrix"), None, text.getvalue().encode(), ReadOptions(header=True), opening=self)
        positive = typed_in(before) and before.labelling.positive
        return before.opening((source,)).changed(
            true="true",
            pred=("predicted",),
            count="count",
            target_names=self.names,
            positive=(positive or "0") if len(self.names) == 2 else None,
            zero_division=before.report.zero_division,
        )

    def resized(self, size: int) -> Self:
        added = (tr("class {number}", number=place + 1) for place in range(len(self.names), size))
        rows = [*self.counts, *[()] * size][:size]
        return type(self)((*self.names, *added)[:size], tuple((*row, *[0] * size)[:size] for row in rows))

    def with_name(self, place: int, name: str) -> Self:
        return type(self)((*self.names[:place], name, *self.names[place + 1 :]), self.counts)

    def with_block(self, row: int, column: int, block: Sequence[Sequence[int]]) -> Self:
        """With these counts from the given cell on. The matrix grows to hold them."""
        size = max(len(self.names), row + len(block), column + max(map(len, block)))
        matrix = self.resized(size)
        counts = [list(counts) for counts in matrix.counts]
        for place, values in enumerate(block, row):
            counts[place][column : column + len(values)] = values
        return type(self)(matrix.names, tuple(map(tuple, counts)))


def typed_in(request: Request) -> TypedMatrix | None:
    """The matrix as the report has it, after any swap and renaming."""
    typed = request.sources[0].opening if len(request.sources) == 1 else None
    if not isinstance(typed, TypedMatrix):
        return None
    renamed = dict(request.report.names)
    names = tuple(renamed.get(str(place), name) for place, name in enumerate(typed.names))
    return TypedMatrix(names, tuple(zip(*typed.counts, strict=True)) if request.roles.swap else typed.counts)
