"""Binds the labels and names that the user gives to the classes in the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfreport_gui.core.counts import Counts
from clfreport_gui.core.predictions import Predictions
from clfreport_gui.inputs.build.labels import find_label
from clfreport_gui.messages import UserError, quoted, tr
from clfreport_gui.request import ReportOptions


@dataclass(frozen=True)
class Naming:
    labels: tuple[str, ...]  # by code: the classes, "no prediction", then labels that the data lacks
    names: tuple[str, ...]
    codes: tuple[int, ...] | None  # the classes to report, if the user chose them


def name_classes(predictions: Predictions, counts: Sequence[Counts], options: ReportOptions) -> Naming:
    code_of = {label: code for code, label in enumerate([*predictions.classes, ""])}
    codes = None
    if options.labels is not None:
        chosen = [find_label(label, code_of) or label for label in options.labels if label]
        if not any(label in code_of for label in chosen):
            raise UserError(
                tr(
                    "None of the labels {labels} is in the data. Choose among {classes}.",
                    labels=quoted(options.labels),
                    classes=quoted(predictions.classes, 12),
                )
            )
        codes = tuple(code_of.setdefault(label, len(code_of)) for label in dict.fromkeys(chosen))
    names = list(code_of)
    names[len(predictions.classes)] = (
        tr("(invalid)") if any(own.has_answers for own in predictions.models) else tr("(no prediction)")
    )
    if options.target_names:
        listed = codes or np.flatnonzero(np.any([count.present for count in counts], axis=0)).tolist()
        named = by_position(options.target_names, [names[code] for code in listed])
        for code, name in zip(listed, named, strict=True):
            names[code] = name
    for label, name in options.names:
        if found := find_label(label, code_of):
            names[code_of[found]] = name
    return Naming(tuple(code_of), tuple(names), codes)


def with_names(options: ReportOptions, names: Sequence[str], classes: Sequence[str]) -> ReportOptions:
    """The names that came with the data stand where the user has given none."""
    return replace(options, names=(*zip(classes, by_position(names, classes), strict=True), *options.names))


def by_position(names: Sequence[str], labels: Sequence[str]) -> Sequence[str]:
    """A name for each label."""
    if len(names) == len(labels):
        return names
    # A model's full list of names also fits a test set that lacks some of its numbered classes.
    numbered = {str(place): name for place, name in enumerate(names)}
    if "0" in labels and all(label in numbered for label in labels):
        return [numbered[label] for label in labels]
    raise UserError(
        tr(
            "There are {names} names for {count} classes ({classes}). Give one name for each, in that order.",
            names=len(names),
            count=len(labels),
            classes=quoted(labels, 8),
        )
    )
