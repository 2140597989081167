"""Where the data is among titles, a header and footers. Shared by text files and sheets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import digits

from clfreport_gui.inputs.cells import is_list, is_missing, is_number, loose_key, numeral
from clfreport_gui.inputs.headers import hints
from clfreport_gui.messages import Notice, file_settings, listing, trn
from clfreport_gui.request import ReadOptions

Row = Sequence[str]
Numbered = Sequence[tuple[int, Row]]  # rows that are not blank, with their lines

HEAD_ROWS = 300
TAIL_ROWS = 12
_MOST_TITLES = 40
_MOST_VOTERS = 200
_RULE = re.compile(r"[-=+:| _]{3,}|```\w*")
_SERIAL = re.compile(r"[A-Za-z_-]+\d+")
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", ""}
_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|avg|overall|accuracy|acc|precision|recall|f1|macro|micro"
    r"|weighted|correct|incorrect|wrong|errors?|count|notes?|source|[tf][pn]|(?:true|false) (?:pos|neg)\w*"
    r"|sensitivity|specificity|auc|kappa|mcc"
    r"|generated|exported|created|printed|end of|page|gesamt|summe)(?:$|[\s:=(])"
    r"|[合总小]计|平均|(?:准确|正确|精确|召回|错误)率|(?:总|正确|错误|样本)数"
    r"|备注|注[:：]|说明|数据来源|共\s*\d|#|//|[(\[]?\d+ (?:rows?|records?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    width: int
    header: list[str] | None
    first_row: int  # of the data, among the numbered rows
    first_line: int  # the line after the titles and the header
    skip_lines: int
    titles: list[int]
    in_doubt: bool  # the first row could as well be a header as a sample


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def role_cells(row: Row) -> int:
    return sum(hints(cell).names_a_role for cell in row[:_MOST_VOTERS])


def find_layout(numbered: Numbered, options: ReadOptions) -> Layout:
    rows = [[cell.strip() for cell in row] for _, row in numbered]
    start = 0 if options.skip_lines is not None else _count_titles(rows)
    first, body = rows[start], rows[start + 1 :]
    if first[0].startswith("#") and role_cells(first):  # as numpy writes a header
        first = first[1:] if first[0] == "#" and body and len(first) > len(body[0]) else first
        first = [first[0].lstrip("# "), *first[1:]]
    if role_cells(list(set(first))) > 1:  # a header that recurs is still a header
        body = [row for row in body if row != first] or body
    width = usual_width(body) if body else len(first)
    full_rows = sum(len(row) == width and bool(row[-1]) for row in body)
    if len(first) == width - 1 and 2 * full_rows > len(body):  # R leaves row names out of the header
        first = ["", *first]
    votes = _header_votes(first, body)
    has_header = votes > 0 if options.header is None else options.header
    if has_header or any(first[width:]):
        width = max(width, _filled_width(first))
    first_row = start + has_header
    while has_header and first_row < len(rows) and _is_rule(rows[first_row]):
        first_row += 1
    skip_lines = options.skip_lines or (numbered[start][0] - 1 if start else 0)
    return Layout(
        width=width,
        header=(first + [""] * width)[:width] if has_header else None,
        first_row=first_row,
        first_line=numbered[first_row - 1][0] + 1 if has_header else skip_lines + 1,
        skip_lines=skip_lines,
        titles=[line for (line, _), row in zip(numbered[:start], rows, strict=False) if not _is_furniture(row)],
        in_doubt=options.header is None and 0 <= votes <= 1 and not role_cells(first),
    )


def _filled_width(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def _is_rule(row: Row) -> bool:
    """A line of dashes, or the rows of column types that Orange puts under a header."""
    types = len(row) > 1 and bool({"continuous", "discrete"} & set(row) or ("meta" in row and {*row} <= _ORANGE_ROLES))
    return (types and len(set(row)) < len(row)) or _RULE.fullmatch("".join(row)) is not None


def _is_furniture(row: Row) -> bool:
    return _is_rule(row) or row[0].lower().startswith("sep=")


def _count_titles(rows: Sequence[Row]) -> int:
    width = usual_width(rows[len(rows) // 2 :])
    filled = max(sum(map(bool, row)) for row in rows[len(rows) // 2 :])
    seen = Counter((place, cell) for row in rows for place, cell in enumerate(row[:_MOST_VOTERS]) if cell)
    serials = Counter(row[0].rstrip(digits) for row in rows if _SERIAL.fullmatch(row[0]))

    def is_sample(row: Row) -> bool:
        known = any(seen[place, cell] > 1 for place, cell in enumerate(row[:_MOST_VOTERS]) if cell)
        known |= bool(_SERIAL.fullmatch(row[0])) and serials[row[0].rstrip(digits)] > 1
        return (known or all(is_number(cell) for cell in row if cell)) and not _is_rule(row)

    def is_indexed(row: Row) -> bool:
        return len(row) == width == 2 and not row[0]

    def is_title(row: Row) -> bool:
        if _is_furniture(row) or (row[0].startswith(("# ", "//")) and not is_sample(row)):
            return True
        lone = filled > 1 and sum(map(bool, row)) == 1 and not is_sample(row) and not is_indexed(row)
        return lone or len(row) < width - 1 or (_filled_width(row) > width and role_cells(row) < 2)

    candidates = rows[: min(_MOST_TITLES, len(rows) - 1)]
    start = next((place for place, row in enumerate(candidates) if not is_title(row)), len(candidates))
    # Titles can be as wide as the table. They end where a row names the roles.
    best, most = start, 0
    for place, row in enumerate(candidates):
        fits = len(row) >= width - 1 and _filled_width(row) <= width + (row[0] == "#" or place == 0)
        repeated = sum(other == row for other in rows)
        own = [cell for column, cell in enumerate(row[:_MOST_VOTERS]) if seen[column, cell] == repeated]
        named = role_cells(own) if fits and (width == 1 or sum(map(bool, row)) > 1) and not _is_rule(row) else 0
        if place >= start and is_sample(row) and not (named > 1 and repeated * 3 <= len(rows)):
            break
        if named and named >= most and row != rows[best] and (place >= start or named >= min(width, 2)):
            best = place
        most = max(most, named) if best == place else most
    return best


def _header_votes(first: Row, body: Sequence[Row]) -> int:
    """Above zero if `first` reads as a header."""
    if not body:
        return role_cells(first)
    columns = [
        [row[place] for row in body if place < len(row) and not is_missing(row[place])]
        for place in range(min(len(first), _MOST_VOTERS))
    ]
    indexed = len(first) > 1 and not first[0] and all(first[1:]) and len(set(columns[0])) == len(body) > 2
    if indexed or _counts_columns(first, columns):
        return 2
    keys = [set(map(loose_key, set(column))) for column in columns]
    everywhere = set().union(*keys)
    votes = 0
    for cell, column, own in zip(first, columns, keys, strict=False):
        if is_missing(cell) or not column:
            continue
        numeric = sum(map(is_number, column)) >= 0.75 * len(column)
        if is_list(cell) or (is_number(cell) and numeric and "." in (numeral(cell.replace(",", ".")) or ".")):
            votes -= 3
        elif loose_key(cell) in own:
            votes -= 2
        elif is_number(cell):
            continue
        elif hints(cell).names_a_role and loose_key(cell) not in everywhere:
            votes += 6 if numeric or len(own) < len(column) or len(body) < 5 else 2
        elif numeric or is_list(column[0]):
            votes += 2 if len(first) > 1 else 1
        elif loose_key(cell) in everywhere or first.count(cell) > 1:
            votes -= 1
        elif len(own) * (2 if len(first) > 1 else 5) <= len(column):
            votes += 1
    return votes


def _counts_columns(first: Row, columns: Sequence[Row]) -> bool:
    """Whether `first` ends in the 0, 1, 2... that pandas gives to columns with no names."""
    lead = int(first[0] != "0")
    if not first[lead:] or list(first[lead:]) != [str(number) for number in range(len(first) - lead)]:
        return False
    if lead and not is_number(first[0]):
        return not first[0] or len(first) > 3 or hints(first[0]).names_a_role
    cells = {cell for column in columns[lead:] for cell in column}
    if cells <= {"0", "1"}:
        return len(first) > 2 + lead
    return not lead and not any(cell.lstrip("-").isdigit() for cell in cells)


def sideways(rows: Sequence[Row]) -> list[list[str]] | None:
    """The columns of a table that lists its samples across one or two rows; None for any other."""
    if not 1 <= len(rows) <= 2:
        return None
    rows = [[cell.strip() for cell in row[: _filled_width(row)]] for row in rows]
    named = all(row and (hints(row[0]).truth or hints(row[0]).prediction) for row in rows)
    if len(rows) == 1:
        across = len(rows[0]) > 1 and role_cells(list(set(rows[0][1:]))) < len(set(rows[0][1:])) / 2
    else:
        across = (named and len(rows[0]) > 2) or len(rows[0]) > max(2, len(set(rows[0])))
    if not across or len(rows[0]) != len(rows[-1]):
        return None
    return [list(column) for column in zip(*rows, strict=True)]


def footer_length(tail: Numbered, layout: Layout, head: Numbered) -> int:
    """How many of the last rows are totals or notes."""
    others = dict(head[layout.first_row :]) | dict(tail)
    rows = [[cell.strip() for cell in row[:_MOST_VOTERS]] for row in others.values()]
    anywhere = Counter(cell for row in [*rows, layout.header or []] for cell in row)
    in_column = Counter((place, cell) for row in rows for place, cell in enumerate(row))
    upper = rows[: max(len(rows) - TAIL_ROWS, len(rows) // 2)]
    columns = [[row[place] for row in upper if place < len(row)] for place in range(min(layout.width, _MOST_VOTERS))]
    of_labels = {place for place, column in enumerate(columns) if 2 * len(set(column)) <= len(column)}
    of_words = {place for place in of_labels if all(cell and not is_number(cell) for cell in columns[place])}
    hashed = 2 * sum(row[0].startswith("#") for row in upper) > len(upper)  # ids such as #104, or hashtags

    def is_note(row: Row, after_gap: bool) -> bool:
        cells = [(place, cell.strip()) for place, cell in enumerate(row) if cell.strip()]
        place, text = cells[0]
        if _is_rule(row):
            return True
        if is_number(text) or anywhere[text] > 1 or (text[0] == "#" and hashed):
            return False
        summary = _SUMMARY.match(text)
        prose = bool(re.search(r"[\s:：=]", text))
        unlike_column = prose and sum(" " in other[place] for other in rows if place < len(other)) * 2 < len(rows)
        if len(cells) == 1:
            if layout.width == 1:
                return bool(summary) and (after_gap or unlike_column)
            return bool(summary) or after_gap or unlike_column
        complete = len(cells) == layout.width and all(in_column[cell] > 1 for cell in cells[1:])
        numbers = all(is_number(cell) for _, cell in cells[1:])
        if numbers and place in of_labels and {place for place, _ in cells[1:]} <= of_words:
            return True  # a word of its own, and figures where the samples have labels
        bare_word = bool(summary and summary.end() >= len(text))
        return bool(summary) and ((bare_word and numbers) or (not complete and (numbers or after_gap or prose)))

    count, gap_at = 0, max((n for n in range(1, len(tail)) if tail[n][0] > tail[n - 1][0] + 1), default=0)
    for place in range(len(tail) - 1, 0, -1):
        if not is_note(tail[place][1], after_gap=0 < gap_at <= place):
            break
        count += 1
    return count


def left_out(name: str, titles: Sequence[int], notes: Sequence[int]) -> list[Notice]:
    lines = [*titles, *notes]
    if not lines:
        return []
    text = trn(
        "Line {lines} of {file} is a title or note, not a sample, and is left out.",
        "{count} lines of {file} are titles or notes, not samples, and are left out (lines {lines}).",
        len(lines),
        file=name,
        lines=listing(lines),
    )
    return [Notice("skipped-lines", text, (file_settings(),))]
