"""Reads the column that splits the rows into groups."""

import numpy as np

from clfreport_gui.core.groups import Grouping
from clfreport_gui.core.predictions import Predictions, code_type
from clfreport_gui.inputs.build.assembly import Dataset
from clfreport_gui.inputs.build.labels import find_label, ordered
from clfreport_gui.inputs.guess.fields import require
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.cells import tidy
from clfreport_gui.messages import Remedy, UserError, quoted, tr

BLANK = "(blank)"


def read_grouping(dataset: Dataset, wanted: str) -> Grouping:
    loaded = dataset.loaded
    column = require(wanted, loaded.tables).first
    cells = None if column.place in column.table.vectors else column.table.labels(column.place)
    if cells is None or len(cells.values) > limits.MAX_GROUPS:
        raise UserError(
            tr(
                "Column “{column}” has more than {limit} different values, too many for groups. Choose another.",
                column=column.name,
                limit=f"{limits.MAX_GROUPS:,}",
            )
        )
    values = [tidy(value) or BLANK for value in cells.values]
    code_of = {name: code for code, name in enumerate(ordered({*values, BLANK}))}
    lookup = np.array([code_of[value] for value in values], code_type(len(code_of)))
    codes, rows = loaded.aligned(column.table, cells.recode(lookup), code_of[BLANK]), dataset.predictions.rows
    return Grouping(column.name, list(code_of), codes if rows is None else codes[rows])


def rows_of_group(dataset: Dataset, grouping: Grouping, name: str) -> Predictions:
    found = find_label(name, grouping.names)
    keep = grouping.codes == (-1 if found is None else grouping.names.index(found))
    weights = dataset.predictions.weights
    if not (keep if weights is None else weights[keep]).any():
        raise UserError(
            tr(
                "Column “{column}” has no samples in the group “{name}”. Choose one of {names}.",
                column=grouping.column,
                name=name,
                names=quoted((name for name in grouping.names if name != BLANK), 12),
            ),
            Remedy(tr("Show all groups"), {"group": None}),
        )
    return dataset.predictions.subset(keep)
