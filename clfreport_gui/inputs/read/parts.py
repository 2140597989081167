"""Several files as one table."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts
from clfreport_gui.inputs.read.table import SAMPLE_ROWS, Block, Table
from clfreport_gui.messages import Notice


class PartsTable(Table):
    def __init__(self, name: str, parts: Sequence[Table], constants: Mapping[str, Sequence[str]]) -> None:
        """It has the columns that the parts share, then `constants`, which have a value for each part."""
        first = parts[0]
        everywhere = set(first.names).intersection(*(part.names for part in parts))
        shared = [own for own in first.names if own in everywhere]
        constants = {key: values for key, values in constants.items() if not _is_stored(key, values, parts, shared)}
        self._parts = [
            _Part(part, _places(part, shared), [values[place] for values in constants.values()])
            for place, part in enumerate(parts)
        ]
        samples: list[list[str]] = [[] for _ in [*shared, *constants]]
        for part in self._parts:
            step = -(-len(part.table.samples[0]) // max(SAMPLE_ROWS // len(parts), 4))
            own = [list(part.table.samples[place][::step]) for place in part.places]
            for sample, cells in zip(
                samples, [*own, *([value] * len(own[0]) for value in part.constants)], strict=True
            ):
                sample += cells
        header = [*(first.header[place] if first.header else "" for place in self._parts[0].places), *constants]
        origin = replace(first.origin, name=name, notices=[], path_columns=len(constants))
        origin = origin if first.header else origin.with_reading(header=False)
        super().__init__(origin, header if any(header) else None, samples)

    def blocks(self) -> Iterator[tuple[Block, float]]:
        for place, part in enumerate(self._parts):
            for block, done in part.table.blocks():
                yield _PartBlock(block, part), (place + done) / len(self._parts)

    def notices(self) -> list[Notice]:
        return [*super().notices(), *(notice for part in self._parts for notice in part.table.notices())]


def _places(table: Table, names: Sequence[str]) -> list[int]:
    place_of = {name: place for place, name in enumerate(table.names)}
    return [place_of[name] for name in names]


def _is_stored(name: str, values: Sequence[str], parts: Sequence[Table], shared: Sequence[str]) -> bool:
    """Whether the files have a column of this name that tells them apart as well."""
    if name not in shared:
        return False
    own = [frozenset(part.samples[part.names.index(name)]) for part in parts]
    return len(set(zip(own, values, strict=True))) == len(set(own))


@dataclass(frozen=True, eq=False)
class _Part:
    table: Table
    places: Sequence[int]
    constants: Sequence[str]


@dataclass(frozen=True, eq=False)
class _PartBlock(Block):
    block: Block
    part: _Part

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        places, width = self.part.places, len(self.part.places)
        stored = sorted(places[column] for column in columns if column < width) or [0]
        found = self.block.read(stored, {places[column] for column in coded if column < width})
        arrays, zeros = dict(zip(stored, found, strict=True)), from_numpy(np.zeros(len(found[0]), np.int32))

        def constant(column: int) -> pa.Array:
            return pa.DictionaryArray.from_arrays(zeros, from_texts([self.part.constants[column - width]]))

        return [arrays[places[column]] if column < width else constant(column) for column in columns]

    def lines(self) -> Array:
        return self.block.lines()
