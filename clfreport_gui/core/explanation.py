"""The parts of an explanation, and the phrases that all explanations share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from clfreport_gui.core.bootstrap import DRAWS, Interval
from clfreport_gui.core.formatting import amount_text, ratio_text
from clfreport_gui.core.intervals import SMALL_SUPPORT, why_none
from clfreport_gui.core.metrics import Metric
from clfreport_gui.core.result import Result
from clfreport_gui.messages import quoted, tr, trn
from clfreport_gui.request import ORDINAL

Step = tuple[str, ...]  # expressions that are equal, from a name to its value


@dataclass(frozen=True)
class Explanation:
    title: str
    sentence: str
    steps: Sequence[Step]
    notes: Sequence[str]
    value: float
    class_name: str | None = None
    amounts: Mapping[str, float] | None = None  # the class's TP, FP, FN and TN

    def lines(self) -> list[str]:
        return [self.title, self.sentence, *("  " + " = ".join(step) for step in self.steps), *self.notes]


@dataclass(frozen=True)
class Wording:
    result: Result
    digits: int

    def ratio(self, value: float) -> str:
        return ratio_text(value, self.digits)

    def amount(self, value: float) -> str:
        return amount_text(value, self.digits)

    def samples(self, amount: float) -> str:
        if self.result.report.counts.weighted:
            return tr("{amount} weighted samples", amount=self.amount(amount))
        if self.result.report.counts.background:
            return trn("{count} entity", "{count} entities", round(amount))
        return trn("{count} sample", "{count} samples", round(amount))

    @property
    def amount_notes(self) -> list[str]:
        pooled = tr("This is worked out on all the runs pooled. The report shows the mean over the runs.")
        return [*([pooled] if self.result.spreads else []), *self._weight_notes]

    @property
    def _weight_notes(self) -> list[str]:
        weighted = self.result.report.counts.weighted
        return [tr("Each sample counts as much as its weight.")] if weighted else []

    def worked(self, metric: Metric, amounts: Mapping[str, float], value: float) -> Step:
        """Precision = TP / (TP + FP) = 5 / (5 + 3) = 0.625"""
        result = self.ratio(value) if metric.is_ratio else self.amount(value)
        symbols = _formula(metric, {key: key.upper() for key in amounts})
        numbers = _formula(metric, {key: self.amount(amount) for key, amount in amounts.items()})
        if metric.is_ratio and not any(amounts[key] for key in metric.involves):
            result = tr("undefined")
        return tuple(dict.fromkeys([tr(metric.title), symbols, numbers, result]))

    def interval_notes(self, interval: Interval | None, *, resampled: bool, key: str = "") -> list[str]:
        report = self.result.report
        if interval is None:
            steady = tr("There is no interval: resampling these rows always gives the same value.")
            reason = why_none(report.counts) if resampled or report.counts.weighted else None
            return [reason or steady] if reason or resampled else []
        notes = [
            tr(
                "95% interval: {low} to {high} ({method}). Intervals made this way hold the model's true value "
                "about 95 times in 100, if the rows are independent and the model is fixed. "
                "They don't cover retraining, or data from elsewhere.",
                low=self.ratio(interval[0]),
                high=self.ratio(interval[1]),
                method=tr("jackknife")
                if report.counts.is_clustered or key in ORDINAL
                else tr("bootstrap, {draws} draws", draws=f"{DRAWS:,}")
                if resampled
                else tr("Wilson"),
            )
        ]
        small = (name for name, n in zip(report.names, report.values["support"], strict=True) if n < SMALL_SUPPORT)
        if resampled and (classes := quoted(small)):
            notes.append(
                tr(
                    "Don't lean on it: with fewer than {least} samples of {classes}, it may be too narrow.",
                    least=SMALL_SUPPORT,
                    classes=classes,
                )
            )
        return notes


def _formula(metric: Metric, terms: Mapping[str, str]) -> str:
    def summed(keys: Sequence[str]) -> list[str]:
        runs = ((key, len(list(run))) for key, run in groupby(sorted(keys, key=[*metric.top, *terms].index)))
        return [terms[key] if times == 1 else f"{times} × {terms[key]}" for key, times in runs]

    top = " + ".join(summed(metric.top))
    bottom = " + ".join(summed([key for group in metric.bottom for key in group]))
    return f"{top} / ({bottom})" if bottom else top
