"""Decides which spellings are the same class. It works on distinct values, never on rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain

from clfreport_gui.inputs.cells import is_missing, loose_key, numeral, tidy
from clfreport_gui.messages import Notice, Remedy, edit_labels, listing, quoted, tr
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
    recased: set[str] = field(default_factory=set)  # predictions taken for a true label in another case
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
    mapping = {tidy(old): tidy(new) for old, new in options.mapping}
    if not options.exact_labels:
        _unify_numbers(matching)
        _unify_case(matching)
        _drop_missing_words(matching, keep=mapping)
        _unify_booleans(matching)
    if options.shift:
        whole = [label for label in matching.predicted_labels if _is_whole(label)]
        matching.replace({}, {label: str(int(label) + options.shift) for label in whole})
    matching.spellings = ordered(matching.true_labels | matching.predicted_labels)
    _apply_choices(matching, mapping, options.ignore)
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


def _unify_case(matching: Matching) -> None:
    true_labels = matching.true_labels
    by_case = {label.casefold(): label for label in true_labels}
    if len(by_case) < len(true_labels):
        return
    changes: dict[str, Label] = {
        label: by_case[label.casefold()]
        for label in matching.predicted_labels - true_labels
        if label.casefold() in by_case
    }
    matching.recased = {label for label in changes if label.casefold() not in _BOOLEANS}
    matching.replace({}, changes)


def _drop_missing_words(matching: Matching, keep: Iterable[str]) -> None:
    true_labels = matching.true_labels
    words = {label for label in true_labels | matching.predicted_labels if is_missing(label)} - set(keep)
    rest = true_labels - words
    among_numbers = bool(rest) and all(numeral(label) or label.casefold() in _BOOLEANS for label in rest)
    gaps: dict[str, Label] = dict.fromkeys(words if among_numbers else words - true_labels, Gap.MISSING)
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


def _apply_choices(matching: Matching, mapping: dict[str, str], ignore: Sequence[str]) -> None:
    labels = matching.true_labels | matching.predicted_labels
    unknown = [old for old in mapping if find_label(old, labels) is None]
    changes: dict[str, Label] = {
        found: (new if new in labels else numeral(new) or new) or Gap.MISSING
        for old, new in mapping.items()
        if (found := find_label(old, labels)) is not None
    }
    matching.replace(changes, changes)
    labels = matching.true_labels | matching.predicted_labels
    unknown += [label for label in ignore if find_label(label, labels) is None]
    changes = {found: Gap.IGNORED for label in ignore if (found := find_label(label, labels)) is not None}
    matching.replace(changes, changes)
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
        groups=listing(" / ".join(f"“{label}”" for label in group) for group in alike),
    )
    merge = Remedy(tr("Merge them"), {"mapping": (*options.mapping, *merges)})
    return [Notice("look-alike-labels", text, (merge, edit_labels()))]


def shift_notices(matching: Matching) -> list[Notice]:
    sides = matching.true_labels, matching.predicted_labels
    if not all(side and all(map(_is_whole, side)) for side in sides):
        return []
    true, predicted = ([int(label) for label in side] for side in sides)
    shift = min(true) - min(predicted)
    if {min(true), min(predicted)} != {0, 1} or max(true) - max(predicted) != shift:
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


def separator_notices(matching: Matching) -> list[Notice]:
    """Where cells such as "art|law" stand beside "art" and "law", they may be lists."""
    labels = matching.true_labels | matching.predicted_labels
    for separator in "|;,、 ":
        lists = sorted(label for label in labels if separator in label)
        parts = {part.strip() for label in lists for part in label.split(separator)}
        if lists and 2 * len(parts & labels) > len(parts):
            text = tr("Labels such as {labels} are each counted as one class.", labels=quoted(lists, 2))
            split = Remedy(tr("Split them into several labels"), {"label_separator": separator})
            return [Notice("joined-labels", text, (split,))]
    return []
