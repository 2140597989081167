"""What the user is asked when no reading is clearly ahead. A question names its cause, and offers the readings."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from clfreport_gui.core.formatting import percent_text
from clfreport_gui.inputs.guess.evidence import ENOUGH
from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of
from clfreport_gui.inputs.guess.families import OUTPUT_WORDS
from clfreport_gui.inputs.guess.fields import Field, reference
from clfreport_gui.inputs.guess.markers import is_medical, markers_for, tests_for
from clfreport_gui.inputs.guess.pairing import truth_word
from clfreport_gui.inputs.guess.readings import Reading, plausible
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import (
    HalfOfTheData,
    Question,
    Remedy,
    UserError,
    choose_columns,
    file_settings,
    quoted,
    shorten,
    tr,
)
from clfreport_gui.schema import ReadOptions

_MOST_ANSWERS = 3
_MOST_SHEETS = 8


def close_call(options: Sequence[ReadOptions], readings: Sequence[Reading]) -> Question:
    best, rival = readings[:2]
    file, differing = best.truth.table.name, _differing(readings[:2])
    if "shape" in differing:
        text = tr("Is {file} a confusion matrix, or a row for each sample?", file=file)
    elif "sheet" in differing:
        text = tr("{file} holds several tables of results. Which one do you want?", file=file)
    elif differing & {"header", "skip_lines"}:
        text = tr("Is the first row of {file} a header or a sample?", file=file)
    elif best.truth.title != rival.truth.title or best.truth.table.name != rival.truth.table.name:
        names = quoted(dict.fromkeys(own.truth.shown(own.tables) for own in readings[:_MOST_ANSWERS]))
        text = tr(
            "Which column of {file} holds the true labels? It could be any of {columns}.", file=file, columns=names
        )
    else:
        text = tr("{file} can be read in several ways. Which is right?", file=file)
    most = _MOST_SHEETS if "sheet" in differing else _MOST_ANSWERS
    return Question(text, *_answers(options, readings[:most]), choose_columns())


def no_reading(
    files: Sequence[Sequence[Table]], options: Sequence[ReadOptions], readings: Sequence[Reading]
) -> UserError:
    best = readings[0] if readings else None
    tables = [next(iter(plausible(own))) for own in files]
    table = best.truth.table if best else min(tables, key=lambda own: len(own.names) != 1 or own is tables[0])
    if problem := next(filter(None, (own.origin.problem for own in (table, *files[0]))), None):
        return problem
    names = [*table.names[:12], *(sample[0] for sample in table.samples[:12])]
    if (
        sum(
            word in ("precision", "recall", "f1", "support", "accuracy") for name in names for word in hints(name).words
        )
        > 2
    ):
        return UserError(tr("{file} is already a report. Open the predictions that it was made from.", file=table.name))
    if len(table.names) == 1 and hints(names[0]).says("truth") and hints(names[0]).says("prediction"):
        text = tr(
            "The lines of {file} don't split evenly into columns. Choose the delimiter, or save the table as CSV.",
            file=table.name,
        )
        return UserError(text, file_settings())
    answers = _answers(options, [own for own in readings if _is_conceivable(own)][:_MOST_ANSWERS])
    for pairing in (own.pairing for own in readings[:3] if own.pairing):
        is_named = pairing.truth_word > 0 and pairing.mark > 0
        is_fractional = pairing.truth.first.kind == Kind.FRACTION and pairing.output.first.kind == Kind.FRACTION
        if (is_named or len(table.names) <= 2) and (pairing.is_continuous or is_fractional):
            return regression(pairing.truth)
        if (
            is_named
            and pairing.is_scores
            and pairing.output.is_plain
            and pairing.truth.is_plain
            and not pairing.fits_classes
        ):
            return too_few_scores(pairing.output, len(pairing.truth.first.vocabulary))
    columns = columns_of(table)[:300]
    outputs = [column for column in columns if column.hints.says("prediction", "probability", "logit", "confidence")]
    truths = [column for column in columns if truth_word(column.hints) >= 0.5]
    as_tests = _as_tests(truths) if len(files) == 1 and not outputs else []
    ways_on = *(as_tests or answers), Remedy(tr("Add the other file…"), opens="file"), choose_columns()
    values = {"file": table.name, "columns": quoted(table.names, 12)}
    if as_tests:
        text = tr("{file} has true labels, but no column is marked as predictions. Are these its tests?", **values)
        return HalfOfTheData(text, *ways_on)
    if best and best.pairing and best.pairing.is_derived and best.pairing.is_scores:
        text = tr(
            "Column “{column}” of {file} follows the scores exactly, so it looks like the prediction, not the truth.",
            column=best.truth.title,
            file=table.name,
        )
        return HalfOfTheData(text, *ways_on)
    if outputs and not truths:
        text = tr("{file} has predictions, but none of its columns ({columns}) looks like their truth.", **values)
        return HalfOfTheData(text, *ways_on)
    if truths and not any(column.hints.says(*OUTPUT_WORDS) for column in columns):
        text = tr(
            "{file} has true labels, but none of its columns ({columns}) looks like predictions of them.", **values
        )
        return HalfOfTheData(text, *ways_on)
    if not answers and sum(not column.is_id for column in columns) <= 1:
        text = tr("{file} holds only the truth or only the predictions, and a report needs both.", file=table.name)
        return HalfOfTheData(text, *ways_on)
    text = tr("No two columns of {file} ({columns}) are clearly true labels and predictions.", **values)
    return Question(text, *ways_on)


def _as_tests(truths: Sequence[Column]) -> list[Remedy]:
    """A table of patients has no predictions by name, but its tests and markers can be scored."""
    truth = max(truths, key=lambda column: truth_word(column.hints), default=None)
    tests, markers = (tests_for(truth), markers_for(truth)) if truth else ([], [])
    if truth is None or not (tests or markers):
        return []
    each = [(tests, markers)]
    if tests and markers:
        each.append((tests, []))
    elif len(markers) > 1:
        each += [([], [own]) for own in markers]
    found = []
    for own_tests, own_markers in each:
        pred, score = (tuple(column.name for column in own) for own in (own_tests, own_markers))
        title = tr("Score {tests} against “{truth}”", tests=quoted([*pred, *score], 6), truth=shorten(truth.name))
        changes: dict[str, object] = {"true": truth.name, "pred": pred or ("",), "score": score} | (
            {"terms": "medicine"} if is_medical(truth) else {}
        )
        if any(own.in_unit_range or (own.numbers < 0).any() for own in own_markers if not own.hints.says("model")):
            changes["score_kind"] = "other"
        found.append(Remedy(title, changes, reason=tr("they tell its two classes apart beyond chance")))
    return found


def regression(truth: Field) -> UserError:
    return UserError(
        tr(
            "Column “{column}” of {file} holds continuous values ({values}), so this looks like regression. "
            "A classification report needs classes: choose another column, or bin the values.",
            column=truth.title,
            file=truth.table.name,
            values=quoted(dict.fromkeys(filter(None, truth.first.cells)), 3),
        ),
        choose_columns(),
    )


def too_few_scores(scores: Field, classes: int) -> UserError:
    rounding = Remedy(tr("Round the predictions"), {"round": True})
    return UserError(
        tr(
            "Column “{column}” of {file} has one number a row, but the truth has {count} classes. "
            "This looks like regression; a report needs predicted labels, or a score for each class.",
            column=scores.title,
            file=scores.table.name,
            count=classes,
        ),
        *([rounding] if classes > 2 and not scores.first.in_unit_range else []),
        choose_columns(),
    )


def _is_conceivable(reading: Reading) -> bool:
    pairing = reading.pairing
    return pairing is None or (
        pairing.fits_classes > 0.5 and not pairing.truth_is_other and reading.score >= ENOUGH - 2
    )


def _differing(readings: Sequence[Reading]) -> set[str]:
    """The options of reading in which they differ."""
    by_file = zip(*([table.origin.reading for table in own.tables] for own in readings), strict=True)
    return {
        item.name for own in by_file for item in fields(ReadOptions) if len({getattr(r, item.name) for r in own}) > 1
    }


def _answers(options: Sequence[ReadOptions], readings: Sequence[Reading]) -> list[Remedy]:
    """What speaks for all of them says nothing about which to choose."""
    differing = _differing(readings)
    reasons = [
        [row.name for row, points in own.verdict.points if row.is_shown and points >= row.weight / 2]
        for own in readings
    ]
    shared = set(reasons[0]).intersection(*reasons) if len(readings) > 1 else set()
    return [
        replace(
            _answer(options, own, differing | ({"shape"} if own.is_matrix else set())),
            reason=tr("; ").join([*_agreement(own), *(tr(name) for name in names if name not in shared)][:3]),
        )
        for own, names in zip(readings, reasons, strict=True)
    ]


def _agreement(reading: Reading) -> list[str]:
    truth, labels = reading.truth, reading.models[0].labels
    if labels is None or labels.table is not truth.table or not (truth.is_plain and labels.is_plain):
        return []
    weights = columns_of(truth.table)[-1].numbers if reading.is_matrix else None
    share = float(np.average(truth.first.codes == labels.first.codes, weights=weights))
    return [tr("about {share} would be right", share=percent_text(share, 0))]


def _answer(options: Sequence[ReadOptions], reading: Reading, differing: set[str]) -> Remedy:
    tables, origin = reading.tables, reading.truth.table.origin
    read = tuple(
        replace(own, **{name: getattr(table.origin.reading, name) for name in differing})
        for own, table in zip(options, tables, strict=True)
    )
    changes: dict[str, object] = {"readings": read} if differing else {}
    parts = [shorten(origin.title or origin.reading.sheet or "")] if "sheet" in differing else []
    if reading.is_matrix:
        parts.append(tr("A confusion matrix"))
    else:
        outputs = [model.field for model in reading.models]
        changes |= {"true": reference(reading.truth, tables), "pred": tuple(reference(own, tables) for own in outputs)}
        if "header" in differing:
            parts.append(tr("With a header") if origin.reading.header else tr("With no header"))
        shown = quoted((own.shown(tables) for own in outputs), 2)
        parts.append(
            tr("Truth “{truth}”, predictions {models}", truth=shorten(reading.truth.shown(tables)), models=shown)
        )
    return Remedy(" · ".join(filter(None, parts)), changes)
