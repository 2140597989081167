"""The part of a matrix that is on show."""

from dataclasses import dataclass
from typing import Self

Span = tuple[float, float]
_FEWEST_CELLS = 4


@dataclass(frozen=True)
class Viewport:
    """Everything is given for rows, then columns."""

    shape: tuple[int, int]
    spans: tuple[Span, Span]

    @classmethod
    def whole(cls, shape: tuple[int, int]) -> Self:
        return cls(shape, ((0, shape[0]), (0, shape[1])))

    @property
    def is_whole(self) -> bool:
        return self == self.whole(self.shape)

    @property
    def _lengths(self) -> list[float]:
        return [stop - start for start, stop in self.spans]

    def _placed(self, starts: list[float], lengths: list[float]) -> Self:
        rows, columns = (
            (first := min(max(start, 0), size - length), first + length)
            for start, length, size in zip(starts, lengths, self.shape, strict=True)
        )
        return type(self)(self.shape, (rows, columns))

    def zoomed(self, factor: float, pivot: tuple[float, float]) -> Self:
        """`pivot` is the place that stays still, as shares of the height and the width."""
        lengths = [
            min(max(old / factor, _FEWEST_CELLS), size) for old, size in zip(self._lengths, self.shape, strict=True)
        ]
        moves = [
            min(max(share, 0), 1) * (old - new) for share, old, new in zip(pivot, self._lengths, lengths, strict=True)
        ]
        return self._placed([span[0] + move for span, move in zip(self.spans, moves, strict=True)], lengths)

    def panned(self, *shares: float) -> Self:
        starts = [
            span[0] + share * length for span, share, length in zip(self.spans, shares, self._lengths, strict=True)
        ]
        return self._placed(starts, self._lengths)

    def showing(self, row: int, column: int, most: float | None = None) -> Self:
        """Centred on a cell if that is out of sight, and zoomed in to `most` cells a side if given."""
        lengths = [min(length, most or length) for length in self._lengths]
        in_sight = all(
            start <= place <= stop - 1 for place, (start, stop) in zip((row, column), self.spans, strict=True)
        )
        if in_sight and lengths == self._lengths:
            return self
        return self._placed([row - lengths[0] // 2, column - lengths[1] // 2], lengths)
