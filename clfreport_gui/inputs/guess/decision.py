"""The best reading, its rivals, and the margin that alone decides between reporting and asking."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from clfreport_gui.inputs.guess import questions
from clfreport_gui.inputs.guess.attachments import Attachments
from clfreport_gui.inputs.guess.evidence import MARGIN
from clfreport_gui.inputs.guess.facts import renames
from clfreport_gui.inputs.guess.readings import Reading, readings_of
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, Remedy, choose_columns, tr
from clfreport_gui.request import RoleChoices
from clfreport_gui.schema import ReadOptions, Schema


@dataclass(frozen=True, eq=False)
class Decision:
    best: Reading | None
    rivals: Sequence[Reading]  # those that would give other numbers, best first
    margin: float  # over the first of them
    swapped: bool  # the same columns the other way round come close


@dataclass(frozen=True, eq=False)
class Settled:
    tables: tuple[Table, ...]
    schema: Schema
    notices: tuple[Notice, ...]


def decide(files: Sequence[Sequence[Table]], choices: RoleChoices) -> Decision:
    readings = readings_of(files, choices)
    readings = [own for own in readings if not any(_summarises(own, other) for other in readings)]
    if not readings:
        return Decision(None, (), inf, False)
    best, *others = readings
    distinct = [best]
    for own in others:
        is_useless = own.is_matrix and own.truth.table.origin.problem and best.is_matrix
        if not is_useless and not any(_gives_the_same(own, other) or _is_swap(own, other) for other in distinct):
            distinct.append(own)
    margin = min((_lead(best, own) for own in distinct[1:]), default=inf)
    swaps = [own for own in others if _is_swap(own, best) and best.rank - own.rank <= MARGIN]
    sides = [best, *(own for own in swaps if best.rank - own.rank < MARGIN)]
    first = min(
        [own for own in sides if own.is_likely] or [best],
        key=lambda own: (own.tables.index(own.truth.table), own.truth.table.origin.truth_across, own.truth.places),
    )
    return Decision(first, distinct[1:], margin, bool(swaps))


def settle(files: Sequence[Sequence[Table]], options: Sequence[ReadOptions], choices: RoleChoices) -> Settled:
    """Raises a `Question` unless one reading is clearly ahead. `options` are those that the user gave for each file."""
    decision = decide(files, choices)
    best = decision.best
    if best is None:
        raise questions.no_reading(files, options, [])
    is_told = (
        bool(choices.true and any((*choices.pred, *choices.score))) or choices.round or options[0].shape == "matrix"
    )
    if not (best.is_likely or is_told):
        raise questions.no_reading(files, options, [best, *decision.rivals])
    if decision.margin < MARGIN:
        raise questions.close_call(options, [best, *(own for own in decision.rivals if _lead(best, own) < MARGIN)])
    for table in best.tables:
        if table.origin.problem:
            raise table.origin.problem
    attachments = Attachments(best, choices)
    schema = attachments.schema()
    doubts = [_which_side(best)] if decision.swapped and not (choices.swap or choices.true) else []
    doubts = doubts or ([] if choices.pred or choices.swap else _perhaps_a_feature(best))
    sheets = [_which_sheet(table) for table, own in zip(best.tables, options, strict=True) if own.sheet is None]
    return Settled(best.tables, schema, (*doubts, *filter(None, sheets), *attachments.notices))


def _summarises(matrix: Reading, samples: Reading) -> bool:
    """A matrix beside samples is only their summary. Its own cells would make classes that never recur."""
    if not (matrix.is_matrix and samples.pairing and samples.is_likely and samples.pairing.both_named >= 0.5):
        return False
    sheets = {own.truth.table.origin.reading.sheet for own in (matrix, samples)}
    return len(sheets) > 1 or not samples.truth.first.is_unique


def _lead(best: Reading, rival: Reading) -> float:
    """A sheet, or a task with its own predictions, is not the one wanted because its model is the better."""
    sheets = {own.truth.table.origin.reading.sheet for own in (best, rival)}
    if len(sheets) > 1 and rival.is_likely and best.truth.title == rival.truth.title:
        return best.preference - rival.preference
    tasks = [own.pairing for own in (best, rival) if own.pairing and own.is_likely]
    if len(tasks) == 2 and all(own.same_subject for own in tasks) and tasks[0].output != tasks[1].output:
        return 0.0
    return best.rank - rival.rank if rival.is_likely else best.score - rival.score


def _is_swap(first: Reading, second: Reading) -> bool:
    if first.is_matrix and second.is_matrix:
        one, other = first.tables[0].origin, second.tables[0].origin
        return one.grid == other.grid and one.truth_across != other.truth_across
    fields = [{own.truth, *(model.field for model in own.models)} for own in (first, second)]
    return fields[0] == fields[1] and (len(fields[0]) == 2 or first.truth.table is not second.truth.table)


def _gives_the_same(first: Reading, second: Reading) -> bool:
    """As the names of classes do, and their numbers."""
    sides = [(own.truth, own.models[0].field) for own in (first, second)]
    if first.is_matrix and second.is_matrix:  # one square can be found twice, either way round
        true, predicted, counts = first.tables[0].samples
        cells = set(zip(*second.tables[0].samples, strict=True))
        return any(cells == set(zip(*axes, counts, strict=True)) for axes in ((true, predicted), (predicted, true)))
    if first.is_matrix or second.is_matrix:
        return first.tables[0].samples == second.tables[0].samples
    if not all(field.is_plain for side in sides for field in side):
        return False
    if first.models[0].labels is None or second.models[0].labels is None:
        return sides[0][1] == sides[1][1] and sides[0][0].first.keys == sides[1][0].first.keys
    labels = [truth.first.keys + output.first.keys for truth, output in sides]
    if len(labels[0]) == len(labels[1]):  # but for rows that lack one
        labels = [
            [key for key, other in zip(own, others, strict=True) if key and other]
            for own, others in (labels, labels[::-1])
        ]
    is_whole = first.tables == second.tables or len(first.truth.first.keys) < 2000
    return is_whole and renames(*labels)


def _which_side(reading: Reading) -> Notice:
    truth, other = reading.truth, reading.models[0].field
    swap = Remedy(tr("Swap"), {"swap": True})
    if reading.is_matrix:
        text = tr(
            "{file} is read as a confusion matrix with the true classes in its rows "
            "and the predictions in its columns.",
            file=truth.table.name,
        )
        return Notice("matrix", text, (swap,))
    if truth.table is not other.table:
        text = tr(
            "The names don't say which file is which. {truth} is taken as the truth, and {other} as predictions.",
            truth=truth.table.name,
            other=other.table.name,
        )
        return Notice("guessed-roles", text, (swap,))
    text = tr(
        "The headers don't say which is which. “{truth}” is taken as the truth, and “{other}” as the prediction.",
        truth=truth.title,
        other=other.title,
    )
    return Notice("guessed-roles", text, (swap, choose_columns()))


def _perhaps_a_feature(reading: Reading) -> list[Notice]:
    """Any yes-or-no feature has the classes of a yes-or-no outcome."""
    pairing = reading.pairing
    if not pairing or pairing.is_apart or pairing.output_word or pairing.is_scores or len(reading.models) > 1:
        return []
    if not (pairing.output.is_plain and pairing.output.first.is_indicator and pairing.output.hints.subject):
        return []
    text = tr("“{column}” is taken as the prediction, though its header doesn't say so.", column=pairing.output.title)
    return [Notice("guessed-roles", text, (choose_columns(),))]


def _which_sheet(table: Table) -> Notice | None:
    origin = table.origin
    if origin.reading.sheet is None or len(origin.sheets) < 2:
        return None
    text = tr("{file} holds several tables; “{sheet}” is the one read.", file=table.name, sheet=origin.reading.sheet)
    return Notice("sheet", text, (Remedy(tr("Choose sheet…"), opens="reading"),))
