"""What the window suggests for an analysis. None of it bears on the numbers, so no export has it."""

from clfreport_gui.filters import Filter
from clfreport_gui.inputs.guess.fields import Field, reference
from clfreport_gui.inputs.guess.markers import is_medical, markers_for
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.messages import Notice, Remedy, mark, paragraph, quoted, tr
from clfreport_gui.pipeline.analysis import Analysis

_SUGGESTIONS = {
    "medicine": (mark("This looks like a diagnostic test."), mark("Show sensitivity and specificity")),
    "mapping": (mark("This looks like a map's accuracy."), mark("Show user's and producer's accuracy")),
    "agreement": (mark("These look like two raters."), mark("Show their agreement")),
}
_MOST_SPLITS = 4


def offers(analysis: Analysis) -> list[Notice]:
    request, roles = analysis.request, analysis.dataset.loaded.roles
    field, markers, texts, remedies = _field_of(analysis), [], [], []
    terms = {"terms": field} if field and request.report.terms == "ml" else {}
    if terms and field:
        texts.append(tr(_SUGGESTIONS[field][0]))
        remedies.append(Remedy(tr(_SUGGESTIONS[field][1]), terms))
    if (
        "medicine" in (field, request.report.terms)
        and not any(model.scores for model in roles.models)
        and not request.roles.swap
    ):
        markers = markers_for(roles.truth.first, [column for own in roles.fields for column in own.columns])
    if markers and len(analysis.dataset.loaded.tables) == 1:
        tests = tuple(model.field.title for model in roles.models)
        names = tuple(column.name for column in markers)
        texts.append(tr("The values of {columns} tell the classes apart too.", columns=quoted(names)))
        add = {"true": roles.truth.title, "pred": tests, "score": names, "score_kind": "other", **terms}
        remedies.append(Remedy(tr("The same, with them as tests") if terms else tr("Add them as tests"), add))
    return [Notice("offer", paragraph(texts), tuple(remedies))] if texts else []


def _field_of(analysis: Analysis) -> str | None:
    roles, classes = analysis.dataset.loaded.roles, analysis.predictions.classes
    origin = roles.truth.table.origin
    sides = [hints(own) for own in origin.axes] if origin.grid else [roles.truth.hints, roles.models[0].field.hints]
    if analysis.predictions.multilabel or analysis.dataset.tagging:
        return None
    if all(side.says("agreement") for side in sides):
        return "agreement"
    if len(classes) == 2 and (is_medical(roles.truth.first) or sides[0].says("medicine")):
        return "medicine"
    is_mapped = sides[1].only("mapping", "outcome", "prediction") and sides[1].says("mapping")
    is_mapped = is_mapped and not sides[1].says("model")
    return (
        "mapping"
        if is_mapped or sum(hints(own).says("mapping") for own in classes[:50]) >= max(2, len(classes) / 2)
        else None
    )


def tuning_splits(analysis: Analysis) -> list[tuple[str, dict[str, object]]]:
    """The other splits that a threshold could be tuned on: a title for each, and the changes."""
    loaded, scope = analysis.dataset.loaded, analysis.request.scope
    found: list[tuple[str, dict[str, object]]] = []
    for column in loaded.spare_columns:
        values = list(dict.fromkeys(filter(None, map(str.strip, column.cells))))
        parts = {value: hints(value) for value in values[: _MOST_SPLITS + 1]}
        if not 1 < len(parts) <= _MOST_SPLITS or not all(
            own.says("held out", "training", "validation") for own in parts.values()
        ):
            continue
        name = reference(Field.of(column), loaded.tables)
        own = [each for each in analysis.filters if each.column in (name, column.name)]
        others = [str(each) for each in analysis.filters if each not in own]
        judged = own[0].values if own else [next((v for v in values if parts[v].says("held out")), values[-1])]
        narrowed = {} if own else {"where": (*filter(None, scope.where), str(Filter(name, "=", tuple(judged))))}
        for chosen in (Filter(name, "=", (value,)) for value in values if value not in judged):
            found.append((chosen.shown, {"tune_where": (*others, str(chosen)), **narrowed}))
    return found
