"""The claim that two columns tell which rows of two files are the same sample. It looks at all of their rows."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from clfreport_gui.inputs.guess.facts import Column
from clfreport_gui.inputs.read.arrays import from_texts

_FOLDER_OR_SUFFIX = r"^.*[/\\]|\.[A-Za-z]\w{1,3}$"


def id_text(column: Column) -> pa.ChunkedArray:
    """An id is text, but a spreadsheet's 7.0 is 7."""
    import pyarrow.compute as pc

    keys = pc.utf8_trim_whitespace(column.table.text(column.place))
    if pc.any(pc.ends_with(keys, ".0")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(\d+)\.0$", r"\1")
    return keys


def bare(keys: pa.ChunkedArray) -> pa.ChunkedArray:
    """test/7.jpg may be the sample that another file calls 7."""
    import pyarrow.compute as pc

    return pc.replace_substring_regex(keys, _FOLDER_OR_SUFFIX, "")


@dataclass(frozen=True, eq=False)
class Joining:
    first: Column  # in the truth's file
    second: Column

    @property
    def are_namesakes(self) -> bool:
        first, second = (re.sub(r"[\W_]+", "", column.header).casefold() for column in (self.first, self.second))
        return first == second and bool(first or self.first.place == self.second.place == 0)

    @property
    def are_ids(self) -> float:
        return (self.first.is_id + self.second.is_id) / 2

    @property
    def are_unique(self) -> bool:
        return self.first.is_unique and self.second.is_unique

    @cached_property
    def share_values(self) -> bool:
        """Samples of two large files have next to nothing in common, so one is sought in the whole of the other."""
        import pyarrow.compute as pc

        if self.first.is_numeric != self.second.is_numeric and not self.are_ids:
            return False
        shorter, longer = sorted((self.first, self.second), key=lambda column: len(column.table))
        sought = pa.chunked_array([from_texts([re.sub(r"^(\d+)\.0$", r"\1", cell.strip()) for cell in shorter.cells])])
        for spelling in (lambda keys: keys, bare):
            wanted, keys = pc.unique(spelling(sought)), spelling(id_text(longer))  # type: ignore[no-untyped-call]
            if 2 * len(pc.unique(keys.filter(pc.is_in(keys, wanted)))) > len(wanted):
                return True
        return False

    @property
    def only_number_rows(self) -> bool:
        """An index that counts 0, 1, 2... is no id, unless the other file's ids are among its own.

        Even then, predictions are often saved with a fresh index, so theirs needs a name.
        """
        import pyarrow.compute as pc

        for own, other in ((self.second, self.first), (self.first, self.second)):
            if own.is_index and _counts_up(id_text(own)):
                is_named = all(column.header and not column.header.startswith("Unnamed") for column in (own, other))
                return not ((is_named or own is self.first) and pc.all(pc.is_in(id_text(other), id_text(own))).as_py())
        return False


def _counts_up(keys: pa.ChunkedArray) -> bool:
    try:
        numbers = np.from_dlpack(keys.cast(pa.int64()).combine_chunks())
    except pa.ArrowInvalid:
        return False
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
