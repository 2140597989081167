"""Roles as the columns dialog shows and edits them: one for each column."""

from dataclasses import replace

from clfreport_gui.inputs.alignment import id_columns
from clfreport_gui.inputs.profile import profile
from clfreport_gui.inputs.roles import Field, look_up, reference
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import mark
from clfreport_gui.pipeline.sources import Preview
from clfreport_gui.request import RoleChoices

ROLE_TITLES = {
    "true": mark("Truth"),
    "pred": mark("Prediction"),
    "score": mark("Score"),
    "weight": mark("Weight"),
    "count": mark("Count"),
    "id": mark("Id"),
    "nothing": mark("No role"),
}


def _fields(preview: Preview, choices: RoleChoices) -> dict[str, list[Field]]:
    """The fields in each role: as guessed or, where no reading stands, as far as they are chosen."""
    roles = preview.roles
    if roles is None or roles.truth.table not in preview.tables:
        chosen = {key: getattr(choices, key) for key in ROLE_TITLES if key != "nothing"}
        names = {key: value if isinstance(value, tuple) else (value,) for key, value in chosen.items()}
        return {
            key: [f for name in filter(None, own) for table in preview.tables if (f := look_up(name, profile(table)))]
            for key, own in names.items()
        }
    base = roles.truth.table
    pairs = [
        pair for table in preview.tables if table is not base for pair in id_columns(base, table, roles, choices.id)
    ]
    weights = [roles.weight] if roles.weight else []
    return {
        "true": [roles.truth],
        "pred": [model.labels for model in roles.models if model.labels],
        "score": [model.scores for model in roles.models if model.scores],
        "weight": [] if roles.counted else weights,
        "count": weights if roles.counted else [],
        "id": [Field.of(column) for pair in pairs for column in pair],
    }


def roles_by_column(preview: Preview, choices: RoleChoices, table: Table) -> dict[int, str]:
    found = _fields(preview, choices).items()
    return {place: role for role, fields in found for field in fields if field.table is table for place in field.places}


def with_role(preview: Preview, choices: RoleChoices, table: Table, place: int, role: str) -> RoleChoices:
    """The column leaves the role that it had. Giving it another doesn't disturb the other columns'."""
    column, fields = profile(table)[place], _fields(preview, choices)
    had = next((key for key, own in fields.items() if any(column in field.columns for field in own)), "nothing")
    if had == role:
        return choices
    fields = {key: [field for field in own if column not in field.columns] for key, own in fields.items()}
    fields[role] = [*(fields[role] if role in ("pred", "score") else []), Field.of(column)]
    names = {key: tuple(reference(field, preview.tables) for field in own) for key, own in fields.items()}
    # A role that the user has emptied stays empty; one that was never filled is still guessed.
    emptied = {
        key: ("",) if key == had or getattr(choices, key) in ("", ("",)) else () for key in fields if key != "nothing"
    }
    weight, count = (next(iter(names[key] or emptied[key]), None) for key in ("weight", "count"))
    return replace(
        choices,
        true=next(iter(names["true"]), None),
        pred=names["pred"] or emptied["pred"],
        score=names["score"] or emptied["score"],
        weight=None if role == "count" else weight,
        count=None if role == "weight" else count,
        id=column.name if role == "id" else "" if had == "id" else choices.id,
        swap=False,
    )
