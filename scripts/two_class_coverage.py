"""The part of `interval_coverage.py` about diagnostic measures, the AUC and populations."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.stats import norm

from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.compare import Pair
from clfreport_gui.core.evaluation import Cut, Evaluation, evaluate
from clfreport_gui.core.intervals import build_intervals
from clfreport_gui.core.measures import Basis
from clfreport_gui.core.population import at_prevalence, standing_for, weighed
from clfreport_gui.core.predictions import Model, Predictions, Scores
from clfreport_gui.core.report import build_report
from clfreport_gui.core.result import Result
from clfreport_gui.core.scoring import Scoring

TRIALS = 2000
SIZES = [(10, 30), (30, 60), (100, 300), (50, 3000)]  # positive and negative samples
GAPS = {"first": 1.2, "second": 1.5, "good": 1.9, "strong": 2.5}  # between the classes' scores, in standard deviations
CUT, PREVALENCE = 0.8, 0.02
OF_A_CLASS = {
    "specificity": "Specificity",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "f2": "F2",
    "f0.5": "F0.5",
}
WEIGHED = {
    "precision": "PPV",
    "npv": "NPV",
    "f1": "F1",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "kappa": "Kappa",
}
# The worked example of Olofsson et al. (2014), taken as the truth: samples by map class and reference class.
MAP = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
AREAS = np.array([18_000, 13_500, 288_000, 580_500])


def result_of(evaluation: Evaluation) -> Result:
    return Result(
        Breakdown(evaluation), Basis(), build_report(evaluation.counts, (*evaluation.predictions.classes, ""))
    )


def results(predictions: Predictions) -> tuple[list[Result], Result]:
    """Each model's, and the first's at the prevalence."""

    def evaluated(rows: Predictions, model: Model) -> Evaluation:
        return evaluate(rows, model, Scoring(rows, model), Cut(CUT))

    each = [evaluated(predictions, model) for model in predictions.models]
    population = evaluated(at_prevalence(predictions, PREVALENCE), predictions.models[0])
    return list(map(result_of, each)), result_of(standing_for(population, each[0], by_area=False))


def scored(random: np.random.Generator, sizes: tuple[int, int], times: int = 1) -> Predictions:
    truth = np.repeat([1, 0], np.multiply(sizes, times)).astype(np.int8)
    shared = random.normal(size=len(truth))
    models = tuple(
        Model(name, None, Scores(gap * truth + (shared + random.normal(size=len(truth))) / 2**0.5, (0, 1), "logit"))
        for name, gap in GAPS.items()
    )
    return Predictions(("0", "1"), truth, models, positive=1)


def two_class_trials(random: np.random.Generator, sizes: tuple[int, int]) -> Iterator[tuple[str, float, object]]:
    """Each statistic's name, true value and interval. A very large sample stands for the truth."""
    (first, second, *_), population = results(scored(random, sizes, 100_000 // sizes[0]))
    aucs = norm.cdf(np.array(list(GAPS.values())) / 2**0.5)
    for _ in range(TRIALS):
        own, reweighed = results(scored(random, sizes))
        for key, title in OF_A_CLASS.items():
            yield title, first.value_of(key), own[0].interval_of(key)
        for place in (0, 2, 3):
            yield f"An AUC of {aucs[place]:.2f}", aucs[place], own[place].interval_of("roc_auc")
        pair = Pair(own[0].breakdown, own[1].breakdown, Basis())
        yield "Difference in AUC", aucs[1] - aucs[0], pair.test("roc_auc").interval
        for key, title in {"recall": "sensitivity", "specificity": "specificity", "npv": "NPV", "f1": "F1"}.items():
            yield f"Difference in {title}", second.value_of(key) - first.value_of(key), pair.test(key).interval
        for key, title in WEIGHED.items():
            yield f"{title} at a prevalence of 2%", population.value_of(key), reweighed.interval_of(key)


def mapped(amounts: np.ndarray) -> Evaluation:
    predicted, truth = np.nonzero(amounts)
    model = Model("map", predicted)
    rows = Predictions(tuple("abcd"), truth, (model,), amounts[predicted, truth].astype(float), counted=True)
    population = evaluate(weighed(rows, predicted, AREAS), model, None, None)
    return standing_for(population, evaluate(rows, model, None, None), by_area=True)


def area_trials(random: np.random.Generator, times: int) -> Iterator[tuple[str, float, object]]:
    truth, drawn = result_of(mapped(MAP)).report, MAP.sum(axis=1)
    titles = {"precision": "User's accuracy", "recall": "Producer's accuracy", "area": "Area"}
    for _ in range(TRIALS):
        counts = mapped(random.multinomial(times * drawn, MAP / drawn[:, None])).counts
        found = build_intervals(counts, (0, 1, 2, 3), "0", tuple(titles))
        yield "Overall accuracy", truth.overall["accuracy"], found.summaries["accuracy", "f1"]
        for key, title in titles.items():
            for code, name in ((0, "a rare class"), (2, "a common class")):
                yield f"{title} of {name}", truth.values[key][code], found.of_class(key, code)


def print_table(corner: str, columns: dict[str, Iterator[tuple[str, float, object]]]) -> None:
    table = defaultdict(list)
    for trials in columns.values():
        held = defaultdict(list)
        for name, truth, interval in trials:
            held[name] += [interval[0] <= truth <= interval[1]] if interval else []
        for name, outcomes in held.items():
            table[name].append(f"{np.mean(outcomes):.0%}" if outcomes else "withheld")
    print(f"| {corner} | {' | '.join(columns)} |\n" + "| --- " * (len(columns) + 1) + "|")
    for name, shares in table.items():
        print(f"| {name} | {' | '.join(shares)} |")
    print()


def main() -> None:
    random = np.random.default_rng(0)
    print_table("Positive + negative", {f"{a} + {b:,}": two_class_trials(random, (a, b)) for a, b in SIZES})
    print_table("Samples of a map", {f"{times * MAP.sum():,}": area_trials(random, times) for times in (1, 4)})
