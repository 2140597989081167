"""Checks sample weights, and counts of rows that were grouped before they were saved."""

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.messages import UserError, choose_columns, tr


def check_weights(field: Field, weights: Array, source_rows: Array | None, counted: bool) -> None:
    """`source_rows` are the places of `weights` in the field's table; None if they are all its rows."""
    valid = (weights >= 0) & (weights < 1e100)
    if counted:
        valid &= weights == weights.round()
    if not valid.all():
        row = int(np.argmin(valid))
        row = row if source_rows is None else max(int(source_rows[row]), 0)
        place = {
            "line": field.table.lines(np.array([row]))[0],
            "file": field.table.name,
            "column": field.title,
            "cell": field.table.cell(row, field.first.place),
        }
        raise UserError(
            tr(
                "Line {line} of {file} has “{cell}” in column “{column}”. Counts must be whole numbers, 0 or more.",
                **place,
            )
            if counted
            else tr(
                "Line {line} of {file} has “{cell}” in column “{column}”. Weights must be numbers, 0 or more.",
                **place,
            ),
            choose_columns(),
        )
    if not weights.any():
        raise UserError(
            tr(
                "Column “{column}” of {file} is 0 in every row, so there is nothing to count.",
                column=field.title,
                file=field.table.name,
            ),
            choose_columns(),
        )
