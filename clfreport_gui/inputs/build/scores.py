"""Reads a field of scores: which class each column is for, and what kind of score it holds."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.predictions import Array, Scores
from clfreport_gui.inputs.build.labels import PADDING, find_label, ordered
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.guess.questions import too_few_scores
from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints, sign_of, stem
from clfreport_gui.inputs.read.cells import is_missing, loose_key, numeral, tidy
from clfreport_gui.inputs.shape.namings import class_key
from clfreport_gui.messages import Notice, Remedy, UserError, choose_columns, edit_labels, quoted, tr
from clfreport_gui.request import EVERY_MODEL, LabelOptions

_ROUNDING = 0.035
_FEW_ROWS = 20  # among so few, two groups can lie apart by chance


def read_scores(field: Field) -> Array:
    """Rows x columns."""
    matrix = field.table.vectors.get(field.first.place)
    if matrix is None:
        return field.table.numbers(field.places)
    values: Array = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return values if values.dtype in (np.float32, np.float64) else values.astype(np.float32)


def column_labels(
    field: Field, width: int, true_values: Sequence[str], options: LabelOptions, predictions: Field | None
) -> tuple[list[str], list[Notice]]:
    """The label that each column of scores is for. One column tells only that 0 and 1 are both classes."""
    truth = [label for value in true_values if (label := numeral(tidy(value)) or tidy(value)) != PADDING]
    truth = list(dict.fromkeys(label for label in truth if label))
    if width == 1:
        return ["0", "1"] if {loose_key(label) for label in truth} in ({"0"}, {"1"}) else [], []
    by_key = {class_key(label): label for label in truth} | {label: label for label in truth}
    by_key |= {key: old for old, _ in (*options.mapping, *options.map_pred) for key in (old, class_key(old))}
    needed = {label for label in truth if not is_missing(label) and label not in options.ignore}
    headed = len(field.columns) > 1 and bool(field.first.header)
    namings = field.namings if headed else []
    for names in namings:
        found = [by_key.get(name, by_key.get(class_key(name))) for name in names]
        labels = [label or name for label, name in zip(found, names, strict=True)]
        if len(set(labels)) == width and (None not in found or needed <= set(found)):
            return labels, []
    named = headed and any(class_key(name) in by_key and not name.isdigit() for name in namings[-1])
    by_order = None if named else _in_column_order(needed, width, namings[-1] if headed else None)
    if by_order is None:
        raise UserError(
            tr(
                "The {count} score columns of {file} ({columns}) cannot be matched to the true classes "
                "({classes}). Name each column after its class.",
                count=width,
                file=field.table.name,
                columns=quoted([column.name for column in field.columns], 8),
                classes=quoted(ordered(needed), 8),
            ),
            choose_columns(),
        )
    if not headed and by_order[0] == "0":
        return by_order, []
    by_order = _as_predicted(field, predictions, by_order) if headed and predictions else by_order
    text = tr(
        "The score columns of {file} don't name the true classes, so they are taken in order as {classes}.",
        file=field.table.name,
        classes=quoted(by_order),
    )
    return by_order, [Notice("score-order", text)]


def _as_predicted(field: Field, predictions: Field, labels: list[str]) -> list[str]:
    """`labels`, reordered if each column's highest scores always go with one prediction of its own."""
    if predictions.table is not field.table:
        return labels
    winners = np.column_stack([column.numbers for column in field.columns]).argmax(axis=1)
    pairs = sorted(set(zip(winners.tolist(), predictions.first.keys, strict=True)))
    by_key = {loose_key(label): label for label in labels}
    one_each = [place for place, _ in pairs] == list(range(len(labels))) and {key for _, key in pairs} == set(by_key)
    return [by_key[key] for _, key in pairs] if one_each else labels


def _in_column_order(needed: set[str], width: int, names: list[str] | None) -> list[str] | None:
    for first in (0, 1):
        numbers = [str(number) for number in range(first, first + width)]
        if needed <= set(numbers):
            return numbers
    anonymous = names is None or all(name.isdigit() for name in names)
    if len(needed) == width and anonymous:  # scikit-learn's classes_ are sorted
        return ordered(needed) if all(map(numeral, needed)) else sorted(needed)
    return None


