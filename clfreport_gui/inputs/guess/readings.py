"""Lists the ways to read the files, each with its score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from clfreport_gui.inputs.guess.choices import Chosen
from clfreport_gui.inputs.guess.claims import Crosstab, Layout, Lengths, Sheet
from clfreport_gui.inputs.guess.evidence import LIKELY, MARGIN, Verdict, weigh
from clfreport_gui.inputs.guess.facts import Kind, columns_of, overlap
from clfreport_gui.inputs.guess.families import OUTPUT_WORDS, families_of
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.guess.models import ModelFields, Weighed, gather, outputs_for
from clfreport_gui.inputs.guess.pairing import Pairing, truth_word
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import UserError
from clfreport_gui.progress import advance
from clfreport_gui.request import RoleChoices

_HOPELESS = 4.0  # a layout so far behind another of the same cells is not tried
_MOST_NAMED, _MOST_UNNAMED = 24, 400  # truths
_MOST_ANCHORS = 6  # outputs against which the truths are first tried
_MOST_KEPT = 6  # truths of one table


@dataclass(frozen=True, eq=False)
class Reading:
    tables: tuple[Table, ...]  # one for each file
    truth: Field
    models: Sequence[ModelFields]
    verdict: Verdict  # on its best pairing
    score: float
    pairing: Pairing | None = None  # None for a matrix
    preference: float = 0.0  # for its sheet, which doesn't make it any likelier
    other_truths: Sequence[Field] = ()
    near_misses: Sequence[Field] = field(default=())

    @property
    def is_likely(self) -> bool:
        return self.score >= LIKELY

    @property
    def rank(self) -> float:
        return self.score + self.preference

    @property
    def is_matrix(self) -> bool:
        return self.pairing is None


def plausible(tables: Sequence[Table]) -> dict[Table, float]:
    """A file's tables, best first, with how far each lags behind the best layout of its sheet."""
    points = {table: weigh(Layout(table)).total for table in tables if table.origin.reading.shape != "matrix"}
    best: dict[str | None, float] = {}
    for table, own in points.items():
        best[table.origin.reading.sheet] = max(own, best.get(table.origin.reading.sheet, own))
    lags = {table: points[table] - best[table.origin.reading.sheet] if table in points else 0.0 for table in tables}
    return {table: lags[table] for table in sorted(tables, key=lambda table: (table not in points, -lags[table]))}


def readings_of(files: Sequence[Sequence[Table]], choices: RoleChoices) -> list[Reading]:
    """Best first. A choice that no table can meet is an error."""
    lags = [plausible(tables) for tables in files]
    found: list[Reading] = []
    errors: list[UserError] = []
    for least in (-_HOPELESS, -100):  # a column that the user names can bring back any layout
        hopeful = [{table: lag for table, lag in own.items() if lag > least} for own in lags]
        for home, tables in enumerate(hopeful):
            for table, lag in tables.items():
                advance()
                try:
                    own = _alone(table, choices) if len(files) == 1 else list(_together(table, home, hopeful, choices))
                except UserError as error:
                    errors.append(error)
                    continue
                preference = weigh(Sheet(table)).total if len(table.origin.sheets) > 1 else 0.0
                found += [replace(each, score=each.score + lag, preference=preference) for each in own]
            if found and all(len(each.other_truths) == len(files) - 1 for each in found[:1]):
                break  # every file has the truth, so it doesn't matter whose is taken
        if found or not errors:
            return sorted(found, key=lambda reading: (not reading.is_likely, -reading.rank))
    raise errors[0]


def _alone(table: Table, choices: RoleChoices) -> list[Reading]:
    chosen = Chosen(choices, [table])
    if table.origin.reading.shape == "matrix":
        true, predicted, _ = map(Field.of, columns_of(table))
        truth = chosen.truth or true
        models, verdict = [ModelFields(true if truth == predicted else predicted, None)], weigh(Crosstab(table))
        return [Reading((table,), truth, models, verdict, verdict.total)]
    readings = []
    for truth, found in _tried(_truths(table, (), chosen), table, chosen):
        models, missed = gather(found, chosen, marked_only=False)
        best = next(each for each in found if any(each.output in (model.labels, model.scores) for model in models))
        readings.append(
            Reading((table,), truth, models, best.verdict, best.verdict.total, best.pairing, near_misses=missed)
        )
    return _without_parts(readings)


