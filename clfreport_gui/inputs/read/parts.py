"""A folder of part files, as Spark writes it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.arrays import from_texts
from clfreport_gui.inputs.read.table import SAMPLE_ROWS, Block, NoRows, Table
from clfreport_gui.messages import Notice, UserError, tr
from clfreport_gui.request import Source


def part_sources(folder: Source) -> list[Source]:
    assert folder.path
    parts = []
    for path in sorted(folder.path.rglob("*")):
        inner = path.relative_to(folder.path)
        if path.is_file() and path.stat().st_size and not any(part[0] in "._" for part in inner.parts):
            parts.append(Source(f"{folder.name}/{inner.as_posix()}", path, options=folder.options))
    kinds = {part.path.suffix for part in parts if part.path}
    numbered = all(any(map(str.isdigit, part.name.removeprefix(folder.name))) for part in parts)
    if not parts or len(kinds) > 1 or not (numbered or len(parts) == 1):
        raise UserError(
            tr("{file} is not a folder of numbered part files. Open the files in it instead.", file=folder.name)
        )
    return parts


def _partitions(table: Table) -> dict[str, str]:
    """Columns that Spark keeps in folder names such as `fold=3`."""
    pairs = (folder.split("=", 1) for folder in table.name.split("/")[1:-1] if "=" in folder)
    return {key: "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in pairs}


class PartsTable(Table):
    def __init__(self, name: str, parts: Sequence[Table]) -> None:
        if not parts:
            raise NoRows(name)
        first = parts[0]
        for part in parts:
            if part.names != first.names or list(_partitions(part)) != list(_partitions(first)):
                raise UserError(
                    tr(
                        "{file} has other columns than {first}. Parts of one table need the same columns.",
                        file=part.name,
                        first=first.name,
                    )
                )
        self._parts = parts
        samples: list[list[str]] = [[] for _ in [*first.names, *_partitions(first)]]
        for part in parts[:: -(-len(parts) // 100)]:
            step = -(-len(part.samples[0]) * min(len(parts), 100) // SAMPLE_ROWS)
            own = [list(sample[::step]) for sample in part.samples]
            own += [[value] * len(own[0]) for value in _partitions(part).values()]
            for sample, cells in zip(samples, own, strict=True):
                sample += cells
        header = [*(first.header or [""] * len(first.names)), *_partitions(first)]
        super().__init__(replace(first.origin, name=name), header if any(header) else None, samples)

    def blocks(self) -> Iterator[tuple[Block, float]]:
        for place, part in enumerate(self._parts):
            for block, done in part.blocks():
                yield _PartBlock(block, part), (place + done) / len(self._parts)

    def notices(self) -> list[Notice]:
        return [notice for part in self._parts for notice in part.notices()]


@dataclass(frozen=True, eq=False)
class _PartBlock(Block):
    block: Block
    part: Table

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        width, constants = len(self.part.names), list(_partitions(self.part).values())
        stored = [column for column in columns if column < width] or [0]
        arrays = dict(zip(stored, self.block.read(stored, set(coded) & set(stored)), strict=True))
        rows = len(arrays[stored[0]])
        return [
            arrays[column] if column < width else pa.repeat(from_texts(constants)[column - width], rows)
            for column in columns
        ]

    def lines(self) -> Array:
        return self.block.lines()