def kind_of(field: Field, values: Array, options: LabelOptions) -> str:
    if options.score_kind:
        return options.score_kind
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if field.hints.says("logit"):
        return "logit"
    is_limited = any(cell.lstrip()[:1] in "<>＜＞≤≥" for cell in field.first.cells if cell.strip())
    is_directed = not dict(options.score_direction).keys().isdisjoint((EVERY_MODEL, field.title))
    if (is_directed or is_limited) and not says_its_kind(field):
        return "other"
    if _in_unit_range(low, high):
        return "probability"
    # A little below 0 is a regression onto 0 and 1; all below 0, in one column, may be anything.
    return "logit" if low < -0.5 and (high > 0 or values.ndim == 2) else "other"


def says_its_kind(field: Field) -> bool:
    return len(field.columns) > 1 or field.hints.says("probability", "logit", "confidence", "prediction")


def _in_unit_range(low: float, high: float) -> bool:
    """Rounding can take a probability just past its bounds."""
    return low >= -0.001 and high <= 1.001


def merged_columns(values: Array, codes: Array, kind: str, *, multilabel: bool) -> tuple[Array, tuple[int, ...]]:
    """One column for each class. `codes` has each column's class, or a negative number for one that is ignored."""
    classes = tuple(dict.fromkeys(code for code in codes.tolist() if code >= 0))
    if len(classes) < len(codes):
        merge = np.maximum if multilabel else np.logaddexp if kind == "logit" else np.add
        values = np.column_stack([merge.reduce(values[:, codes == code], axis=1) for code in classes])
    return values, classes


def class_scores(field: Field, values: Array, codes: Array, options: LabelOptions, *, multilabel: bool) -> Scores:
    kind = kind_of(field, values, options)
    values, classes = merged_columns(values, codes, kind, multilabel=multilabel)
    if kind == "confidence":
        kind = "probability"
    if kind == "probability" and not multilabel and np.abs(values.sum(axis=1) - 1).max() > _ROUNDING:
        kind = "other"
    return Scores(values, classes, kind)


def binary_from_pair(scores: Scores, positive: int) -> Scores:
    place = scores.classes.index(positive)
    own, other = scores.values[:, place], scores.values[:, 1 - place]
    classes = scores.classes[1 - place], positive
    if scores.kind == "probability":
        return Scores(np.ascontiguousarray(own), classes, scores.kind)
    return Scores(own - other, classes, "logit" if scores.kind == "logit" else "margin")


def single_scores(
    field: Field, values: Array, classes: Sequence[str], predicted: Array | None, options: LabelOptions
) -> Scores:
    """One score a row. Its `classes` are left empty unless something shows which class it is for."""
    kind = kind_of(field, values, options)
    if kind == "logit" and values.max() <= 0 and any(word.startswith("logp") for word in field.hints.words):
        values, kind = np.exp(values), "probability"  # alone, a log-probability is not the log of the odds
    if kind in ("probability", "confidence"):
        low, high = values.min(), values.max()
        if not _in_unit_range(low, high):
            raise UserError(
                tr("Column “{column}” has values outside 0 to 1, so it is no probability.", column=field.title)
            )
        values = values.clip(0, 1) if low < 0 or high > 1 else values
    says_so = field.hints.says("confidence") and kind == "probability" and not options.score_kind
    if predicted is None and (kind == "confidence" or (says_so and values.min() >= 0.5)):
        raise UserError(tr("A confidence tells nothing without the predicted class."), choose_columns())
    if len(classes) == 1 and predicted is None:
        text = tr(
            "The truth has only the class “{label}”, and the scores in “{column}” need a second one to choose from.",
            label=classes[0],
            column=field.title,
        )
        raise UserError(text, edit_labels(), choose_columns())
    if len(classes) != 2:
        if predicted is None:
            raise too_few_scores(field, len(classes))
        return Scores(values, (), "confidence" if kind == "probability" else kind)
    named = _class_in_header(field, classes)
    if predicted is not None and named is None:
        groups = [values[predicted == code] for code in (0, 1)]
        unit = 100 if kind == "other" and values.min() >= 0 and 1 < values.max() <= 100 else 1
        could_be = not options.score_kind and (kind == "probability" or unit == 100)
        if kind == "confidence" or (could_be and _is_confidence(field, groups, unit)):
            shares = values / unit
            return Scores(np.where(predicted == 1, shares, 1 - shares), (0, 1), "confidence")
        named = int(groups[1].mean() >= groups[0].mean()) if all(map(len, groups)) else None
    return Scores(values, () if named is None else (1 - named, named), kind)


