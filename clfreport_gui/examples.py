"""The bundled examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clfreport_gui.messages import ASSETS, mark
from clfreport_gui.request import Source


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    choices: Mapping[str, Any] = field(default_factory=dict)

    def source(self) -> Source:
        return Source.at(ASSETS / "examples" / self.file)


EXAMPLES = (
    Example("land-cover.csv", mark("Land cover: six classes, with probabilities")),
    Example("spam-filters.csv", mark("Spam filters: three models to compare")),
    Example("cross-validation.csv", mark("Cross-validation: three models, 15 runs each")),
    Example(
        "diagnosis.csv",
        mark("Diagnosis: two tests and a marker"),
        {"true": "biopsy", "pred": ("ultrasound", "MRI"), "score": ("CA125",), "terms": "medicine"},
    ),
    Example("entities.conll", mark("Named entities: tagged sentences")),
    Example("answers.csv", mark("A language model's free-form answers")),
    Example("dogs.csv", mark("Dogs and cats: precision and recall")),
    Example("search.csv", mark("A search engine's results")),
    Example("ten-samples.csv", mark("Ten samples: TP, FP, FN and TN")),
    Example(
        "three-classes.csv",
        mark("Three classes: averages"),
        {"target_names": ("class 0", "class 1", "class 2")},
    ),
    Example("four-samples.csv", mark("Four samples, in Chinese")),
)
