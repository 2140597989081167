"""The parts of an explanation, and the phrases that all explanations share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clfreport_gui.core.bootstrap import DRAWS, Interval
from clfreport_gui.core.formatting import Numbers, amount_text, ratio_text
from clfreport_gui.core.intervals import SMALL_SUPPORT, is_auc_symmetric, why_none
from clfreport_gui.core.measures import is_share
from clfreport_gui.core.metrics import METRICS, Metric
from clfreport_gui.core.population import UNMOVED_BY_PREVALENCE
from clfreport_gui.core.result import Result
from clfreport_gui.core.terms import Terms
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
    numbers: Numbers

    @property
    def digits(self) -> int:
        return max(self.numbers.digits, 3)

    @property
    def terms(self) -> Terms:
        return self.result.report.terms

    def share(self, value: float) -> str:
        return self.numbers.at_least(3).text(value)

    def ratio(self, value: float) -> str:
        return ratio_text(value, self.digits)

    def amount(self, value: float) -> str:
        return amount_text(value, 1 if self.result.report.counts.sample and value > 10 else self.digits)

    def samples(self, amount: float) -> str:
        if self.result.report.counts.by_area:
            return tr("{amount} units of area", amount=self.amount(amount))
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
        counts = self.result.report.counts
        if counts.by_area:
            return [tr("Each sample stands for an equal part of the area of its map class.")]
        if counts.sample:
            return [tr("The samples are weighed so that the positive class has the given prevalence.")]
        return [tr("Each sample counts as much as its weight.")] if counts.weighted else []

    def worked(self, metric: Metric, amounts: Mapping[str, float], value: float) -> Step:
        """Precision = TP / (TP + FP) = 5 / (5 + 3) = 0.625"""
        result = self.share(value) if metric.is_share else self.ratio(value) if metric.is_ratio else self.amount(value)
        symbols = metric.formula({key: key.upper() for key in amounts})
        numbers = metric.formula({key: self.amount(amount) for key, amount in amounts.items()})
        if metric.is_ratio and (value != value or not any(amounts[key] for key in metric.involves)):
            result = tr("undefined")
        return tuple(dict.fromkeys([self.terms.say(metric.title), symbols, numbers, result]))

    def interval_notes(self, interval: Interval | None, *, resampled: bool, key: str = "") -> list[str]:
        report = self.result.report
        if interval is None:
            steady = tr("There is no interval: resampling these rows always gives the same value.")
            reason = why_none(report.counts) if resampled or report.counts.weighted else None
            return [reason or steady] if reason or resampled else []
        write = self.amount if key == "area" else self.share if is_share(key) else self.ratio
        notes = [
            tr(
                "95% interval: {low} to {high} ({method}). Intervals made this way hold the model's real value "
                "about 95 times in 100, if the rows are independent and the model is fixed. "
                "They don't cover retraining, or data from elsewhere.",
                low=write(interval[0]),
                high=write(interval[1]),
                method=self._method(key, resampled=resampled),
            )
        ]
        small = (name for name, n in zip(report.names, report.values["support"], strict=True) if n < SMALL_SUPPORT)
        if resampled and not report.counts.sample and (classes := quoted(small)):
            notes.append(
                tr(
                    "Don't lean on it: with fewer than {least} samples of {classes}, it may be too narrow.",
                    least=SMALL_SUPPORT,
                    classes=classes,
                )
            )
        return notes

    def _method(self, key: str, *, resampled: bool) -> str:
        counts = self.result.report.counts
        if counts.by_area:
            return tr("Olofsson et al. 2014")
        if key == "roc_auc" and (delong := self.result.delong()):
            return tr("DeLong") if is_auc_symmetric(delong[0], delong[2]) else tr("DeLong, on the logit scale")
        if counts.is_clustered or key in ORDINAL:
            return tr("jackknife")
        if key in METRICS and not METRICS[key].is_share:
            return tr("Simel's log method")
        if counts.sample and key in ("precision", "npv") and not resampled:
            return tr("Mercaldo's logit method")
        if counts.sample and (resampled or key not in UNMOVED_BY_PREVALENCE):
            return tr("{draws} draws of each class's rates", draws=f"{DRAWS:,}")
        return tr("bootstrap, {draws} draws", draws=f"{DRAWS:,}") if resampled else tr("Wilson")
