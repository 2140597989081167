"""Decides which spellings are the same class. It works on distinct values, never on rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain

from clfreport_gui.inputs.read.cells import SHEET_ERRORS, is_missing, loose_key, numeral, tidy, undressed
from clfreport_gui.messages import Notice, Remedy, edit_labels, listing, quoted, shorten, tr
from clfreport_gui.request import LabelOptions

PADDING = "-100"
_BOOLEANS = {"true", "false"}


class Gap(Enum):
    """Why a cell has no class."""

    MISSING = auto()
    PADDING = auto()
    IGNORED = auto()
    HEADER = auto()
    TOTAL = auto()


Label = str | Gap


@dataclass(eq=False)
class Matching:
    """The label of each distinct value: for the truth, and for each column of predictions."""

    truth: list[Label]
    predicted: list[list[Label]]
    notices: list[Notice] = field(default_factory=list)
    respelled: set[str] = field(default_factory=set)  # spellings that are taken for another label
    spellings: list[str] = field(default_factory=list)  # the labels before the user's mapping and ignoring

    @property
    def true_labels(self) -> set[str]:
        return _named(self.truth)

    @property
    def predicted_labels(self) -> set[str]:
        return _named(chain.from_iterable(self.predicted))

    def replace(self, truth: Mapping[str, Label], predicted: Mapping[str, Label]) -> None:
        def replaced(labels: list[Label], changes: Mapping[str, Label]) -> list[Label]:
            return [changes.get(label, label) if isinstance(label, str) else label for label in labels]

        if truth:
            self.truth = replaced(self.truth, truth)
        if predicted:
            self.predicted = [replaced(labels, predicted) for labels in self.predicted]


def _named(labels: Iterable[Label]) -> set[str]:
    return {label for label in labels if isinstance(label, str)}


def match_labels(
    truth: Sequence[str], predicted: Sequence[Sequence[str]], options: LabelOptions, strays: Mapping[str, Gap]
) -> Matching:
    """`strays` are the cells of rows that are no samples."""

    def cleaned(values: Sequence[str]) -> list[Label]:
        return [(value if options.exact_labels else tidy(value)) or Gap.MISSING for value in values]

    matching = Matching(cleaned(truth), [cleaned(values) for values in predicted])
    matching.replace(strays, strays)
    if not options.exact_labels:
        _unify_numbers(matching)
        _unify_spellings(matching)
        _drop_missing_words(
            matching, keep=[tidy(old) for old, _ in (*options.mapping, *options.map_true, *options.map_pred)]
        )
        _unify_booleans(matching)
    if options.shift:
        whole = [label for label in matching.predicted_labels if _is_whole(label)]
        matching.replace({}, {label: str(int(label) + options.shift) for label in whole})
    _apply_choices(matching, options)
    if PADDING not in matching.predicted_labels and not options.exact_labels:
        matching.replace({PADDING: Gap.PADDING}, {})
    return matching


def _is_whole(label: str) -> bool:
    return numeral(label) == label and "." not in label


def _unify_numbers(matching: Matching) -> None:
    true_labels = matching.true_labels
    numbers = {label: number for label in true_labels | matching.predicted_labels if (number := numeral(label))}
    spellings: dict[str, list[str]] = defaultdict(list)
    for label in sorted(true_labels & numbers.keys()):
        spellings[numbers[label]].append(label)
    if any("." in number for number in spellings):
        # Codes such as 250.1: the truth's spellings stand, and 250 beside 250.0 are two of them.
        changes: dict[str, Label] = {
            label: spellings.get(number, [number])[0] for label, number in numbers.items() if label not in true_labels
        }
    else:
        changes = {label: number for label, number in numbers.items() if label != number}
    matching.replace(changes, changes)


def _unify_spellings(matching: Matching) -> None:
    """A stray spelling joins the one true label that it equals, once undressed."""
    true_labels, predicted = matching.true_labels, matching.predicted_labels
    if predicted == true_labels:
        return
    by_case: dict[str, list[str]] = defaultdict(list)
    for label in true_labels:
        by_case[label.casefold()].append(label)
    # Where case tells two classes apart, it does so for all.
    keeps_case = any(
        len(own) > 1 and (len(own[0]) == 1 or len(predicted.intersection(own)) > 1) for own in by_case.values()
    )
    alike: dict[str, list[str]] = defaultdict(list)
    for label in sorted(true_labels):
        alike[label if numeral(label) else undressed(label, keeps_case)].append(label)
    changes: dict[str, Label] = {}
    for key, own in alike.items():
        if len(kept := predicted.intersection(own)) == 1 and not (len(key) == 1 and key.isascii() and key.isalpha()):
            alike[key] = list(kept)
            changes |= {label: alike[key][0] for label in own if label not in kept}
    is_numbered = all(map(_is_whole, true_labels))
    for label in predicted - true_labels:
        key = undressed(label, keeps_case)
        if len(alike.get(key, ())) == 1:
            changes[label] = alike[key][0]
        elif is_numbered and _is_whole(key) and key != label:  # LABEL_4, though no sample is a 4
            changes[label] = key
    matching.respelled = {label for label in changes if label.casefold() not in _BOOLEANS}
    matching.replace(changes, changes)


def _drop_missing_words(matching: Matching, keep: Iterable[str]) -> None:
    true_labels = matching.true_labels
    words = {label for label in true_labels | matching.predicted_labels if is_missing(label)} - set(keep)
    rest = true_labels - words
    among_numbers = bool(rest) and all(numeral(label) or label.casefold() in _BOOLEANS for label in rest)
    gaps: dict[str, Label] = dict.fromkeys(
        (word for word in words if among_numbers or word not in true_labels or word.lower() in SHEET_ERRORS),
        Gap.MISSING,
    )
    matching.replace(gaps, gaps)


def _unify_booleans(matching: Matching) -> None:
    labels = matching.true_labels | matching.predicted_labels
    if labels and len(labels) < 10 and {loose_key(label) for label in labels} <= {"0", "1"}:
        words = any(label.isalpha() for label in matching.true_labels)
        spelling = {"0": "False", "1": "True"} if words else {"0": "0", "1": "1"}
        spelling |= {loose_key(label): label for label in sorted(matching.true_labels) if label.isalpha()}
        changes: dict[str, Label] = {label: spelling[loose_key(label)] for label in labels}
        matching.replace(changes, changes)


def find_label(wanted: str, labels: Sequence[str] | set[str] | dict[str, int]) -> str | None:
    """The label that a user means by typing `wanted`."""
    for spelling in (wanted, tidy(wanted), numeral(tidy(wanted))):
        if spelling in labels:
            return spelling
    alike = [label for label in labels if loose_key(label) == loose_key(tidy(wanted))]
    return alike[0] if len(alike) == 1 else None


def _apply_choices(matching: Matching, options: LabelOptions) -> None:
    """A mapping of one side comes first. Within each, all labels change at once, so two can change places."""
    unknown: list[str] = []

    def changes(mapping: Sequence[tuple[str, str]], labels: set[str]) -> dict[str, Label]:
        known = matching.true_labels | matching.predicted_labels
        found = {old: find_label(old, labels) for old, _ in mapping}
        unknown.extend(old for old, label in found.items() if label is None)
        news = {old: tidy(new) if tidy(new) in known else numeral(tidy(new)) or tidy(new) for old, new in mapping}
        return {label: news[old] or Gap.MISSING for old, label in found.items() if label is not None}

    matching.replace(
        changes(options.map_true, matching.true_labels), changes(options.map_pred, matching.predicted_labels)
    )
    matching.spellings = ordered(matching.true_labels | matching.predicted_labels)
    both = changes(options.mapping, set(matching.spellings))
    matching.replace(both, both)
    labels = matching.true_labels | matching.predicted_labels
    ignored: dict[str, Label] = dict.fromkeys(changes([(label, "") for label in options.ignore], labels), Gap.IGNORED)
    matching.replace(ignored, ignored)
    if unknown:
        text = tr("There is no label {labels} to map or ignore.", labels=quoted(unknown))
        matching.notices.append(Notice("unknown-label", text, (edit_labels(),)))


def ordered(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then text by code point with runs of digits compared as numbers."""

    def key(label: str) -> tuple[int, float, list[tuple[str, int, str]], str]:
        if re.fullmatch(r"[+-]?[0-9]{1,40}(\.[0-9]*)?", label):
            return 0, float(label), [], label
        # A run of digits stands among the other characters where "0" does.
        runs = re.findall(r"([^0-9]*)([0-9]*)", label)[:-1]
        parts = [(text + "0" * bool(digits), len(digits.lstrip("0")), digits.lstrip("0")) for text, digits in runs]
        return 1, 0.0, parts, label

    return sorted(labels, key=key)


