"""Sample weights, and counts of rows that were grouped before they were saved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.profile import Column, Kind, profile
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
    counts = [column for column in free if column.hints.count and column in home and column.kind != Kind.EMPTY]
    unnamed = None if counts or others else _unnamed_count(roles, free)
    if unnamed and not unnamed.hints.maybe_count and (unnamed.header or unnamed is not home[-1]):
        text = tr(
            "Does column “{column}” of {file} say how many samples each row stands for? "
            "No pair of labels is there twice, so the rows look grouped.",
            column=unnamed.name,
            file=unnamed.table.name,
        )
        raise UserError(text, _as_counts(unnamed), _one_each())
    counts = counts or list(filter(None, [unnamed]))
    if counts and not others:
        return _with_counts(roles, home, counts[0], [column for column in free if column is not counts[0]])
    if weight := next((column for column in free if column.hints.weight and column.is_numeric), None):
        text = tr("Column “{column}” is not used as sample weights, as it may be a feature.", column=weight.name)
        remedy = Remedy(tr("Use as weights"), {"weight": weight.name})
        return replace(roles, notices=(*roles.notices, Notice("unused-weight", text, (remedy,))))
    return roles


def _unnamed_count(roles: Roles, free: Sequence[Column]) -> Column | None:
    """A column of whole numbers, beside pairs of labels that never repeat."""
    spare, home = [column for column in free if not column.is_index], profile(roles.truth.table)
    if len(spare) > 3 or len(home[0].keys) < 3 or any(column.hints.id for column in spare):
        return None
    whole = [column for column in reversed(spare) if column.kind == Kind.WHOLE and column.numbers.min() >= 0]
    has_pairs = all(model.labels for model in roles.models)  # scores make any rows differ
    with_roles = [column for column in home if column not in spare]
    for column in sorted(whole, key=lambda column: not column.hints.maybe_count):
        if column.hints.maybe_count:
            if column.numbers.max() > 1 and _is_grouped(home, column, spare):
                return column
        elif has_pairs and _looks_counted(column, roles.truth.first) and _is_grouped(with_roles, column, ()):
            return column
    return None


def _looks_counted(column: Column, truth: Column) -> bool:
    """With many classes for its rows, no table repeats a pair. Row numbers and serial ids go up by one."""
    rows = len(column.keys)
    serial = (np.diff(np.sort(column.numbers)) == 1).all()
    return bool(column.numbers.max() > rows and not serial and rows > 1.4 * len(truth.vocabulary))


def _as_counts(count: Column) -> Remedy:
    return Remedy(tr("Use as counts"), {"count": count.name})


def _one_each() -> Remedy:
    return Remedy(tr("Count each row once"), {"weight": "", "count": None})


def _offering_counts(roles: Roles, count: Column) -> Roles:
    text = tr("Column “{column}” is not used as counts: each row is taken as one sample.", column=count.name)
    return replace(roles, notices=(*roles.notices, Notice("unused-count", text, (_as_counts(count),))))


def _is_grouped(home: Sequence[Column], count: Column, spare: Sequence[Column]) -> bool:
    """Whether no row repeats. A measurement among the `spare` columns would make any rows differ."""
    measured = [column for column in spare if column.is_unique or column.kind == Kind.FRACTION]
    keys = [c.table.samples[c.place] for c in home if c is not count and not c.is_index and c not in measured]
    rows = list(zip(*keys, strict=True))
    return len(set(rows)) == len(rows)


def _with_counts(roles: Roles, home: Sequence[Column], count: Column, rest: Sequence[Column]) -> Roles:
    rest = [column for column in rest if not column.is_index]
    per_sample = any(
        column.hints.id or (column.is_unique and len(column.keys) > 20) or column.hints.score for column in rest
    )
    if per_sample or len(rest) > 6:
        return _offering_counts(roles, count)
    fractions = count.kind == Kind.FRACTION and not any("," in cell for cell in count.table.samples[count.place])
    if fractions or not _is_grouped(home, count, rest):
        raise UserError(
            tr(
                "Does column “{column}” of {file} say how many samples each row stands for? "
                "Its name says so, but the rows don't look grouped.",
                column=count.name,
                file=count.table.name,
            ),
            _as_counts(count),
            _one_each(),
        )
    notices = roles.notices
    if rest or not count.hints.count:
        text = tr("Column “{column}” is taken as the number of samples in each row.", column=count.name)
        notices += (Notice("counts", text, (_one_each(),)),)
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
