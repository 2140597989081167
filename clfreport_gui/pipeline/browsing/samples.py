"""All of one sample: its image, its texts, its highest scores and what each model said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.predictions import Labels, is_right
from clfreport_gui.core.result import Result
from clfreport_gui.inputs.guess.facts import Kind
from clfreport_gui.messages import shorten, tr
from clfreport_gui.outputs.sheet import Example
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.browsing.images import Finder, Thumbnail, finder_for, image_column
from clfreport_gui.pipeline.browsing.rows import WORST_FIRST, RowList, RowQuery, short_number

_MOST_SCORES, _MOST_MODELS, _MOST_FIELDS = 5, 12, 40
_LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class Sample:
    line: str
    caption: str
    is_right: bool
    image: Thumbnail | None
    texts: Sequence[tuple[str, str]]  # the long cells, with their columns
    fields: Sequence[tuple[str, str]]
    scores: Sequence[
        tuple[str, float, float, bool]
    ]  # a class, its score, the length of its bar, and whether it is true
    said: Sequence[tuple[str, str, bool]]  # a model, its prediction, and whether that is right


@dataclass(frozen=True)
class Tile:
    true: str
    predicted: str
    is_right: bool
    confidence: float
    image: Thumbnail


def _named(result: Result, labels: Labels, row: int) -> str:
    codes = [labels[row]] if labels.ndim == 1 else labels[[row]].indices
    return tr(", ").join(result.report.all_names[code] for code in codes) or "∅"


def _verdict(result: Result, row: int) -> tuple[str, str, bool]:
    truth, predicted = result.evaluation.predictions.truth, result.evaluation.predicted
    return _named(result, truth, row), _named(result, predicted, row), bool(is_right(truth[[row]], predicted[[row]])[0])


def _same_sample(shown: Result, other: Result, row: int) -> int | None:
    own, theirs = shown.evaluation.predictions, other.evaluation.predictions
    if own.truth is theirs.truth:
        return row
    if own.samples is None or theirs.samples is None or own.background:
        return None
    is_same = theirs.samples == own.samples[row]
    is_same &= theirs.runs.codes == own.runs.codes[row] if own.runs and theirs.runs else True
    return int(is_same.argmax()) if is_same.any() else None


def _scores(result: Result, row: int) -> list[tuple[str, float, float, bool]]:
    scoring, truth = result.evaluation.scoring, result.evaluation.predictions.truth
    found = scoring.of_row(row) if scoring else {}
    true, best = (
        [truth[row]] if truth.ndim == 1 else truth[[row]].indices.tolist(),
        sorted(found, key=lambda code: -found[code]),
    )
    codes = [code for place, code in enumerate(best) if place < _MOST_SCORES or code in true][: 2 * _MOST_SCORES]
    low, high = (
        (0, 1) if scoring and scoring.is_probability else (min([0, *found.values()]), max([1e-300, *found.values()]))
    )
    return [
        (result.report.all_names[code], found[code], (found[code] - low) / (high - low), code in true) for code in codes
    ]


def sample_at(listing: RowList, position: int, side: int) -> Sample:
    """`side` is the most that its image may measure."""
    analysis, row = listing.analysis, int(listing.rows_at(slice(position, position + 1))[0])
    result, paths, loaded = analysis.result, image_column(analysis), analysis.dataset.loaded
    outputs = {
        column
        for field in loaded.roles.fields
        if len(field.columns) > 1 or field.first.kind == Kind.VECTOR
        for column in field.columns
    }
    columns = [own for own in listing.columns[4:] if own.source not in outputs and own.key != "confidence"][
        :_MOST_FIELDS
    ]
    line, *cells = (
        array[0].as_py() for array in listing.cells(slice(position, position + 1), [listing.columns[0], *columns])
    )
    image, texts, fields = None, [], []
    for column, cell in zip(columns, cells, strict=True):
        if paths and column.source is paths:
            image = (finder_for(analysis, paths) or Finder(None)).thumbnail(cell, side)
        if len(cell) > 40 and column.source is not paths:
            texts.append((column.title, cell[:_LONGEST_TEXT]))
        elif cell.strip():
            fields.append((column.title, short_number(cell) if column.numeric else cell))
    others = analysis.results[:_MOST_MODELS] if len(analysis.results) > 1 else ()
    said = [
        (own.name, *_verdict(own, same)[1:]) for own in others if (same := _same_sample(result, own, row)) is not None
    ]
    true, predicted, right = _verdict(result, row)
    return Sample(line, f"{true} → {predicted}", right, image, texts, fields, _scores(result, row), said)


def tiles_of(listing: RowList, finder: Finder, part: slice, side: int) -> list[Tile]:
    analysis, rows = listing.analysis, listing.rows_at(part)
    paths, evaluation = image_column(analysis), analysis.result.evaluation
    (cells,) = listing.cells(part, [next(own for own in listing.columns if own.source is paths)])
    is_sure = evaluation.scoring and evaluation.scoring.is_probability
    confidences = (
        evaluation.scoring.confidence(evaluation.predicted, rows)
        if evaluation.scoring and is_sure
        else np.full(len(rows), np.nan)
    )
    return [
        Tile(*_verdict(analysis.result, row), confidence, finder.thumbnail(cell, side))
        for row, confidence, cell in zip(rows.tolist(), confidences.tolist(), cells.to_pylist(), strict=True)
    ]


def worst_mistakes(analysis: Analysis, count: int) -> list[Example]:
    listing, examples = RowList(analysis, RowQuery(mistakes_only=True, sort_by=WORST_FIRST)), []
    for sample in (sample_at(listing, position, 320) for position in range(min(count, len(listing)))):
        fields = " · ".join(
            [f"{tr('Line')} {sample.line}", *(f"{name} {shorten(cell)}" for name, cell in sample.fields[:3])]
        )
        png = sample.image.png() if sample.image and not sample.image.problem else None
        examples.append(Example(sample.caption, png, [*(shorten(text, 1000) for _, text in sample.texts[:2]), fields]))
    return examples
