"""Sets the outputs of a table against a truth, and gathers those that hold up as models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clfreport_gui.inputs.guess.choices import Chosen
from clfreport_gui.inputs.guess.evidence import ENOUGH, MARGIN, NEARLY, Verdict, weigh
from clfreport_gui.inputs.guess.facts import Kind, columns_of, renames
from clfreport_gui.inputs.guess.families import families_of
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.guess.pairing import Pairing
from clfreport_gui.inputs.lexicon import SCORE_WORDS
from clfreport_gui.inputs.read.table import Table

_FEW_ROWS = 8  # among so few, two models can differ in every row


@dataclass(frozen=True)
class ModelFields:
    labels: Field | None
    scores: Field | None

    @property
    def field(self) -> Field:
        field = self.labels or self.scores
        assert field
        return field


@dataclass(frozen=True, eq=False)
class Weighed:
    pairing: Pairing
    verdict: Verdict

    @classmethod
    def of(cls, pairing: Pairing) -> "Weighed":
        return cls(pairing, weigh(pairing))

    @property
    def output(self) -> Field:
        return self.pairing.output


def outputs_for(truth: Field, table: Table, chosen: Chosen) -> list[tuple[Field, bool]]:
    """Each field of the table that could be set against the truth, and whether as scores."""
    families = families_of(table)
    sets = [] if truth.is_plain else families.counterparts(truth)
    members = {column for field in (*sets, *families.scores) for column in field.columns}
    kinds = {Kind.WHOLE, Kind.TEXT, Kind.SETS} | ({Kind.FRACTION} & {truth.first.kind})
    labels = [field for field in sets if all(column.is_indicator for column in field.columns)]
    scores = [field for field in sets if field not in labels] if truth.first.kind != Kind.FRACTION else []
    if truth.first.kind != Kind.FRACTION:
        taken = {column for field in sets for column in field.columns}
        scores += [field for field in families.score_fields if taken.isdisjoint(field.columns)]
    for column in columns_of(table):
        is_score = column.hints.says(*SCORE_WORDS) and column.is_numeric
        is_named_blank = column.kind == Kind.EMPTY and column.hints.says("prediction")
        if (column.kind in kinds or is_named_blank) and column not in members and not is_score:
            labels.append(Field.of(column))
    labels, scores = chosen.narrowed(truth, table, labels, scores)
    return [*((field, False) for field in labels), *((field, True) for field in scores)]


def gather(found: Sequence[Weighed], chosen: Chosen, *, marked_only: bool) -> tuple[list[ModelFields], list[Field]]:
    """The models among the pairings of one truth, which come best first, and the near misses."""
    own = [each for each in found if each.output in chosen.fields]
    if marked_only:
        found = [each for each in found if (each.pairing.mark == 1 and each.verdict.of_output >= ENOUGH) or each in own]
    if not found:
        return [], []
    best = next(iter(own), found[0])

    def holds_up(each: Weighed) -> bool:
        """Where one prediction is marked, the others would be too."""
        pairing, points = each.pairing, each.verdict.of_output
        is_alike = pairing.is_scores == best.pairing.is_scores and (pairing.mark > 0 or not pairing.is_apart)
        is_peer = is_alike and (pairing.mark == 1 or best.pairing.mark < 1) and points > best.verdict.of_output - MARGIN
        is_peer |= best.pairing.mark < 1 and each.output.hints.only("model")
        is_marked = pairing.output_word > 0 if best.pairing.is_scores else pairing.mark > 0
        is_eligible = is_marked or (best.pairing.mark < 1 and is_alike)
        return each is best or each in own or (is_peer and points >= NEARLY) or (is_eligible and points >= ENOUGH)

    labels: list[Weighed] = []
    missed = []
    for each in (each for each in found if not each.pairing.is_scores):
        if each not in own and _is_by_product(each, [other.output for other in labels]):
            continue
        if holds_up(each):
            labels.append(each)
        elif each.verdict.of_output + ENOUGH * each.pairing.is_unrelated >= (
            NEARLY if each.pairing.mark else best.verdict.of_output - 3 * best.pairing.mark
        ):
            missed.append(each.output)
    scores_of: dict[Field, Field] = {}
    alone: list[Field] = []
    scores = [each for each in found if each.pairing.is_scores]
    owners = {each: _owner(each.output, [other.output for other in labels], chosen) for each in scores[:200] if labels}
    for each in sorted(scores, key=lambda each: (-owners.get(each, (None, 0))[1], not each.output.first.in_unit_range)):
        field, (owner, _) = each.output, owners.get(each, (None, 0))
        if owner and owner not in scores_of:
            scores_of[owner] = field
        elif each in own or (holds_up(each) and not owner and _is_another_model(field, alone, bool(labels))):
            alone.append(field)
    models = [ModelFields(each.output, scores_of.get(each.output)) for each in labels]
    models += [ModelFields(None, field) for field in alone]
    order = {field: place for place, field in enumerate(chosen.outputs)}
    return sorted(models, key=lambda m: (order.get(m.field, -1), m.field.first.place)), missed


def _is_by_product(each: Weighed, models: Sequence[Field]) -> bool:
    """A model's prediction over again, its next guess, whether it was right, or a copy of the truth."""
    column, truth = each.output.first, each.pairing.truth.first
    if not each.output.is_plain or not models:
        return False
    is_sure = column.hints.says("prediction")
    is_beside = column.table is truth.table
    if is_beside and column.keys == truth.keys and not column.hints.says("prediction", "model"):
        return True
    for model in (field.first for field in models):
        same = np.count_nonzero(column.codes == model.codes)
        is_namesake = column.hints.subject <= model.hints.subject or model.hints.subject <= column.hints.subject
        is_variant = is_namesake and (same < len(column.keys) or same >= 100)  # small tables are alike by chance
        if renames(column.keys, model.keys) and (not is_sure or is_variant):
            return not column.hints.says("model") or is_namesake
        is_numbered = all(word.isdigit() for word in column.hints.subject ^ model.hints.subject)
        if is_numbered and not same and len(column.keys) > _FEW_ROWS:
            return True
        if is_beside and column.hints.says("flag") and renames(column.keys, (model.codes == truth.codes).tolist()):
            return True
    return False


