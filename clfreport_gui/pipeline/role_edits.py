"""Roles as the Data dialog shows and edits them: one for each column."""

from dataclasses import replace

from clfreport_gui.inputs.guess.facts import columns_of
from clfreport_gui.inputs.guess.fields import Field, look_up, reference
from clfreport_gui.inputs.guess.recurrence import named
from clfreport_gui.inputs.read.table import Table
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
    "model_column": mark("Names of models"),
    "run_column": mark("Fold or seed"),
    "nothing": mark("No role"),
}
_OF_EXPERIMENTS = ("model_column", "run_column")


def _fields(preview: Preview, choices: RoleChoices) -> dict[str, list[Field]]:
    """The fields in each role: as guessed or, where no reading stands, as far as they are chosen."""
    roles = preview.roles
    if roles is None:
        chosen = {key: getattr(choices, key) for key in ROLE_TITLES if key != "nothing"}
        names = {key: value if isinstance(value, tuple) else (value,) for key, value in chosen.items()}
        return {
            key: [f for name in filter(None, own) for table in preview.tables if (f := look_up(name, table))]
            for key, own in names.items()
        }
    weights = [roles.weight] if roles.weight else []
    return {
        "true": [roles.truth],
        "pred": [model.labels for model in roles.models if model.labels],
        "score": [model.scores for model in roles.models if model.scores],
        "weight": [] if roles.counted else weights,
        "count": weights if roles.counted else [],
        "id": [Field.of(column) for pairs in roles.keys.values() for pair in pairs for column in pair],
        "model_column": list(map(Field.of, named(roles.truth.table, roles.design.models))),
        "run_column": list(map(Field.of, named(roles.truth.table, roles.design.runs))),
    }


def roles_by_column(preview: Preview, choices: RoleChoices, table: Table) -> dict[int, str]:
    found = _fields(preview, choices).items()
    return {place: role for role, fields in found for field in fields if field.table is table for place in field.places}


def _keys(fields: list[Field], tables: list[Table], dropped: str | None) -> tuple[str, ...]:
    """A name stands for that column in every file. `A=B` is a key that two files call by different names."""
    names = list(dict.fromkeys(field.title for field in fields if field.title != dropped))
    odd = [name for name in names if not all(name in table.names for table in tables)]
    return (*(name for name in names if name not in odd), *(["=".join(odd[-2:])] if odd else [])) or ("",)


def model_of_scores(preview: Preview, table: Table) -> dict[int, str]:
    """Where there are several models, whose each column of scores is."""
    models = preview.roles.models if preview.roles and len(preview.roles.models) > 1 else ()
    owned = [(model.labels, model.scores) for model in models if model.labels and model.scores]
    return {place: labels.title for labels, scores in owned if scores.table is table for place in scores.places}


def with_role(preview: Preview, choices: RoleChoices, table: Table, place: int, role: str) -> RoleChoices:
    """The column leaves the role that it had. Giving it another doesn't disturb the other columns'."""
    column, fields = columns_of(table)[place], _fields(preview, choices)
    had = next((key for key, own in fields.items() if any(column in field.columns for field in own)), "nothing")
    if had == role:
        return choices
    fields = {key: [field for field in own if column not in field.columns] for key, own in fields.items()}
    fields[role] = [*(fields[role] if role in ("pred", "score", "id", *_OF_EXPERIMENTS) else []), Field.of(column)]
    names = {key: tuple(reference(field, preview.tables) for field in own) for key, own in fields.items()}
    # A role that the user has emptied stays empty; one that was never filled is still guessed.
    emptied = {
        key: ("",) if key == had or getattr(choices, key) in ("", ("",)) else () for key in fields if key != "nothing"
    }
    weight, count = (next(iter(names[key] or emptied[key]), None) for key in ("weight", "count"))
    choices = replace(choices, **{key: names[key] or ("",) for key in _OF_EXPERIMENTS if key in (role, had)})  # type: ignore[arg-type]
    return replace(
        choices,
        true=next(iter(names["true"]), None),
        pred=names["pred"] or emptied["pred"],
        score=names["score"] or emptied["score"],
        weight=None if role == "count" else weight,
        count=None if role == "weight" else count,
        id=_keys(fields["id"], preview.tables, column.name if had == "id" else None)
        if "id" in (role, had)
        else choices.id,
        swap=False,
    )
