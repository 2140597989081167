"""Finds columns that belong together: one for each class, of scores or of indicators."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from os.path import commonprefix

import numpy as np

from clfreport_gui.inputs.cells import loose_key
from clfreport_gui.inputs.headers import class_namings
from clfreport_gui.inputs.profile import Column, Kind
from clfreport_gui.inputs.roles import Field

_ROUNDING = 0.035  # probabilities are often saved with two decimals


def distributions(columns: Sequence[Column]) -> list[Field]:
    """Runs of neighbouring columns that add up to 1 in every row: probabilities, or one-hot labels."""
    found, start = [], 0
    while start < len(columns):
        total, stop = np.zeros(len(columns[start].table.samples[0])), start
        while stop < len(columns) and _could_be_share(columns[stop]):
            summed = total + columns[stop].numbers
            complete = stop > start and _nearly_all(np.abs(total - 1) <= _ROUNDING)
            if not _nearly_all(~(summed > 1 + _ROUNDING)) or (complete and not _joins(columns[start : stop + 1])):
                break
            total, stop = summed, stop + 1
        if stop - start > 1 and _nearly_all(np.abs(total - 1) <= _ROUNDING) and not _has_both(columns[start:stop]):
            found.append(Field(tuple(columns[start:stop])))
            start = stop
        else:
            start = start + 1 if stop - start < 50 else stop
    return found


def _has_both(run: Sequence[Column]) -> bool:
    """Truth and prediction add up to 1 in a file of binary mistakes."""
    return (
        any(column.hints.truth > 2 for column in run)
        and all(column.kind == Kind.WHOLE for column in run)
        and any(column.hints.prediction > 1 for column in run)
    )


def _nearly_all(holds: np.ndarray) -> bool:
    return bool(np.count_nonzero(holds) >= 0.95 * len(holds) - (len(holds) > 3))


def _could_be_share(column: Column) -> bool:
    hints = column.hints
    plain_role = (hints.truth or hints.prediction) and not hints.rest and not hints.score
    return column.in_unit_range and not hints.id and not (plain_role and column.kind == Kind.WHOLE)


def _joins(run: Sequence[Column]) -> bool:
    """Whether a column of next to nothing belongs to the complete distribution before it."""
    return run[-1].kind == Kind.FRACTION or _stem(run[-1]) == _stem(run[0])


def _stem(column: Column) -> frozenset[str]:
    """The role words in a header: the same for prob_cat and prob_dog."""
    return column.hints.words - set(column.hints.rest.split())


def is_one_hot(field: Field) -> bool:
    return all(column.kind == Kind.WHOLE for column in field.columns)


def paired_indicators(columns: Sequence[Column]) -> tuple[Field, Field] | None:
    """Truth and prediction as in true_art, true_law, pred_art, pred_law; or art, law, art_prob, law_prob."""
    truths: dict[str, Column] = {}
    outputs: dict[frozenset[str], dict[str, Column]] = defaultdict(dict)
    wider = set()  # truths with more than two classes: then each pair is a task of its own
    for column in columns:
        if column.hints.is_output:
            if column.is_indicator or column.is_numeric:
                outputs[_stem(column)].setdefault(column.hints.rest, column)
        elif column.hints.rest and column.is_indicator:
            truths.setdefault(column.hints.rest, column)
        elif column.hints.rest and column.hints.truth > 1 and len(column.vocabulary) > 2:
            wider.add(column.hints.rest)
    for output in sorted(outputs.values(), key=lambda found: not next(iter(found.values())).is_indicator):
        shared = [name for name in truths if name in output]
        if len(shared) > 1 and wider.difference(truths).isdisjoint(output):
            return _completed([(truths[name], output[name]) for name in shared], columns)
    return None


def _completed(pairs: list[tuple[Column, Column]], columns: Sequence[Column]) -> tuple[Field, Field]:
    """With the other pairs that are named alike. A label such as "P1" or "target" hides a header's role."""

    def by_label(side: Sequence[Column]) -> dict[str, Column]:
        headers = [column.header for column in side]
        start = re.sub(r"[^\W_]*$", "", commonprefix(headers))
        end = re.sub(r"[^\W_]*$", "", commonprefix([header[::-1] for header in headers]))[::-1]
        alike = (c for c in columns if c.header.startswith(start) and c.header.endswith(end))
        return {column.header.removeprefix(start).removesuffix(end): column for column in alike}

    truths, outputs = (by_label(side) for side in zip(*pairs, strict=True))
    more = [(truths[label], outputs[label]) for label in truths if label in outputs]
    more = [(truth, output) for truth, output in more if truth is not output and truth.is_indicator]
    first, second = zip(*sorted({*pairs, *more}, key=lambda pair: pair[0].place), strict=True)
    return Field(first), Field(second)


def names_classes(field: Field, classes: Collection[str]) -> bool:
    keys, namings = set(map(class_key, classes)), class_namings([column.name for column in field.columns])
    return any(class_key(name) in keys for names in namings for name in names)


def class_key(name: str) -> str:
    """Equal for a label and a header made from it, which tools such as R respell."""
    key = loose_key(name)
    return key if re.fullmatch(r"-?[\d.]+", key) else re.sub(r"[\W_]+", "", key) or key


def score_families(columns: Sequence[Column], classes: Collection[str], *, multilabel: bool) -> list[Field]:
    """Groups with a score for each class that need not add up to 1, such as logits."""
    keys = set(map(class_key, classes))
    groups: dict[frozenset[str], list[Column]] = defaultdict(list)
    for column in columns:
        named = column.hints.is_output
        fits = bool(column.hints.rest) and (named or class_key(column.header) in keys)
        if column.kind == Kind.FRACTION and (fits or not column.header):
            groups[_stem(column) if named else frozenset()].append(column)
    found = []
    for group in groups.values():
        names = [class_key(name) for name in class_namings([column.name for column in group])[2]]
        named_classes = sum(name in keys for name in names) > 1
        numbered = all(name.isdigit() for name in names) and (names[0] == "0" or not group[0].header)
        if len(group) > 1 and (
            named_classes or numbered or ((multilabel or len(keys) > 2) and len(group) >= len(keys))
        ):
            found.append(Field(tuple(group)))
    return found
