"""The distinct answers of the model on show, as a pattern would read them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfreport_gui.inputs.build.answers import Found
from clfreport_gui.inputs.build.rewording import read_answers, true_labels
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.pipeline.analysis import Analysis


@dataclass(frozen=True)
class Answer:
    text: str
    rows: int
    found: Found


@dataclass(frozen=True)
class Answers:
    labels: Sequence[str]
    listed: Sequence[Answer]  # the most frequent first


def listed_answers(analysis: Analysis, pattern: str) -> Answers:
    """Without the user's own choices, which the editor lays over them."""
    loaded, evaluation = analysis.dataset.loaded, analysis.result.evaluation
    field = loaded.roles.models[evaluation.model.place].field
    truth, cells = loaded.labels[loaded.roles.truth], loaded.labels[field]
    assert isinstance(truth, Coded)
    assert isinstance(cells, Coded)
    options = replace(analysis.request.labelling, answer_pattern=pattern or None, map_pred=(), known_only=True)
    labels = true_labels(truth, options)
    found = read_answers(cells, labels, options) or []
    codes = loaded.aligned(field.table, cells.recode(), -1)[
        evaluation.predictions.source_rows(np.arange(len(evaluation.predictions)))
    ]
    times = np.bincount(codes[codes >= 0], minlength=len(found))
    order = np.argsort(-times, kind="stable")[: np.count_nonzero(times)].tolist()
    return Answers(labels, [Answer(cells.values[place].strip(), int(times[place]), found[place]) for place in order])
