"""One model, evaluated: its predictions at the threshold in force, and their counts."""

from dataclasses import dataclass
from functools import cached_property

from clfreport_gui.core.counts import Counts, count
from clfreport_gui.core.predictions import Array, Labels, Model, Predictions
from clfreport_gui.core.scoring import Scoring, Threshold
from clfreport_gui.core.tags import Spans
from clfreport_gui.goals import Goal


@dataclass(frozen=True)
class Cut:
    """Where a model's scores are cut, and how that came about."""

    at: Threshold
    goal: Goal | None = None
    is_flattering: bool = False  # tuned on rows that it is judged on
    shared: tuple[int, ...] = ()  # labels that could not be tuned on their own


@dataclass(frozen=True, eq=False)
class Entities:
    """Where the rows of an evaluation of entities come from."""

    tokens: "Evaluation"
    anchors: Array  # the first token of each row
    true: Spans
    predicted: Spans
    scheme: str | None  # if it is read strictly


@dataclass(frozen=True, eq=False)
class Evaluation:
    predictions: Predictions
    model: Model
    scoring: Scoring | None
    cut: Cut | None  # None where given labels, or the highest score, decide
    counts: Counts
    entities: Entities | None = None
    sample: "Evaluation | None" = None  # where the rows are weighed to stand for a population: them as they are

    @property
    def threshold(self) -> float | None:
        """None too where each label has its own."""
        return self.cut.at if self.cut and not isinstance(self.cut.at, tuple) else None

    def threshold_of(self, code: int | None) -> float | None:
        if self.cut and isinstance(self.cut.at, tuple) and self.model.scores:
            return dict(zip(self.model.scores.classes, self.cut.at, strict=True)).get(code or 0)
        return self.threshold

    @property
    def from_scores(self) -> bool:
        return self.model.predicted is None or self.cut is not None

    @property
    def strays(self) -> Array | None:
        return None if self.from_scores else self.model.strays

    @cached_property
    def predicted(self) -> Labels:
        """Each row's prediction. Moving the threshold needs only counts, so this waits until it is asked for."""
        if self.scoring and self.from_scores:
            return self.scoring.decide(self.cut.at if self.cut else None)
        return self.model.predicted


def evaluate(predictions: Predictions, model: Model, scoring: Scoring | None, cut: Cut | None) -> Evaluation:
    """Given predictions stand unless there is a `cut` and scores to apply it to."""
    if scoring is None or not scoring.takes_threshold:
        cut = None
    elif cut is None and model.predicted is None and (natural := scoring.scores.natural_threshold) is not None:
        # Counted from the rows, since the scores may never have to be sorted.
        return Evaluation(predictions, model, scoring, Cut(natural), count(predictions, scoring.decide(natural)))
    if scoring and (cut or model.predicted is None):
        return Evaluation(predictions, model, scoring, cut, scoring.counts_at(cut.at if cut else None))
    return Evaluation(predictions, model, scoring, None, count(predictions, model.predicted, model.strays))
