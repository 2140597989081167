"""Sample weights, and counts of rows that were grouped before they were saved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.profile import Column, Kind
from clfreport_gui.inputs.roles import Field, Roles, require
from clfreport_gui.messages import Notice, Remedy, UserError, choose_columns, tr
from clfreport_gui.request import RoleChoices


def find_weight(
    roles: Roles, home: Sequence[Column], others: Sequence[Sequence[Column]], choices: RoleChoices
) -> Roles:
    if chosen := choices.count or choices.weight:
        field = require(chosen, [home, *others])
        counted = bool(choices.count) or (field.first.hints.count and field.first.kind == Kind.WHOLE)
        return replace(roles, weight=field, counted=counted)
    if "" in (choices.weight, choices.count):
        return roles
    used = {column for model in roles.models for column in model.field.columns} | set(roles.truth.columns)
    free = [column for profile in (home, *others) for column in profile if column not in used]
    if weight := next((column for column in free if column.hints.sample_weight), None):
        return replace(roles, weight=Field.of(weight))
    counts = [column for column in free if column.hints.count and column in home and column.is_numeric]
    if not counts and home[0].table.header is None and len(home) == 3 and len(home[0].keys) < 100_000:
        counts = [column for column in free if column is home[2] and column.kind == Kind.WHOLE]
        if counts and (others or not _is_grouped(home, counts[0]) or counts[0].numbers.max() <= len(home[0].keys)):
            return roles
    if counts and not others:
        return _with_counts(roles, home, counts[0], [column for column in free if column is not counts[0]])
    if weight := next((column for column in free if column.hints.weight and column.is_numeric), None):
        text = tr("Column “{column}” is not used as sample weights, as it may be a feature.", column=weight.name)
        remedy = Remedy(tr("Use as weights"), {"weight": weight.name})
        return replace(roles, notices=(*roles.notices, Notice("unused-weight", text, (remedy,))))
    return roles


def _is_row_number(column: Column) -> bool:
    return column.place == 0 and column.table.header is not None and not column.header


def _is_grouped(home: Sequence[Column], count: Column) -> bool:
    keys = [column.table.samples[column.place] for column in home if column is not count and not _is_row_number(column)]
    rows = list(zip(*keys, strict=True))
    return len(set(rows)) == len(rows)


def _with_counts(roles: Roles, home: Sequence[Column], count: Column, rest: Sequence[Column]) -> Roles:
    as_counts = Remedy(tr("Use as counts"), {"count": count.name})
    one_each = Remedy(tr("Count each row once"), {"weight": "", "count": None})
    rest = [column for column in rest if not _is_row_number(column)]
    per_sample = any(
        column.hints.id or (column.is_unique and len(column.keys) > 20) or column.hints.score for column in rest
    )
    if per_sample or len(rest) > 6:
        text = tr("Column “{column}” is not used as counts, as each row looks like one sample.", column=count.name)
        return replace(roles, notices=(*roles.notices, Notice("unused-count", text, (as_counts,))))
    if count.kind != Kind.WHOLE or not _is_grouped(home, count):
        raise UserError(
            tr(
                "Does column “{column}” of {file} say how many samples each row stands for? "
                "Its name says so, but the rows don't look grouped.",
                column=count.name,
                file=count.table.name,
            ),
            as_counts,
            one_each,
        )
    notices = roles.notices
    if not count.header:
        text = tr("Column “{column}” is taken as the number of samples in each row.", column=count.name)
        notices += (Notice("counts", text, (one_each,)),)
    return replace(roles, weight=Field.of(count), counted=True, notices=notices)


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