def _is_confidence(field: Field, groups: Sequence[Array], unit: int) -> bool:
    """`groups` are the scores beside each of two predicted classes.

    A threshold tells them apart. For a confidence, it does so only once one group is turned round.
    """
    says_so = field.hints.says("confidence")
    lows, highs = ([float(end(group)) / unit for group in groups if len(group)] for end in (np.min, np.max))
    if len(lows) < 2:
        return says_so and lows[0] >= 0.5
    if max(lows) < min(highs):
        return sum(lows) >= 1 - 1e-6
    return min(lows) >= 0.5 and (says_so or (unit == 1 and sum(map(len, groups)) < _FEW_ROWS))


def _class_in_header(field: Field, classes: Sequence[str]) -> int | None:
    words = field.hints
    names = {class_key(field.first.header), *(loose_key(word) for word in words.words if word in ("true", "false"))}
    rest = "".join(word for word in words.words if not hints(word).says("prediction", "outcome", *SCORE_WORDS))
    if not words.says("model"):
        names.add(class_key(rest))
    found = [code for code, label in enumerate(classes) if class_key(label) in names]
    found = found or [code for code, label in enumerate(classes) if stem(class_key(label)) in map(stem, names)]
    if not found and hints(rest).only("negative"):
        found = [code for code, label in enumerate(classes) if hints(loose_key(label)).only("negative")]
    return found[0] if len(found) == 1 else None


def for_positive(scores: Scores, positive: int) -> Scores:
    """Binary scores that rise with the positive class."""
    if scores.values.ndim == 2:
        return binary_from_pair(scores, positive)
    values = scores.values
    if scores.classes and scores.classes[1] != positive:
        scores = replace(scores, is_falling=scores.kind == "other")
        values = 1 - values if scores.kind in ("probability", "confidence") else -values
    return replace(scores, values=values, classes=(1 - positive, positive))


def positive_among(classes: Sequence[str]) -> int | None:
    """Of two classes, the one that the words make positive: malignant, or whatever stands beside benign."""
    if set(classes) == {"1", "2"}:  # they are counted from 1, which says nothing of either
        return None
    signs = [sign_of(label if label in ("+", "-") else loose_key(label)) for label in classes]
    for code, label in enumerate(classes):  # 复发 beside 未复发, and benign beside what else a nodule can be
        other, words = classes[1 - code].casefold(), hints(label)
        if re.fullmatch(rf"(?:未|无|非|不|no[nt]?[ _-]?){re.escape(other)}", label.casefold()):
            return 1 - code
        if not signs[code] and not any(map(str.isdigit, label)) and words.says("medicine"):
            found = [sign for sign in ("positive", "negative") if words.says(sign)]
            signs[code] = found[0] if len(found) == 1 else None
    if signs.count("positive") == 1:
        return signs.index("positive")
    return 1 - signs.index("negative") if signs.count("negative") == 1 and "0" not in classes else None


def choose_positive(
    classes: Sequence[str], shown: int | None, options: LabelOptions, *, matters: bool
) -> tuple[int | None, list[Notice]]:
    """`shown` is the class that the scores are known to be for. None if nothing speaks for either class."""
    if options.positive is not None:
        label = find_label(options.positive, classes)
        if label is not None:
            return classes.index(label), []
        raise UserError(
            tr(
                "“{label}” cannot be the positive class: the classes are {classes}.",
                label=options.positive,
                classes=quoted(classes),
            )
        )
    if (named := positive_among(classes)) is not None and shown not in (None, named):
        text = tr(
            "The scores are for “{other}”, so they are turned round for the positive class, “{label}”: "
            "a probability p is shown as 1 − p.",
            other=classes[1 - named],
            label=classes[named],
        )
        other = Remedy(tr("Make “{label}” positive", label=classes[1 - named]), {"positive": classes[1 - named]})
        return named, [Notice("turned-scores", text, (other,))]
    if named is not None or shown is not None or not matters:
        return shown if named is None else named, []
    text = tr("“{label}” is taken as the positive class, as nothing says which is.", label=classes[1])
    other = Remedy(tr("Make “{label}” positive", label=classes[0]), {"positive": classes[0]})
    return 1, [Notice("positive-class", text, (other,))]
