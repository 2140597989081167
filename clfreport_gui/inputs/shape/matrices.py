"""Finds confusion matrices among rows of cells, whatever stands around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.arrays import GROUPED, as_numbers, from_texts
from clfreport_gui.inputs.read.cells import is_number, loose_key
from clfreport_gui.inputs.shape import margins
from clfreport_gui.inputs.shape.namings import affix, class_names, class_namings
from clfreport_gui.messages import UserError, tr

Row = Sequence[str]
Numbered = Sequence[tuple[int, Row]]

MOST_CLASSES = 5000
_COUNTS = re.compile(
    r"(?:(t|f)(?:rue|alse)?\W*(p|n)(?:ositives?|egatives?)?|(真|假)([阳正阴负反])[性例]?)(?:\s*\(\w\w\))?", re.I
)


@dataclass(frozen=True)
class Matrix:
    down: Sequence[str]
    across: Sequence[str]
    amounts: Array
    lines: Sequence[int]
    axes: tuple[str, str] = ("", "")  # the words that describe its rows, and its columns
    title: str = ""
    fit: float = 1.0
    problem: UserError | None = None
    areas: tuple[tuple[tuple[str, float], ...], ...] = ((), ())  # of the classes in its rows, and in its columns


def matrices_in(file: str, grid: Numbered) -> Iterator[Matrix]:
    rows = [(line, [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in cells]) for line, cells in grid]
    rows = [(line, row) for line, row in rows if any(map(str.isalnum, "".join(row)))]
    if not any(row[-1] for _, row in rows):
        rows = [(line, row[:-1]) for line, row in rows]
    if counts := _four_counts(rows):
        yield counts
    top = after = 0
    while top < len(rows):
        # Rows of counts don't start a matrix in their midst.
        goes_on = top > after and rows[top][0] == rows[top - 1][0] + 1 and _are_alike(rows[top - 1][1], rows[top][1])
        found = None if goes_on else _labelled(file, rows, top) or _bare(file, rows, top)
        if found:
            above = [" ".join(filter(None, row)) for _, row in rows[max(after, top - 3) : top]]
            yield with_captions(found, above)
            top = after = next((place for place, row in enumerate(rows) if row[0] > found.lines[-1]), len(rows))
        else:
            top += 1


def with_captions(matrix: Matrix, above: Sequence[str]) -> Matrix:
    """Such as "rows: predicted", or a lone "Reference" over the columns."""
    down, across = matrix.axes
    for clause in re.split(r"[,;，；\n]| and |\W(?=col(?:umn)?s?\s*[=:])", "\n".join(above), flags=re.IGNORECASE):
        words = hints(clause)
        said = " ".join(word for word in words.words if hints(word).says("truth", "prediction"))
        if re.search(r"\brows?\b|行[:：是为]", clause, re.IGNORECASE):
            down += f" {said}"
        elif re.search(r"\bcol(?:umn)?s?\b|列[:：是为]", clause, re.IGNORECASE) or (
            above and clause == above[-1] and len(words.words) <= 3 and not words.subject
        ):
            across += f" {said}"
    return replace(matrix, axes=(down, across), title=" ".join(above[-2:])[-80:])


def _is_amount(cell: str) -> bool:
    return cell in ("", "-", ".") or is_number(cell) or re.match(GROUPED[False], cell) is not None


def _has_counts(row: Row) -> bool:
    return sum(map(is_number, row[:8])) > 1


def _are_alike(above: Row, row: Row) -> bool:
    is_aligned = len(above) == len(row) and bool(row[0]) and is_number(above[0]) == is_number(row[0])
    return is_aligned and _has_counts(above) and _has_counts(row)


def _amounts(file: str, rows: Sequence[Row]) -> tuple[Array, UserError | None]:
    cells = [cell for row in rows for cell in row]
    thousands = all(re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", cell) for cell in cells if "," in cell)
    amounts = as_numbers(from_texts(cells), decimal_comma=not thousands).reshape(len(rows), -1)
    dotted = [cell for cell in cells if "." in cell and not cell.endswith("%")]
    if dotted and all(re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", cell) for cell in dotted) and len(dotted) < len(cells):
        text = tr("Is “{cell}” in {file} a count of thousands? Write it without the point.", cell=dotted[0], file=file)
        return amounts.round(), UserError(text)
    return amounts, None


def _four_counts(rows: Numbered) -> Matrix | None:
    """TP, FP, FN and TN, each beside its number or above it."""
    split = [
        [part.strip() for cell in row for part in re.split("[:=：]", cell) if part.strip()] for _, row in rows[:40]
    ]
    pairs = [pair for row in split for pair in pairwise(row)]
    pairs += zip(rows[0][1], rows[1][1], strict=False) if len(rows) == 2 else ()
    found = [(name, float(value)) for text, value in pairs if value.isdecimal() and (name := _COUNTS.fullmatch(text))]
    counts = {(name[0][0] in "tT真", (name[2] or name[4]) in "pP阳正"): value for name, value in found}
    if len(counts) != 4 or len(found) != 4:
        return None
    amounts = np.array([[counts[True, True], counts[False, False]], [counts[False, True], counts[True, False]]])
    names = ["positive", "negative"]
    return Matrix(names, names, amounts, [rows[-1][0]] * 2, ("truth", "prediction"))


def _bare(file: str, rows: Numbered, top: int) -> Matrix | None:
    """A square of counts, perhaps under the names of its classes or beside them."""
    first = rows[top][1]
    side = int(not _is_amount(first[0]))
    size, stop = len(first) - side, top

    def is_counts(row: Row) -> bool:
        return len(row) == len(first) and all(row[side:]) and all(map(_is_amount, row[side:]))

    while stop < min(len(rows), top + size + 2) and is_counts(rows[stop][1]):
        stop += 1
    names, axes = [str(place) for place in range(size)], ["", ""]
    above = list(rows[top - 1][1]) if top else []
    top += stop - top == size + 1 and list(first) == names
    if stop - top != size or size < 2:
        return None
    is_announced = any(hints(" ".join(row)).says("matrix") for _, row in rows[max(top - 3, 0) : top])
    if side:
        names = [row[0] for _, row in rows[top:stop]]
    elif len(above) == size and all(above) and not hints(" ".join(above)).says("matrix"):
        above[0] = above[0].rpartition(":")[2]
        if all(hints(name).names_a_role for name in above) and len({hints(name).side for name in above}) > 1:
            return None  # columns of truth and prediction
        names = class_names(above)
        axes[1] = affix(above[0], names[0])
    amounts, problem = _amounts(file, [row[side:] for _, row in rows[top:stop]])
    if (side and not is_announced) or len(set(names)) < size or "" in names or not amounts.min() >= 0:
        return None
    if size > 2 and amounts[-1, -1] > 10 and margins.is_margin(amounts, size - 1, on_both_axes=True):
        names, amounts = names[:-1], amounts[:-1, :-1]
    # A few rows of small numbers are more likely labels.
    is_plain = (amounts.max() > size or size > 4) and not (amounts % 1).any()
    lines = [line for line, _ in rows[top:stop]]
    return Matrix(names, names, amounts, lines, (axes[0], axes[1]), "", 1 if is_announced or is_plain else 0.3, problem)


def _labelled(file: str, rows: Numbered, top: int) -> Matrix | None:
    """The same classes down one column and across a row."""
    if top + 2 >= len(rows):
        return None
    below = [cell for cell in rows[top + 1][1] if cell]
    index_name = below[0] if len(below) == 1 and not _is_amount(below[0]) else ""  # as pandas prints it
    start = top + 1 + bool(index_name)
    width = len(rows[start][1])
    header = [""] * (width - len(rows[top][1])) + list(rows[top][1])  # printed tables have no corner
    if len(header) > width > 2:  # or one of several words
        header[: len(header) - width + 1] = [" ".join(header[: len(header) - width + 1])]
    if len(header) != width or not any(_has_counts(row) for _, row in rows[start : start + 2]):
        return None
    for side in range(min(width - 2, 3)):
        if is_number(header[side]) or (side and is_number(rows[start][1][side - 1])):  # counts, not names
            break
        body: dict[str, tuple[int, Row]] = {}
        for line, row in rows[start : start + 2 * width + 8]:
            if len(row) != width or row == header or not any(map(is_number, row[side + 1 :])):
                break
            if row[side] in body:  # classes recur down a table of samples, but a gap may start another matrix
                is_apart = line > max(own for own, _ in body.values()) + 1 or margins.is_margin_name(row[side])
                body = body if is_apart else {}
                break
            body |= {row[side]: (line, row)} if row[side] else {}
        if len(body) < 2 * width + 8 and (found := _between(file, header, list(body.values()), side)):
            corner = " ".join(header[: side + 1]).strip()
            down, across = (index_name, corner) if index_name else _split_corner(corner)
            beside = " ".join({cell for _, row in body.values() for cell in row[:side]})
            return replace(found, axes=(f"{found.axes[0]} {down} {beside}", f"{found.axes[1]} {across}"))
    return None


def _split_corner(corner: str) -> tuple[str, str]:
    """A corner names the rows, or the rows and then the columns."""
    if len(parts := re.split(r"[\\/|＼]|(?<=^label)_(?=prediction$)", corner)) == 2:
        return (parts[1], parts[0]) if re.search("[→>]", parts[0]) else (parts[0], parts[1])
    sided = [word for word in hints(corner).words if hints(word).side]
    if sided and hints(sided[0]).side != hints(sided[-1]).side:
        return sided[0], sided[-1]
    return ("", corner) if re.search("[→>]", corner) else (corner, "")


def _between(file: str, header: Row, body: Numbered, side: int) -> Matrix | None:
    columns = [p for p in range(side + 1, len(header)) if header[p] and any(_is_amount(row[p]) for _, row in body)]
    down, across = [row[side] for _, row in body], [header[place] for place in columns]
    inner = ([name for name in names if not margins.is_margin_name(name)] for names in (down, across))
    tries = [(down, across), tuple(inner), *((down[:-cut], across[:-cut]) for cut in (1, 2))]
    if len(down) < 2 or len(across) < 2 or not any(_shared_labels(*pair) for pair in tries):
        return None
    cells, problem = _amounts(file, [[row[place] for place in columns] for _, row in body])
    height, width = margins.count_classes(down, across, cells), margins.count_classes(across, down, cells.T)
    amounts, labels = cells[:height, :width], _shared_labels(down[:height], across[:width])
    strays = [(r, c) for r, c in np.argwhere(np.isnan(amounts)).tolist() if not _is_amount(body[r][1][columns[c]])]
    if {"\\", "..."} & {*across, *down}:
        problem = UserError(tr("The matrix in {file} was printed in pieces, or cut short. Save it as CSV.", file=file))
    elif labels is None or (amounts < 0).any() or 4 * len(strays) > amounts.size:
        return None
    elif not strays and margins.has_stale_totals(down[height - 1], across[width - 1], amounts):
        text = tr(
            "The totals on line {line} of {file} are not the sums of the matrix. Correct them, or remove them.",
            line=body[height - 1][0],
            file=file,
        )
        problem = UserError(text)
    elif strays:
        (line, row), place = body[strays[0][0]], columns[strays[0][1]]
        text = tr(
            "Line {line} of {file} has “{cell}” where the matrix needs a count.", line=line, file=file, cell=row[place]
        )
        problem = UserError(text)
    labels, amounts = labels or (down[:height], across[:width]), np.nan_to_num(amounts)
    under = margins.axis_words(down[height:], cells[height:], amounts)
    beside = margins.axis_words(across[width:], cells.T[width:], amounts)
    words = [
        f"{_said(own[0], names[0])} {a} {b}"
        for own, names, a, b in zip((down, across), labels, under, beside, strict=True)
    ]
    areas = (
        margins.areas_in(across[width:], cells.T[width:], labels[0]),
        margins.areas_in(down[height:], cells[height:], labels[1]),
    )
    words = [f"{said} map" if own and not hints(said).side else said for said, own in zip(words, areas, strict=True)]
    return Matrix(*labels, amounts, [line for line, _ in body], (words[0], words[1]), problem=problem, areas=areas)


def _said(header: str, label: str) -> str:
    """What a header says of its axis. "Test positive" does so as a whole."""
    return affix(header, label) if label in header else header


def _shared_labels(down: Sequence[str], across: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The classes on each axis, if the two axes name the same ones. A column of abstentions has no name."""
    axes = [[name for name in names if not hints(name).only("no prediction")] for names in (down, across)]
    if len(axes[0]) < len(down) and len(axes[1]) < len(across):  # true of some samples, so it is a class
        axes = [list(down), list(across)]

    def restored(*named: list[str]) -> tuple[list[str], list[str]]:
        # Our CSV export puts an apostrophe before what a spreadsheet would run.
        found = [dict(zip(own, names, strict=True)) for own, names in zip(axes, named, strict=True)]
        rows, columns = (
            [re.sub(r"^'(?=[-=+@])", "", own.get(name, "")) for name in names]
            for own, names in zip(found, (down, across), strict=True)
        )
        return rows, columns

    namings = [[(names, set(map(loose_key, names))) for names in class_namings(own)] for own in axes]
    for rows, row_keys in namings[0]:
        for columns, column_keys in namings[1]:
            shared, sizes = len(row_keys & column_keys), (len(row_keys), len(column_keys))
            unique = len(set(rows)) == len(rows) and len(set(columns)) == len(columns)
            if unique and shared >= max(2, 0.8 * min(sizes)) and 2 * shared > max(sizes):
                return restored(rows, columns)
    signs = [[_sign(name) for name in own] for own in axes]
    return restored(*signs) if all(sorted(own) == ["negative", "positive"] for own in signs) else None


def _sign(name: str) -> str:
    """Textbooks set "Disease present" against "Test positive"."""
    words = hints(re.sub(r"(?<=\w)([+-])$", r" \1", name.replace("−", "-")))
    words = hints(" ".join(word.removeprefix("test") for word in words.words))
    return "negative" if words.says("negative") else "positive" if words.says("positive", "true axis") else ""
