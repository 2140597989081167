"""One model, evaluated: its predictions at the threshold in force, and their counts."""

from dataclasses import dataclass
from functools import cached_property

from clfreport_gui.core.counts import Counts, count
from clfreport_gui.core.predictions import Array, Labels, Model, Predictions
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.core.tags import Spans
from clfreport_gui.messages import Question, Remedy, tr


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
    threshold: float | None  # None where given labels, or the highest score, decide
    counts: Counts
    entities: Entities | None = None

    @property
    def from_scores(self) -> bool:
        return self.model.predicted is None or self.threshold is not None

    @property
    def strays(self) -> Array | None:
        return None if self.from_scores else self.model.strays

    @cached_property
    def predicted(self) -> Labels:
        """Each row's prediction. Moving the threshold needs only counts, so this waits until it is asked for."""
        return self.scoring.decide(self.threshold) if self.scoring and self.from_scores else self.model.predicted


def evaluate(predictions: Predictions, model: Model, scoring: Scoring | None, threshold: float | None) -> Evaluation:
    """Given predictions stand unless there is a `threshold` and scores to apply it to."""
    if scoring is None or not scoring.takes_threshold:
        threshold = None
    elif threshold is None and model.predicted is None:
        threshold = scoring.scores.natural_threshold
        if threshold is None:
            raise Question(
                tr(
                    "The scores in “{model}” run from {low} to {high}, so they are neither probabilities nor logits. "
                    "From which score is a sample positive?",
                    model=model.name,
                    low=f"{scoring.range[0]:g}",
                    high=f"{scoring.range[1]:g}",
                ),
                Remedy(tr("Set the threshold…"), opens="threshold"),
            )
        return Evaluation(predictions, model, scoring, threshold, count(predictions, scoring.decide(threshold)))
    if scoring and (threshold is not None or model.predicted is None):
        return Evaluation(predictions, model, scoring, threshold, scoring.counts_at(threshold))
    return Evaluation(predictions, model, scoring, None, count(predictions, model.predicted, model.strays))