def look_alike_notices(matching: Matching, options: LabelOptions) -> list[Notice]:
    groups: dict[str, list[str]] = defaultdict(list)
    true_labels, predicted = matching.true_labels, matching.predicted_labels
    for label in sorted(true_labels | predicted):
        plain = unicodedata.normalize("NFKC", label).casefold().strip("\"'*").rstrip(".。!,;: ")
        plain = re.sub(r"(?<=\w)[\s_-]+(?=\D)", " ", plain)
        groups[(plain.lstrip("0") or "0") if plain.isdigit() else plain or label].append(label)
    # Single letters in both cases are the classes of character recognition, not slips.
    alike = [g for g in groups.values() if len(g) > 1 and not all(len(x) == 1 and x.isascii() for x in g)]
    if not alike or options.exact_labels:
        return []
    merges = []
    for group in alike:
        kept = max(group, key=lambda label: (label in true_labels, label in predicted, -len(label), label))
        merges += [(label, kept) for label in group if label != kept]
    text = tr(
        "These labels look alike, but are counted as different classes: {groups}.",
        groups=listing((" / ".join(group) for group in alike), 12),
    )
    brief = tr(
        "Some labels look alike but are counted apart, such as {group}.", group=shorten(" / ".join(alike[0][:2]))
    )
    merge = Remedy(
        tr("Merge them"), {"mapping": (*((old, dict(merges).get(new, new)) for old, new in options.mapping), *merges)}
    )
    return [Notice("look-alike-labels", text, (merge, edit_labels()), brief)]


def shift_notices(matching: Matching) -> list[Notice]:
    sides = matching.true_labels, matching.predicted_labels
    if not all(side and all(map(_is_whole, side)) for side in sides):
        return []
    true, predicted = ([int(label) for label in side] for side in sides)
    shift = min(true) - min(predicted)
    if len(true) < 2 or {min(true), min(predicted)} != {0, 1} or max(true) - max(predicted) != shift:
        return []
    text = tr(
        "The true labels run from {true_from} to {true_to}, but the predictions from {from_} to {to}. "
        "One side may be counted from 1 and the other from 0.",
        true_from=min(true),
        true_to=max(true),
        from_=min(predicted),
        to=max(predicted),
    )
    return [Notice("shifted-labels", text, (Remedy(tr("Shift the predictions"), {"shift": shift}),))]