def _without_parts(readings: list[Reading]) -> list[Reading]:
    """One label of multilabel data is no rival to all of them."""
    wholes = [set(own.truth.columns) for own in readings if own.is_likely and own.pairing and own.pairing.fits_classes]
    return [own for own in readings if not any(set(own.truth.columns) < whole for whole in wholes)]


def _truths(table: Table, others: Sequence[Table], chosen: Chosen) -> list[Field]:
    if chosen.truth:
        return [chosen.truth]
    families = families_of(table)
    taken = chosen.taken.union(*(field.columns for field in families.scores))
    columns = [column for column in columns_of(table) if column not in taken and column.kind != Kind.VECTOR]
    named = sorted((c for c in columns if truth_word(c.hints)), key=lambda column: -truth_word(column.hints))
    kinds = (Kind.WHOLE, Kind.TEXT, Kind.SETS) if len(columns) > 6 else set(Kind) - {Kind.EMPTY}
    unnamed = [column for column in columns if not truth_word(column.hints) and column.kind in kinds]
    sets = [field for field in families.indicator_truths(others) if chosen.taken.isdisjoint(field.columns)]
    return [*sets, *map(Field.of, [*named[:_MOST_NAMED], *unnamed[-_MOST_UNNAMED:]])]


def _tried(truths: Sequence[Field], table: Table, chosen: Chosen) -> list[tuple[Field, list[Weighed]]]:
    """The best truths, each with its pairings, best first. In a wide table, all are first tried on a few outputs."""
    agreements: dict[Field, float] = {}
    leaders: dict[Field, Pairing] = {}
    offered: dict[object, list[tuple[Field, bool]]] = {}

    def pairings(truth: Field, most: int | None) -> list[Pairing]:
        kind = (truth.first.kind == Kind.FRACTION) if truth.is_plain and not chosen.taken else truth
        if kind not in offered:
            offered[kind] = outputs_for(truth, table, chosen)[::-1]
            offered[kind].sort(key=lambda output: -Pairing(truth, output[0], output[1], chosen.fields).mark)
        outputs = [own for own in offered[kind] if set(truth.columns).isdisjoint(own[0].columns)]
        return [Pairing(truth, own, is_scores, chosen.fields, agreements, leaders) for own, is_scores in outputs[:most]]

    def ranked(own: list[Pairing]) -> list[Weighed]:
        return sorted(map(Weighed.of, own), key=lambda each: (-each.verdict.total, each.output.first.place))

    is_narrow = len(truths) * len(table.names) <= 150
    first = {
        truth: pairings(truth, None if is_narrow else _MOST_ANCHORS * (1 + 4 * (n < 3)))
        for n, truth in enumerate(truths)
    }
    for pairing in (pairing for own in first.values() for pairing in own):
        is_best = pairing.agreement > agreements.get(pairing.output, 0) and pairing.truth.first.kind != Kind.FRACTION
        if is_best and not (pairing.truth_is_other or pairing.is_derived):
            agreements[pairing.output] = pairing.agreement
    for truth, own in first.items():
        agreeing = (
            pairing for pairing in own if pairing.mark and pairing.is_beyond_chance and not pairing.output_is_other
        )
        if leader := max(agreeing, key=lambda pairing: pairing.agreement, default=None):
            leaders[truth] = leader
    found = [(truth, ranked(own)) for truth, own in first.items() if own]
    found.sort(key=lambda item: (-item[1][0].verdict.total, item[0].first.place))
    kept = [item for item in found if len(item[0].columns) > 1][:2] + [i for i in found if len(i[0].columns) == 1]
    return [(truth, own if is_narrow else ranked(pairings(truth, 600))) for truth, own in kept[:_MOST_KEPT]]


