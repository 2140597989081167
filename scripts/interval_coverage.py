"""Simulates how often each kind of 95% interval holds the true value, and prints a table."""

from environment import rerun_inside

if __name__ == "__main__":
    rerun_inside()

import numpy as np
import two_class_coverage as two_classes

from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.compare import Pair
from clfreport_gui.core.evaluation import evaluate
from clfreport_gui.core.intervals import build_intervals
from clfreport_gui.core.measures import Basis
from clfreport_gui.core.predictions import Model, Predictions
from clfreport_gui.core.report import build_report

# Classes, expected samples of each, and simulated test sets.
SETTINGS = [(5, 5, 1000), (5, 20, 1000), (5, 200, 1000), (100, 20, 300), (100, 200, 300)]


def population(classes: int) -> np.ndarray:
    """The chance of each (truth, first, second). Recall runs from 0.6 to 0.9; the second model redoes 30%."""
    recall = np.linspace(0.6, 0.9, classes)[:, None]
    near = sum(np.roll(np.eye(classes), step, axis=1) for step in range(1, 5)) / 4
    first, redone = (right * np.eye(classes) + (1 - right) * near for right in (recall, recall + 0.08))
    return first[:, :, None] * (0.7 * np.eye(classes) + 0.3 * redone[:, None, :]) / classes


def measured(amounts: np.ndarray, *, intervals: bool) -> dict[str, object]:
    """Each statistic's value or its interval."""
    classes, cells = tuple(map(str, range(len(amounts)))), np.nonzero(amounts)
    models = Model("first", cells[1]), Model("second", cells[2])
    predictions = Predictions(classes, cells[0], models, amounts[cells].astype(float), counted=intervals)
    first, second = (evaluate(predictions, model, None, None) for model in models)
    codes = tuple(range(len(classes)))
    report = build_report(first.counts, classes, codes=codes, extra=("mcc", "kappa"))
    pair = Pair(Breakdown(first), Breakdown(second), Basis(codes))
    found = build_intervals(first.counts, codes, "0", report.columns + report.summaries) if intervals else None
    values = {
        f"{title} of one class": found.of_class(key, 0) if found else report.values[key][0]
        for key, title in {"precision": "Precision", "recall": "Recall", "f1": "F1"}.items()
    }
    summaries = {"accuracy": "Accuracy", "macro": "Macro F1", "weighted": "Weighted F1", "mcc": "MCC", "kappa": "Kappa"}
    for key, title in summaries.items():
        values[title] = found.summaries.get((key, "f1")) if found else report.summary_value(key, "f1")
    for key, title in {"accuracy": "Difference in accuracy", "macro_f1": "Difference in macro F1"}.items():
        values[title] = pair.test(key).interval if found else pair.test(key).difference
    return values


def main() -> None:
    random, table = np.random.default_rng(0), {}
    for classes, support, trials in SETTINGS:
        chances = population(classes)
        truth, cells = measured(chances, intervals=False), np.nonzero(chances)
        held: dict[str, list[bool]] = {name: [] for name in truth}
        for _ in range(trials):
            amounts = np.zeros(chances.shape, int)
            amounts[cells] = random.multinomial(classes * support, chances[cells])
            for name, interval in measured(amounts, intervals=True).items():
                held[name] += [interval[0] <= truth[name] <= interval[1]] if interval else []
        for name, outcomes in held.items():
            table.setdefault(name, []).append(f"{np.mean(outcomes):.0%}")
    print("| Classes × support | " + " | ".join(f"{classes} × {support}" for classes, support, _ in SETTINGS) + " |")
    print("| --- " * (len(SETTINGS) + 1) + "|")
    for name, shares in table.items():
        print(f"| {name} | {' | '.join(shares)} |")
    print()
    two_classes.main()


if __name__ == "__main__":
    main()
