"""The tables that a grid could hold, between its titles and its footers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import prod

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.cells import is_list, is_missing, is_number, loose_key
from clfreport_gui.inputs.read.grid import TAIL_ROWS, Frame, Grid, MemoryGrid
from clfreport_gui.inputs.read.table import HEAD_ROWS, NoRows, Table, left_out
from clfreport_gui.messages import UserError, tr

Row = Sequence[str]

_MOST_TITLES = HEAD_ROWS - 8
_MOST_VOTERS = 100  # columns
_WIDEST_LONE_SAMPLE = 20  # a file of one longer line is a list
_RULE = re.compile(r"[-=+:| _]{3,}|```\w*|sep=.?", re.IGNORECASE)
_ORANGE_ROW = {"continuous", "discrete", "string", "class", "meta", "ignore", "weight", ""}


def tables_in(grid: Grid) -> Iterator[Table]:
    """Read down, with each header that it could have, and across."""
    if not grid.rows:
        return
    yield from _tables_down(grid)
    rows = [cells[: _filled_width(cells)] for _, cells in grid.all_rows(6) or ()]
    is_header = len(rows) == 1 and sum(hints(cell).names_a_role for cell in set(rows[0][:_MOST_VOTERS])) > 1
    if (
        len(set(map(len, rows))) == 1
        and len(rows[0]) > len(rows) + (len(rows) > 2)
        and not (is_header and len(set(rows[0])) == len(rows[0]))
    ):
        # A row of labels repeats them, which a header doesn't.
        fit = 1.0 if len(set(rows[0])) < len(rows[0]) or len(rows) == 1 else 0.0
        origin = replace(grid.origin.with_reading(skip_lines=None), fit=grid.origin.fit * fit)
        yield from _tables_down(MemoryGrid(origin, list(zip(*rows, strict=True))))


def _tables_down(grid: Grid) -> Iterator[Table]:
    cells = _Cells(grid)
    if len(grid.rows) > 2:
        limits.check_shape(grid.origin.name, columns=cells.width)
    elif cells.width > limits.MAX_COLUMNS or (len(grid.rows) == 1 and cells.width > _WIDEST_LONE_SAMPLE):
        return
    for start, has_header, fit in cells.openings():
        frame, titles = cells.frame(start, has_header), cells.titles(start)
        skipped = grid.rows[start][0] - 1 if start else grid.origin.reading.skip_lines or 0
        origin = replace(grid.origin.with_reading(skip_lines=skipped, header=has_header), fit=grid.origin.fit * fit)
        origin.problem = origin.problem or _cut_short(grid)
        origin.notices.append(
            lambda titles=titles, count=frame.footers: left_out(grid.origin.name, titles + grid.footer_lines(count))  # type: ignore[misc]
        )
        with suppress(NoRows):
            yield grid.table(origin, frame)


def _cut_short(grid: Grid) -> UserError | None:
    """pandas prints a row of dots for the middle of a long table."""
    for line, row in grid.rows[:HEAD_ROWS]:
        if len(row) > 2 and all(cell.strip() in ("..", "...") for cell in row):
            text = tr(
                "Line {line} of {file} has “...” for rows that were not printed. Save the whole table as CSV.",
                line=line,
                file=grid.origin.name,
            )
            return UserError(text)
    return None


def may_be_whole_labels(grid: Grid) -> bool:
    """Whether its lines could be labels such as "New York". Columns would have numbers, or vary on their own."""
    rows = [tuple(cells) for _, cells in grid.rows[1:] if len(cells) > 1]
    if len(grid.rows) < 2 or (
        len(first := set(grid.rows[0][1])) > 1 and all(hints(cell).names_a_role for cell in first)
    ):
        return False
    has_numbers = any(rows and all(re.search(r"\d", row[place]) for row in rows) for place in (0, -1))
    is_prose = (
        all(row[1][:1] == " " for row in rows) or grid.origin.reading.delimiter == " " or len(rows) < len(grid.rows) - 1
    )
    return is_prose and not has_numbers and len(set(rows)) <= 2 * len({row[-1] for row in rows})


def _filled_width(row: Row) -> int:
    return next((len(row) - place for place, cell in enumerate(reversed(row)) if cell.strip()), 0)


def _is_rule(row: Row) -> bool:
    """A line of dashes, or the rows of column types that Orange puts under a header."""
    is_orange = len(row) > 1 and not {"continuous", "discrete", "meta"}.isdisjoint(row)
    return (is_orange and sum(cell in _ORANGE_ROW for cell in row) > len(row) / 2) or bool(
        _RULE.fullmatch("".join(row))
    )


class _Cells:
    """How well a row goes with the others is judged by the values that recur in each column."""

    def __init__(self, grid: Grid) -> None:
        self._reading, self._lines = grid.origin.reading, [line for line, _ in grid.rows]
        self._all = [row for _, row in grid.rows]
        self._body = self._all[min(len(self._all) // 2, _MOST_TITLES) :]
        widths = Counter(map(len, self._body))
        self.width = max(widths, key=lambda width: (widths[width], width))
        self._voters = range(min(self.width, _MOST_VOTERS))

    def _row(self, place: int) -> list[str]:
        return [cell.strip() for cell in self._all[place]]

    @cached_property
    def _columns(self) -> list[Counter[str]]:
        rows = [row for row in self._all if len(row) >= self.width - 1]
        columns = [Counter(row[place] for row in rows if place < len(row)) for place in self._voters]
        merged: list[Counter[str]] = [Counter() for _ in columns]
        for column, keys in zip(columns, merged, strict=True):
            for cell, times in column.items():
                keys[loose_key(cell.strip()) if len(column) < 300 else cell.strip()] += times
            del keys[""]
        return merged

    @cached_property
    def _numeric(self) -> list[bool]:
        columns = ([row[p].strip() for row in self._body[:40] if p < len(row)] for p in self._voters)
        known = ([cell for cell in column if not is_missing(cell)] for column in columns)
        return [4 * sum(is_number(cell) or is_list(cell) for cell in cells) >= 3 * len(cells) > 0 for cells in known]

    def _times(self, cell: str, column: Counter[str]) -> int:
        return max(column[loose_key(cell)], column[cell])

    def _sample_chance(self, place: int) -> float:
        """From 0 to 1: how like a sample a row is."""
        row = self._row(place)
        if _is_rule(row):
            return 0.0
        named = [cell for cell in row[:_MOST_VOTERS] if not is_missing(cell)]
        # Files that were joined end to end repeat their header.
        copies = self._all.count(self._all[place]) if sum(hints(cell).names_a_role for cell in set(named)) > 1 else 1
        chances = []
        for cell, column, numeric in zip(row, self._columns, self._numeric, strict=False):
            if is_missing(cell):
                continue
            if is_number(cell) or is_list(cell):
                chances.append(1.0)
            elif numeric:
                return 0.0
            elif sum(self._times(cell, other) for other in self._columns) > copies:
                return 1.0
            else:  # a value that is seen once is the less surprising, the more there are
                once = sum(times == 1 for times in column.values())
                chances.append(
                    (once - (copies == 1) + (0.25 if self.width > 1 else 1)) / max(column.total() - copies + 1, 1)
                )
        return min(1.0, 2 * prod(chances))

    def _is_title(self, place: int) -> bool:
        row = self._row(place)
        filled = sum(map(bool, row))
        if _is_rule(row) or len(row) < self.width - 1:
            return True
        if row[0].startswith(("# ", "//")):  # but the last comment can be a header, as NumPy writes it
            return self._sample_chance(place + 1) < 0.5 or not any(hints(cell).names_a_role for cell in row)
        usual = max(sum(map(bool, other)) for other in self._body[:20])
        is_lone = filled == 1 < usual and not (self.width == 2 and not row[0])
        is_known = any(
            self._times(c, column) > 1 or is_number(c) for c, column in zip(row, self._columns, strict=False)
        )
        return is_lone and not is_known

    def openings(self) -> Iterator[tuple[int, bool, float]]:
        """Each row at which the table could start, whether it is a header there, and how well that fits."""
        last = 0 if self._reading.skip_lines is not None else min(_MOST_TITLES, len(self._all) - 1)
        start = next((place for place in range(last) if not self._is_title(place)), last)
        if self._reading.header is not None:
            yield start, self._reading.header, 1.0
            return
        if len(self._all) == start + 1:
            if sum(hints(cell).names_a_role for cell in set(self._all[start])) < 2:
                yield start, False, 1.0
            return
        numbering = self._counts_columns(start)
        chance = 1 - numbering if numbering else self._sample_chance(start)
        if chance:
            yield start, False, chance
        # Titles can be as wide as the table, so each row before the first sample could be the header.
        for place in range(start, min(last, len(self._all) - 2, start + 12) + 1):
            own = chance if place == start else self._sample_chance(place)
            if own == 1 and (not self._names_columns(place) or (place > start and self._is_known(place))):
                if not self._is_title(place) and self._is_known(place):
                    return
            elif place == start or not self._is_title(place):
                below = next((p for p in range(place + 1, len(self._all)) if not _is_rule(self._row(p))), place)
                is_too_wide = _filled_width(self._row(place)) > self.width + (self._row(place)[0] == "#")
                yield place, True, (1 - own) * max(self._sample_chance(below), 0.5) * (1 - is_too_wide / 2)

    def _is_known(self, place: int) -> bool:
        pairs = zip(self._row(place), self._columns, strict=False)
        return any(is_number(cell) or self._times(cell, column) > 1 for cell, column in pairs)

    def _names_columns(self, place: int) -> bool:
        """Among values that never recur, only its words can tell a header."""
        pairs = zip(self._row(place), self._columns, strict=False)
        return any(hints(cell).names_a_role and self._times(cell, column) <= 1 for cell, column in pairs)

    def _counts_columns(self, place: int) -> float:
        """From 0 to 1: how surely a row is the 0, 1, 2... that pandas gives to columns with no names."""
        row = self._row(place)
        lead = int(row[0] != "0")
        if (
            not row[lead:]
            or row[lead:] != [str(number) for number in range(len(row) - lead)]
            or is_number(row[0] * lead)
        ):
            return 0.0
        pairs = zip(row[lead:], self._columns[lead:], strict=False)
        is_strange = [column[cell] == 1 and not all(map(str.isdigit, column.keys() - {cell})) for cell, column in pairs]
        if not row[0] or any(is_strange) or len(row) > 3:
            return 1.0 if len(self._all) > 3 or not row[0] else 0.0
        return 0.01 if len(row) == 1 else 0.0

    def titles(self, start: int) -> list[int]:
        return [self._lines[place] for place in range(start) if not _is_rule(self._row(place))]

    def frame(self, start: int, has_header: bool) -> Frame:
        first, first_row = self._row(start), start + has_header
        if not has_header:
            return Frame(self.width, None, start, self._footers(first_row))
        if first[0].startswith("#") and len(first[0]) > 1:
            first[0] = first[0].lstrip("# ")
        elif first[0] == "#" and len(first) > self.width:
            del first[0]
        full = sum(len(row) == self.width and bool(row[-1].strip()) for row in self._body)
        if len(first) == self.width - 1 and 2 * full > len(self._body):  # R leaves row names out of the header
            first.insert(0, "")
        while first_row < len(self._all) and _is_rule(self._row(first_row)):
            first_row += 1
        width = max(self.width, _filled_width(first))
        return Frame(width, (first + [""] * width)[:width], first_row, self._footers(first_row))

    def _footers(self, first_row: int) -> int:
        """How many of the last rows are totals or notes."""
        tail = range(len(self._all) - 1, max(first_row, len(self._all) - TAIL_ROWS), -1)
        gap = next((place for place in tail if self._lines[place] > self._lines[place - 1] + 1), len(self._all))
        return next((count for count, place in enumerate(tail) if not self._is_footer(place, place >= gap)), len(tail))

    def _is_footer(self, place: int, after_gap: bool) -> bool:
        row = self._row(place)
        filled = [(cell, column) for cell, column in zip(row, self._columns, strict=False) if cell]
        if _is_rule(row) or not filled:
            return bool(filled)
        text = filled[0][0]
        if is_number(text) or sum(self._times(text, column) for column in self._columns) > (len(row) >= self.width - 1):
            return False
        words = hints(re.split(r"[:：=]|\s\d", text)[0])
        is_summary = words.only("total", "measure", "footer", "filler", "tally") and words.says(
            "total", "measure", "footer"
        )
        if len(filled) == 1:
            is_prose = bool(re.search(r"[\s:：=]", text)) and not any(" " in row[0] for row in self._body[:-TAIL_ROWS])
            is_summary |= words.says("total", "measure", "footer") and (is_prose or after_gap)
            if self.width == 1:
                return is_summary and (after_gap or is_prose)
            return is_summary or after_gap or is_prose or text.startswith(("#", "//"))
        is_foreign = not any(is_number(cell) or self._times(cell, column) > 1 for cell, column in filled)
        if after_gap and is_foreign and any(column.total() > 4 * len(column) for _, column in filled):
            return True
        # A complete row whose labels fit is a sample, whatever it begins with.
        fits = len(filled) == len(self._voters) and any(self._times(cell, column) > 1 for cell, column in filled[1:])
        is_figures = all(is_number(cell) for cell, _ in filled[1:])
        if filled[0][1].total() > 2 * len(filled[0][1]):  # it stands where a label does
            fits = False
        return is_summary and not fits and (is_figures or after_gap or len(filled) < len(self._voters))
