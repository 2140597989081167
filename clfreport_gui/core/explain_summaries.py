"""Explanations of the rows below the classes."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.explanation import Explanation, Step, Wording
from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.intervals import FEWEST_FOR_AUC, accuracy_interval
from clfreport_gui.core.measures import is_share
from clfreport_gui.core.metrics import METRICS, OUTCOMES, SUMMARIES, Metric, filled
from clfreport_gui.core.ordinal import distances
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import ordinal_sums
from clfreport_gui.messages import shorten, tr, trn
from clfreport_gui.request import ORDINAL

_MOST_TERMS = 12


def explain_summary(words: Wording, key: str, column: str) -> Explanation | None:
    report, summary = words.result.report, SUMMARIES[key]
    if key not in report.averages and key not in report.overall:
        return None
    if report.summary_value(key, column) is None:
        column = "f1"
    metric, value = METRICS[column], report.summary_value(key, column)
    assert value is not None
    title, sentence, notes = words.terms.say(summary.title), tr(summary.description), []
    if key == "accuracy" and report.multilabel:
        title = tr("Exact match")
    if column == "support" and key in report.overall:
        samples = (
            trn("{count} sample", "{count} samples", round(value)) if report.counts.sample else words.samples(value)
        )
        return Explanation(tr(metric.title), tr("This number is about all {samples}.", samples=samples), [], [], value)
    if column == "support":
        title, sentence = tr(metric.title), tr("The supports of the classes above, added up.")
        supports = [words.amount(amount) for amount in report.values["support"]]
        steps: list[Step] = [(title, _summed(supports), words.amount(value))]
        return Explanation(title, sentence, steps, words.amount_notes, value)
    if key in report.averages:
        title = tr("{metric}, {average}", metric=words.terms.say(metric.title), average=title)
        steps = _average_steps(words, key, metric, value)
        if key in ("macro", "weighted") and report.undefined[column].any():
            left_out = np.isnan(report.zero_division)
            notes.append(
                tr("Undefined values are left out.")
                if left_out
                else tr("Undefined values count as {value}.", value=f"{report.zero_division:g}")
            )
    elif np.isnan(report.overall[key]):
        sentence = tr(
            "It is undefined when the truth or the predictions have only one class, so {value} is shown instead.",
            value=f"{value:g}",
        )
        steps = []
    else:
        special, steps = _overall_steps(words, key, value)
        sentence = special or sentence
    intervals = words.result.intervals
    if key == "accuracy":
        notes += words.interval_notes(accuracy_interval(report.counts), resampled=False, key=key)
    elif intervals and key != "majority":
        notes += words.interval_notes(intervals.summaries.get((key, column)), resampled=True, key=key)
    return Explanation(title[:1].upper() + title[1:], sentence, steps, [*notes, *words.amount_notes], value)


def explain_auc(words: Wording) -> Explanation | None:
    result, scoring = words.result, words.result.evaluation.scoring
    if not (scoring and scoring.scores.classes):
        return None
    value, notes = result.value_of("roc_auc"), []
    if not scoring.scores.is_binary:
        sentence = tr(
            "The mean, over the classes, of the chance that a sample of the class scores higher for it than "
            "one of the rest does. It needs no threshold: 0.5 is guessing, and 1 is perfect."
        )
        return Explanation(tr("Macro ROC AUC"), sentence, [(tr("Macro ROC AUC"), words.ratio(value))], [], value)
    negative, positive = (shorten(result.report.all_names[code]) for code in scoring.scores.classes)
    sentence = tr(
        "Take one sample of {positive} and one of {negative}. The AUC is the chance that the scores put them in "
        "the right order. It needs no threshold: 0.5 is guessing, and 1 is perfect.",
        positive=positive,
        negative=negative,
    )
    ranking = scoring.ranking(scoring.scores.classes[1])
    sizes = ranking.members.total, ranking.others.total
    in_order = amount_text(round(np.nan_to_num(value) * sizes[0] * sizes[1], 1), 1)
    numbers = f"{in_order} / ({' × '.join(map(words.amount, sizes))})"
    step = tr("ROC AUC"), tr("pairs in the right order, a tie as half / all pairs"), numbers, words.ratio(value)
    if result.delong():
        few = tr("An interval needs {least} samples of each class, and some out of order.", least=FEWEST_FOR_AUC)
        notes = words.interval_notes(result.interval_of("roc_auc"), resampled=False, key="roc_auc") or [few]
    return Explanation(tr("ROC AUC"), sentence, [step] if all(sizes) else [], [*notes, *words.amount_notes], value)


def _summed(terms: Sequence[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:3], "…", terms[-1]])


def _mean_step(words: Wording, name: str, values: Array, weights: Array | None, result: float) -> Step:
    known = ~np.isnan(values)
    values = values[known]
    weights = None if weights is None or not weights[known].any() else weights[known]
    if not len(values):
        return name, tr("undefined")
    shown = np.arange(len(values)) if len(values) <= _MOST_TERMS else np.r_[:_MOST_TERMS, len(values) - 1]
    if weights is None:
        terms, top, bottom = [words.ratio(values[place]) for place in shown], values.sum(), float(len(values))
    else:
        terms = [f"{words.amount(weights[place])} × {words.ratio(values[place])}" for place in shown]
        top, bottom = values @ weights, weights.sum()
    divisor = words.amount(bottom)
    return name, f"({_summed(terms)}) / {divisor}", f"{words.ratio(top)} / {divisor}", words.share(result)


def _average_steps(words: Wording, key: str, metric: Metric, value: float) -> list[Step]:
    report, name = words.result.report, tr(SUMMARIES[key].title)
    if key == "micro":
        pooled = report.outcomes.pooled()
        return [words.worked(metric, {outcome: float(getattr(pooled, outcome)) for outcome in OUTCOMES}, value)]
    if key == "samples" and report.counts.sets:
        rows, amounts = report.counts.sets.per_sample(report.codes[report.codes < len(report.counts.present)])
        distinct, places = np.unique(filled(metric.compute(rows), report.zero_division), return_inverse=True)
        return [_mean_step(words, name, distinct, np.bincount(places, amounts), value)]
    weights = report.outcomes.tp + report.outcomes.fn if key == "weighted" else None
    return [_mean_step(words, name, report.values[metric.key], weights, value)]


def _ordinal_steps(words: Wording, key: str, result: str) -> list[Step]:
    report, name = words.result.report, tr(SUMMARIES[key].title)
    sums, places = ordinal_sums(report.counts, report.all_labels, words.result.basis.codes)
    if key in ("mae", "within_one"):
        formula = tr("sum of the distances / all") if key == "mae" else tr("at most one step off / all")
        return [
            (
                name,
                formula,
                f"{words.amount(sums[0 if key == 'mae' else 2])} / {words.amount(report.counts.total)}",
                result,
            )
        ]
    observed, expected = (words.ratio(float(own)) for own in distances(key, sums, places))
    formula = (
        tr("1 − mean distance / that by chance")
        if key == "kappa_linear"
        else tr("1 − mean squared distance / that by chance")
    )
    return [(name, formula, f"1 − {observed} / {expected}", result)]


def _overall_steps(words: Wording, key: str, value: float) -> tuple[str | None, list[Step]]:
    """A sentence, where there is a better one than the description, and the calculation."""
    report = words.result.report
    counts, margins, name = report.counts, report.counts.margins, words.terms.say(SUMMARIES[key].title)
    total, result = words.amount(counts.total), words.share(value) if is_share(key) else words.ratio(value)
    if key == "accuracy":
        name = tr("Exact match") if report.multilabel else name
        sentence = trn(
            "Of the {samples}, {part} was predicted exactly right.",
            "Of the {samples}, {part} were predicted exactly right.",
            1 if counts.correct == 1 else 2,
            samples=trn("{count} token", "{count} tokens", counts.samples)
            if counts.background
            else words.samples(counts.total),
            part=words.amount(counts.correct),
        )
        if own := words.terms.sentences.get(key):
            sentence = tr(own, samples=words.samples(counts.total), part=words.amount(counts.correct))
        return sentence, [(name, words.terms.say("right / all"), f"{words.amount(counts.correct)} / {total}", result)]
    if key in ORDINAL:
        return None, _ordinal_steps(words, key, result)
    if key == "majority":
        largest = int(margins.true.argmax())
        sentence = tr(
            "Always guessing {name} would be right for {part} of the {samples}. A useful model beats that.",
            name=shorten(report.all_names[largest]),
            part=words.amount(margins.true[largest]),
            samples=words.samples(counts.total),
        )
        return sentence, [(name, f"{words.amount(margins.true[largest])} / {total}", result)]
    if key == "balanced_accuracy":
        return None, [_mean_step(words, name, METRICS["recall"].compute(counts.outcomes), None, value)]
    accuracy, chance = words.ratio(float(margins.accuracy)), words.ratio(float(margins.chance))
    by_chance = tr("chance"), words.terms.say("Σ true share × predicted share"), chance
    if key == "kappa":
        formula, numbers = (
            words.terms.say("(accuracy − chance) / (1 − chance)"),
            f"({accuracy} − {chance}) / (1 − {chance})",
        )
    else:
        true, predicted = (words.ratio(float(spread)) for spread in margins.spreads)
        formula = tr("(accuracy − chance) / √((1 − Σ true share²) × (1 − Σ predicted share²))")
        numbers = f"({accuracy} − {chance}) / √({true} × {predicted})"
    return None, [by_chance, (name, formula, numbers, result)]