def _together(table: Table, home: int, files: Sequence[dict[Table, float]], choices: RoleChoices) -> Iterator[Reading]:
    """With the truth in `table`, and in each other file the table and the models that go best with it."""
    others = [own for place, own in enumerate(files) if place != home]
    in_doubt = any(len(own) > 1 for own in files)
    tables = [next(iter(own)) for own in others]
    chosen = Chosen(choices, [table, *tables])
    readings = []
    truths = _truths(table, tables, chosen)[:: 1 if table.header else -1]  # without a header, the label comes last
    for truth in sorted(truths, key=lambda own: len(own.columns) == 1 or len(own.first.cells) == 1)[: 2 * _MOST_NAMED]:
        parts = []
        for place, own in enumerate(others):
            tries = []
            for other, lag in own.items():
                if other is tables[place]:
                    part = _part(truth, other, chosen)
                elif choices.pred or choices.score:
                    part = _part_as_chosen(truth, [table, *tables[:place], other, *tables[place + 1 :]], place, choices)
                else:
                    part = _part(truth, other, chosen)
                bonus = weigh(Lengths(table, other)).total if in_doubt else 0.0
                tries += [replace(part, score=part.score + lag + bonus)] if part else []
            parts.append(max(tries, key=lambda part: part.score, default=None))
        lacking = [own for own, part in zip(tables, parts, strict=True) if not part and chosen.has_outputs_in(own)]
        own_found = _tried([truth], table, chosen) if chosen.has_outputs_in(table) else []
        models = gather(own_found[0][1], chosen, marked_only=True)[0] if own_found else []
        found = [part for part in parts if part]
        if lacking or not (found or models):
            continue
        read = [part.tables[0] if part else own for own, part in zip(tables, parts, strict=True)]
        read.insert(home, table)
        models = sorted([*models, *(m for part in found for m in part.models)], key=lambda m: read.index(m.field.table))
        first = (
            found[0]
            if found
            else Reading((), truth, (), own_found[0][1][0].verdict, LIKELY, own_found[0][1][0].pairing)
        )
        score = fmean(part.score for part in found or [first])
        copies = [copy for part in found for copy in part.other_truths]
        readings.append(
            replace(first, tables=tuple(read), truth=truth, models=models, score=score, other_truths=copies)
        )
    yield from sorted(_without_parts(readings), key=lambda reading: -reading.score)


def _part_as_chosen(truth: Field, tables: Sequence[Table], place: int, choices: RoleChoices) -> Reading | None:
    try:
        return _part(truth, tables[place + 1], Chosen(choices, tables))
    except UserError:
        return None


def _part(truth: Field, table: Table, chosen: Chosen) -> Reading | None:
    """The models in another file than the truth's. Such a file often has a copy of the truth."""
    if not chosen.has_outputs_in(table):
        return None
    alike = [c for c in columns_of(table) if c not in chosen.taken and truth.is_plain and overlap(c, truth.first)]
    copies = [
        Field.of(c)
        for c in alike
        if truth_word(c.hints) or (c.header == truth.first.header != "" and not c.hints.says(*OUTPUT_WORDS))
    ]
    across = _tried([truth], table, chosen)
    bonus = max((each.verdict.total for _, found in across for each in found), default=0.0)
    for copy, found in _tried(copies, table, chosen)[:1]:
        best = found[0]
        # Beside a score alone, "label" may well be the prediction.
        has_outputs = any(c.hints.says("prediction", "probability", "score", "logit") for c in columns_of(truth.table))
        is_sure = not best.pairing.is_scores or best.pairing.truth_word == 1 or has_outputs
        if best.verdict.total >= LIKELY and best.pairing.mark and is_sure:
            score = max(bonus, weigh(Pairing(truth, copy, False, [copy])).total) + MARGIN
            models = gather(found, chosen, marked_only=False)[0]
            return Reading((table,), truth, models, best.verdict, score, best.pairing, other_truths=[copy])
    for _, found in across:
        models = gather(found, chosen, marked_only=False)[0]
        return Reading((table,), truth, models, found[0].verdict, found[0].verdict.total, found[0].pairing)
    return None
