"""A confusion matrix as a table of (true, predicted, count) rows, either way round."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts
from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.table import Origin, Table
from clfreport_gui.inputs.shape.matrices import Matrix
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr

_MOST_SHOWN = 40


class OnlyShares(UserError):
    """True classes run down its `amounts`."""

    def __init__(self, file: str, names: tuple[Sequence[str], Sequence[str]], amounts: Array) -> None:
        text = tr(
            "{file} is a matrix of shares, which does not tell the sizes of the classes. Open the matrix of counts.",
            file=file,
        )
        super().__init__(text, Remedy(tr("Draw it…"), opens="figure"))
        self.names, self.amounts = names, amounts


def matrix_tables(origin: Origin, matrices: Sequence[Matrix]) -> Iterator[Table]:
    """Several are sheets, named by their lines. The same counts as shares are no other matrix."""
    counted = [matrix for matrix in matrices if not _is_shares(matrix)] or matrices
    kept = [matrix for matrix in counted if not any(_repeats(matrix, other) for other in counted)]
    # A log prints the same title at each epoch.
    is_series = origin.format == "log" and len(kept) > 1 and len({re.sub(r"[\d.]", "", own.title) for own in kept}) == 1
    for matrix in kept:
        own = origin.with_reading(shape="matrix", header=None, skip_lines=None)
        if len(kept) > 1:
            own = own.with_reading(sheet=f"{origin.reading.sheet or ''} line {matrix.lines[0]}".strip())
        own.title, own.is_last = matrix.title, is_series and matrix is kept[-1]
        yield from _either_way(own, matrix)


def _is_shares(matrix: Matrix) -> bool:
    amounts = matrix.amounts
    adds_up = any(np.allclose(sums[sums > 0], 100, rtol=0.03) for sums in (amounts.sum(axis) for axis in (0, 1, None)))
    return bool((amounts % 1).any() and (amounts.max() <= 1 or adds_up))


def _repeats(matrix: Matrix, other: Matrix) -> bool:
    """Whether it is the other in whole per cent."""
    if matrix.amounts.shape != other.amounts.shape or np.array_equal(matrix.amounts, other.amounts):
        return False
    sums = [np.maximum(other.amounts.sum(axis=axis, keepdims=True), 1) for axis in (0, 1, None)]
    return any(np.allclose(100 * other.amounts / total, matrix.amounts, atol=0.51) for total in sums)


def _either_way(origin: Origin, matrix: Matrix) -> Iterator[Table]:
    amounts, problem = matrix.amounts, matrix.problem
    whole = not (amounts % 1).any()
    rows, columns = np.nonzero(amounts)
    if not len(rows):
        return
    seen = {matrix.down[row] for row in set(rows.tolist())} | {matrix.across[place] for place in set(columns.tolist())}
    if empty := [name for name in dict.fromkeys([*matrix.down, *matrix.across]) if name and name not in seen]:
        origin.notices.append(lambda: [_empty_classes(empty)])
    sides = [from_texts(matrix.down).take(from_numpy(rows)), from_texts(matrix.across).take(from_numpy(columns))]
    # Abstentions can only be predictions.
    axes = [
        f"{words} prediction" if "" in names else words
        for words, names in zip(matrix.axes, (matrix.down, matrix.across), strict=True)
    ]
    fit = matrix.fit * (1 if whole else 0.8)
    corner = zip(matrix.down, amounts[:_MOST_SHOWN, :_MOST_SHOWN].tolist(), strict=False)
    origin.grid = [["", *matrix.across[:_MOST_SHOWN]], *([name, *map(cell_text, row)] for name, row in corner)]
    for truth, other in ((0, 1), (1, 0)):
        if _is_shares(matrix):
            names = matrix.down, matrix.across
            problem = OnlyShares(origin.name, (names[truth], names[other]), amounts.T if truth else amounts)
        yield MemoryTable(
            replace(
                origin,
                fit=fit,
                problem=problem,
                axes=(axes[truth], axes[other]),
                truth_across=bool(truth),
                areas=matrix.areas[other],
            ),
            ["true", "predicted", "count" if whole else "sample_weight"],
            [sides[truth], sides[other], from_numpy(amounts[rows, columns])],
            np.array(matrix.lines)[rows],
        )


def _empty_classes(names: Sequence[str]) -> Notice:
    text = tr("No sample is {classes}, or was predicted so. Such a class is left out.", classes=quoted(names))
    return Notice("empty-class", text)
