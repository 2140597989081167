"""The bundled examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clfreport_gui.messages import ASSETS, mark, tr
from clfreport_gui.request import Source


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    choices: Mapping[str, Any] = field(default_factory=dict)
    names: tuple[str, ...] = ()  # labels that are shown in the user's language

    def in_this_language(self) -> dict[str, Any]:
        names = tuple((label, tr(label)) for label in self.names if tr(label) != label)
        given = {"target_names": tuple(map(tr, own))} if (own := self.choices.get("target_names")) else {}
        return {**self.choices, **given, "names": names}

    def source(self) -> Source:
        return Source.at(ASSETS / "examples" / self.file)


_LAND = mark("crop"), mark("forest"), mark("grass"), mark("urban"), mark("water"), mark("wetland")
_SHAPES = mark("circle"), mark("hexagon"), mark("square"), mark("star"), mark("triangle")
EXAMPLES = (
    Example("land-cover.csv", mark("Land cover: six classes, with probabilities"), names=_LAND),
    Example("shapes.csv", mark("Shapes: images, and the mistakes among them"), names=_SHAPES),
    Example("spam-filters.csv", mark("Spam filters: three models to compare"), names=(mark("ham"), mark("spam"))),
    Example("cross-validation.csv", mark("Cross-validation: three models, 15 runs each")),
    Example(
        "diagnosis.csv",
        mark("Diagnosis: two tests and a marker"),
        {"true": "biopsy", "pred": ("ultrasound", "MRI"), "score": ("CA125",), "terms": "medicine"},
        (mark("benign"), mark("malignant")),
    ),
    Example("entities.conll", mark("Named entities: tagged sentences")),
    Example("answers.csv", mark("A language model's free-form answers")),
    Example("dogs.csv", mark("Dogs and cats: precision and recall"), {"positive": "dog"}, (mark("cat"), mark("dog"))),
    Example(
        "search.csv", mark("A search engine's results"), {"positive": "relevant"}, (mark("relevant"), mark("other"))
    ),
    Example("ten-samples.csv", mark("Ten samples: TP, FP, FN and TN")),
    Example(
        "three-classes.csv",
        mark("Three classes: averages"),
        {"target_names": (mark("class 0"), mark("class 1"), mark("class 2"))},
    ),
    Example("four-samples.csv", mark("Four samples, in Chinese")),
)
