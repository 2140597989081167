"""What the user is told when roles were guessed, or could not be."""

from collections.abc import Sequence

from clfreport_gui.inputs.headers import word_set
from clfreport_gui.inputs.prediction_columns import label_candidates
from clfreport_gui.inputs.profile import Column, Kind, Profile, is_named_after, overlap, profile
from clfreport_gui.inputs.roles import Field, Roles
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import (
    ColumnsUnclear,
    HalfOfTheData,
    Notice,
    Remedy,
    UserError,
    choose_columns,
    quoted,
    tr,
)
from clfreport_gui.request import RoleChoices

_PARTS = word_set("split set subset partition dataset phase model modelo classifier algorithm 数据集 模型 算法")
_RESULTS = frozenset({"result", "results", "response", "classification", "结果"})


def role_notices(roles: Roles, choices: RoleChoices, sure_of_file: bool) -> list[Notice]:
    used = {column for field in roles.fields for column in field.columns}
    spare = [column for column in profile(roles.truth.table) if column not in used]
    doubts = [] if choices.swap else _doubts(roles, spare, choices, sure_of_file)
    return doubts + _pooled(spare) + ([] if choices.true else _other_tasks(roles, spare))


def _doubts(roles: Roles, spare: Profile, choices: RoleChoices, sure_of_file: bool) -> list[Notice]:
    truth, first = roles.truth, roles.models[0]
    swap = Remedy(tr("Swap"), {"swap": True})
    if not sure_of_file:
        text = tr(
            "The names don't say which file is which. {truth} is taken as the truth, and {other} as predictions.",
            truth=truth.table.name,
            other=first.field.table.name,
        )
        return [Notice("guessed-roles", text, (swap,))]
    if not truth.is_plain:
        return []
    own, other = truth.first.hints, first.field.first.hints
    truth_named = bool(choices.true) or own.truth > 1 or truth.first.header == first.field.first.header != ""
    prediction_named = bool(choices.pred or choices.score or not first.labels)
    truth_named |= is_named_after(first.field.first, truth.first)
    # A "result" could be anyone's, so beside a mere "category" it settles nothing.
    prediction_named |= other.prediction > (own.truth == 2 and bool(other.words & _RESULTS) and not choices.true)
    prediction_named |= first.field.table is not truth.table
    prediction_named |= truth_named and (other.model or own.truth >= 4 > other.truth > 1)
    if prediction_named:
        rivals = [column for column in label_candidates(spare) if overlap(column, truth.first) > 0.6]
        if truth_named:
            return [] if choices.true or own.surely_truth else _other_truth(truth, rivals)
        if not first.labels:  # with no labels to share, any column of two classes could be it
            rivals += [c for c in label_candidates(spare) if len(c.vocabulary) == 2 and c.table is first.field.table]
        if not rivals:
            return []
        text = tr("No header says which column is the truth. “{truth}” is taken as it.", truth=truth.title)
        return [Notice("guessed-roles", text, (choose_columns(),))]
    text = tr(
        "The headers don't say which is which. “{truth}” is taken as the truth, and “{other}” as the prediction.",
        truth=truth.title,
        other=first.field.title,
    )
    return [Notice("guessed-roles", text, (swap, choose_columns()))]


def _other_truth(truth: Field, rivals: Profile) -> list[Notice]:
    return [
        Notice(
            "guessed-roles",
            tr("“{truth}” is taken as the truth, but “{other}” could be it too.", truth=truth.title, other=rival.name),
            (Remedy(tr("Use “{label}”", label=rival.name), {"true": rival.name}),),
        )
        for rival in rivals
        if rival.hints.truth > 2 and rival.keys != truth.first.keys
    ][:1]


def _pooled(spare: Profile) -> list[Notice]:
    """Training rows among test rows, or several models' rows, make a report that means little."""

    def parts(column: Column) -> list[str]:
        return list(dict.fromkeys(column.table.samples[column.place]))

    return [
        Notice(
            "pooled-rows",
            tr("Rows of every “{column}” ({values}) are counted together.", column=c.name, values=quoted(parts(c))),
            (Remedy(tr("Group by it"), {"group_by": c.name}),),
        )
        for c in spare
        if c.hints.words & _PARTS and len(c.hints.words) <= 2 and c.kind == Kind.TEXT and 1 < len(c.vocabulary) <= 20
        if not c.is_unique
    ][:1]


def _other_tasks(roles: Roles, spare: Profile) -> list[Notice]:
    outputs = {column.hints.rest: column for column in spare if column.hints.prediction > 1}
    for column in spare:
        if column.hints.truth > 1 and column.hints.rest and (output := outputs.get(column.hints.rest)):
            if len(column.vocabulary) == len(roles.truth.first.vocabulary) and _renames(column, roles.truth.first):
                continue
            text = tr(
                "The report is for “{truth}”. The file also has “{other}”, with its own predictions.",
                truth=roles.truth.title,
                other=column.name,
            )
            switch = Remedy(tr("Use “{label}”", label=column.name), {"true": column.name, "pred": (output.name,)})
            return [Notice("other-task", text, (switch,))]
    return []


def _renames(first: Column, second: Column) -> bool:
    """Whether two columns hold the same classes under other names."""
    return len(set(zip(first.keys, second.keys, strict=True))) == len(set(first.keys))


def refuse_reports(tables: Sequence[Table]) -> None:
    for table in tables:
        start = " ".join(table.names[:8] if table.header else (sample[0] for sample in table.samples[:8])).lower()
        if all(word in start for word in ("precision", "recall", "support")):
            text = tr("{file} is already a report. Open the predictions that it was made from.", file=table.name)
            raise UserError(text)


def no_reading(columns: Profile) -> UserError:
    table = columns[0].table
    labels = [column for column in label_candidates(columns) if not column.is_unique or len(column.keys) < 4]
    only_outputs = all(column.hints.is_output for column in labels) and any(c.hints.is_output for c in columns)
    if len(labels) <= 1 or only_outputs:
        return HalfOfTheData(
            tr(
                "{file} seems to hold only the truth or only the predictions (columns {columns}), "
                "and a report needs both. Open the other file with it.",
                file=table.name,
                columns=quoted(table.names, 8),
            ),
            Remedy(tr("Add the other file…"), opens="file"),
            choose_columns(),
        )
    return ColumnsUnclear(
        tr(
            "It is not clear which columns of {file} hold the truth and the predictions. Choose among {columns}.",
            file=table.name,
            columns=quoted(table.names, 30),
        ),
        choose_columns(),
    )
