"""A list of tags for each sentence becomes a row for each token."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.tags import are_tags
from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts
from clfreport_gui.inputs.read.cells import is_list, list_items
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.inputs.shape.tagged import SENTENCE
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import chunks

_MOST_COLUMNS = 30
_ROWS_TRIED = 60


def exploded(table: Table, paired: bool) -> Table:
    """The table itself, unless it holds sequences of tags."""
    if len(table.names) > _MOST_COLUMNS or table.origin.reading.shape == "matrix":
        return table
    plain = [place for place in range(len(table.names)) if place not in table.vectors]
    tags = [place for place in plain if _holds_tags(table.names[place], table.samples[place][:_ROWS_TRIED])]
    if len(tags) < (1 if paired else 2):
        return table
    widths = [len(_items(cell)) for cell in table.samples[tags[0]][:_ROWS_TRIED]]
    beside = [
        p for p in plain if [len(_items(cell)) for cell in table.samples[p][:_ROWS_TRIED]] == widths and p not in tags
    ]
    table.load(texts=plain)
    lists = {place: _lists(table, place) for place in (*tags, *beside)}
    lengths = {place: np.fromiter(map(len, own), np.int64, len(own)) for place, own in lists.items()}
    own, lines = lengths[tags[0]], table.lines(np.arange(len(table)))
    for place in tags[1:]:
        if (differs := lengths[place] != own).any():
            row = int(differs.argmax())
            text = tr(
                "Line {line} of {file} has {count} tags in “{first}” and {other} in “{second}”. "
                "Each token needs one in both.",
                line=lines[row],
                file=table.name,
                count=own[row],
                first=table.names[tags[0]],
                other=lengths[place][row],
                second=table.names[place],
            )
            table.origin.problem = UserError(text)
            return table
    rows, names, columns = np.repeat(np.arange(len(table)), own), [], []
    for place in plain:
        if place in lists and np.array_equal(lengths[place], own):
            columns.append(from_texts([item for items in lists[place] for item in items]))
        elif (
            max(map(len, table.samples[place])) <= 40
            and table.names[place] != SENTENCE
            and not is_list(table.samples[place][0])
        ):
            columns.append(table.text(place).combine_chunks().take(from_numpy(rows)))
        else:
            continue
        names.append(table.header[place] if table.header else "")
    origin = replace(table.origin, notices=[table.notices], path_columns=1)
    origin = origin if table.header else origin.with_reading(header=False)
    return MemoryTable(origin, [*names, SENTENCE], [*columns, from_numpy(rows + 1)], lines[rows])


def _items(cell: str) -> list[str]:
    return list_items(cell) if is_list(cell := cell.strip()) else cell.split()


def _lists(table: Table, place: int) -> list[list[str]]:
    cells = table.text(place).to_pylist()
    return [_items(cell) for part in chunks(len(cells), 10_000) for cell in cells[part]]


def _holds_tags(name: str, cells: Sequence[str]) -> bool:
    """Tags of a scheme, or labels that repeat within their lists as those of a set never do."""
    if not any(" " in cell or "," in cell for cell in cells):
        return False
    lists = [_items(cell[:5000]) for cell in cells]
    items = {item for own in lists for item in own}
    if max(map(len, lists)) > 1 and are_tags(items):
        return True
    words = hints(name)
    if not words.says("truth", "outcome", "prediction") or words.says(*SCORE_WORDS) or not is_list(cells[0].strip()):
        return False
    is_fixed = len({len(own) for own in lists if own}) == 1
    is_numbers = items <= {"0", "1", "-1", "0.0", "1.0", "True", "False"} and is_fixed
    is_nested = any(item[:1] in "[{(" and len(item) > 1 for item in items) or any(
        "." in item[1:-1] and item[0].isdigit() for item in items
    )
    return not (is_numbers or is_nested) and 4 * sum(len(set(own)) < len(own) for own in lists) > len(lists)
