"""Conditions on the numbers, such as `macro_f1>=0.9` or `recall[spam]>=0.8`."""

import operator
import re
from dataclasses import dataclass
from math import isnan, nan
from typing import Self

from clfreport_gui.core.measures import mean_and_sd
from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.scoring import AREAS, MEASURES
from clfreport_gui.messages import UserError, tr
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.browsing.lookups import class_code
from clfreport_gui.request import MEASURE_TITLES

_CHECK = re.compile(
    r"\s*([\w.-]+?)\s*(?:\[(.+)\])?\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)(%?)\s*", re.DOTALL
)
_HOLDS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Check:
    text: str
    measure: str
    label: str | None
    sign: str
    bound: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        if not (found := _CHECK.fullmatch(text)):
            raise ValueError("must be like 'macro_f1>=0.9' or 'recall[spam]>=0.8', in quotes")
        measure = found[1].lower().replace("-", "_").replace("f1_score", "f1")
        known = [*METRICS, *AREAS] if found[2] else list(MEASURE_TITLES | MEASURES)
        if measure not in known and measure not in METRICS:
            raise ValueError(f"no measure {measure!r}; choose from {', '.join(known)}")
        return cls(text.strip(), measure, found[2], found[3], float(found[4]) / (100 if found[5] else 1))

    def failure(self, analysis: Analysis) -> str | None:
        try:
            value = self._value(analysis)
        except UserError as error:
            return tr("{check} fails. {cause}", check=self.text, cause=error)
        if isnan(value):
            return tr("{check} fails: the value is undefined.", check=self.text)
        # Rounding in the last bits must not fail 0.9 >= 0.9.
        if _HOLDS[self.sign](round(value, 12), round(self.bound, 12)):
            return None
        is_near = abs(value - self.bound) < 1e-4
        return tr("{check} fails: the value is {value}.", check=self.text, value=f"{value:.{12 if is_near else 4}g}")

    def _value(self, analysis: Analysis) -> float:
        """The one that the report shows: of the runs pooled or, with their spread, their mean."""
        result, key = analysis.result, self.measure
        if self.label is None and key not in METRICS:
            if key in analysis.possible_measures:
                return float(mean_and_sd(result.by_run(key))[0]) if result.spreads else result.value_of(key)
            if key.startswith("micro"):
                return result.value_of(key)
            return measures.overall.get(key, nan) if (measures := result.measures()) else nan
        code = result.positive if self.label is None else class_code(analysis, self.label)
        if code is None:
            raise UserError(tr("There is no positive class. Name one, as in {measure}[LABEL].", measure=key))
        if code >= len(result.report.counts.present) or (key in METRICS and not result.report.counts.can_give(key)):
            return nan
        if key in AREAS:
            return float(measures.areas[key][code]) if (measures := result.measures()) and measures.areas else nan
        if result.spreads and key in result.spreads.classes:
            return float(result.spreads.classes[key][0][code])
        counts = result.report.counts.of_samples if key == "support" else result.report.counts
        return float(METRICS[key].compute(counts.outcomes.of(code)))