def _owner(scores: Field, models: Sequence[Field], chosen: Chosen) -> tuple[Field | None, float]:
    """The model whose scores these are, and how surely. Its labels are weighed as their truth."""

    def tie(model: Field) -> float:
        decides = model.is_plain and scores in families_of(model.table).deciders(model.first)
        names = [own.hints.subject for own in (scores, model) if own.hints.says("model")]
        is_anothers = (
            bool(names) and not names[0] <= model.hints.subject & scores.hints.subject and scores.hints.says("model")
        )
        points = weigh(Pairing(model, scores, True, [*chosen.fields])).of_output
        return points + MARGIN * decides - ENOUGH * (is_anothers and not decides)

    if scores in chosen.fields and _is_marker(scores, models):
        return None, 0
    ties = sorted(((tie(model), place) for place, model in enumerate(models)), key=lambda pair: -pair[0])
    least = 0 if scores in chosen.fields and len(models) == 1 and not scores.hints.says("model") else ENOUGH
    if ties[0][0] < least or (len(ties) > 1 and ties[0][0] - ties[1][0] < 1):
        return None, 0
    return models[ties[0][1]], ties[0][0]


def _is_marker(scores: Field, models: Sequence[Field]) -> bool:
    """A measurement with a name of its own, which decides none of the tests, is a test beside them."""
    is_named = bool(scores.hints.subject) and not scores.hints.says(*SCORE_WORDS, "prediction", "model", "output")
    return (
        is_named
        and scores.is_plain
        and all(own.is_plain and len(own.first.vocabulary) <= 2 for own in models)
        and not any(scores in families_of(own.table).deciders(own.first) for own in models)
    )


def _is_another_model(scores: Field, others: Sequence[Field], has_labels: bool) -> bool:
    """A probability and its logit are one model's. Only another name makes another model."""
    if has_labels:
        return scores.hints.says("model") and scores.first.in_unit_range
    is_feature = bool(others) and scores.hints.says("score") and not scores.first.in_unit_range
    is_named = not others or all(
        own.hints.subject != scores.hints.subject and own.is_plain == scores.is_plain for own in others
    )
    return is_named and not is_feature
