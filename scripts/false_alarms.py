"""Simulates how often each paired test calls two equally good models different, and prints a table."""

from environment import rerun_inside

if __name__ == "__main__":
    rerun_inside()

from collections.abc import Callable
from functools import partial

import numpy as np

from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.compare import Pair
from clfreport_gui.core.evaluation import evaluate
from clfreport_gui.core.measures import Basis
from clfreport_gui.core.predictions import Model, Predictions, Runs, Scores
from clfreport_gui.core.scoring import Scoring

SHARES = [0.55, 0.3, 0.15]
MEASURES = {"accuracy": "Accuracy", "macro_f1": "Macro F1", "mcc": "MCC", "roc_auc": "ROC AUC"}
TRIALS = 1000

Experiment = Callable[[np.random.Generator], Predictions]


def predictions_of(truth: np.ndarray, logits: list[np.ndarray], samples: np.ndarray, runs: Runs | None) -> Predictions:
    models = [Model(str(n), own.argmax(axis=1), Scores(own, (0, 1, 2), "logit")) for n, own in enumerate(logits)]
    return Predictions(("a", "b", "c"), truth, tuple(models), runs=runs, samples=samples)


def runs_of(codes: np.ndarray) -> Runs:
    every = np.arange(codes.max() + 1)
    return Runs(tuple(map(str, every)), every, every, True, codes)


def one_test_set(random: np.random.Generator, rows: int, seeds: int, seed_spread: float = 0.0) -> Predictions:
    """Samples are hard for both models or for one. A seed has luck of its own on each, and a skill."""
    truth = random.choice(3, rows, p=SHARES)
    shared, logits = random.normal(size=(rows, 3)), []
    for _ in range(2):
        skills = 2 + seed_spread * random.normal(size=(seeds, 1, 1))
        noise = shared + 0.7 * random.normal(size=(rows, 3)) + 0.3 * random.normal(size=(seeds, rows, 3))
        logits.append((skills * np.eye(3)[truth] + noise).reshape(-1, 3))
    runs = runs_of(np.repeat(np.arange(seeds), rows)) if seeds > 1 else None
    return predictions_of(np.tile(truth, seeds), logits, np.tile(np.arange(rows), seeds), runs)


def cross_validation(random: np.random.Generator, rows: int, folds: int, repeats: int) -> Predictions:
    """Two nearest-centroid classifiers are really trained, each on its own half of equally telling features."""
    truth = random.choice(3, rows, p=SHARES)
    shared = random.normal(size=(rows, 6))
    features = [1.2 * np.eye(3, 6)[truth] + 0.7 * shared + 0.7 * random.normal(size=(rows, 6)) for _ in range(2)]
    tests = [test for _ in range(repeats) for test in np.array_split(random.permutation(rows), folds)]

    def scored(values: np.ndarray, test: np.ndarray) -> np.ndarray:
        members = np.eye(3)[truth]
        members[test] = 0
        centres = members.T @ values / members.sum(axis=0)[:, None]
        return -((values[test, None] - centres) ** 2).sum(axis=2) / 2

    samples, codes = np.concatenate(tests), np.repeat(np.arange(len(tests)), list(map(len, tests)))
    logits = [np.concatenate([scored(own, test) for test in tests]) for own in features]
    return predictions_of(truth[samples], logits, samples, runs_of(codes))


SETTINGS: dict[str, Experiment] = {
    "One run, 50 samples": partial(one_test_set, rows=50, seeds=1),
    "One run, 1,000 samples": partial(one_test_set, rows=1000, seeds=1),
    "5 folds of 300 samples": partial(cross_validation, rows=300, folds=5, repeats=1),
    "5 folds × 3 repeats": partial(cross_validation, rows=300, folds=5, repeats=3),
    "10 folds × 10 repeats": partial(cross_validation, rows=300, folds=10, repeats=10),
    "5 alike seeds, 1,000 samples": partial(one_test_set, rows=1000, seeds=5),
    "3 seeds that differ in skill": partial(one_test_set, rows=1000, seeds=3, seed_spread=0.2),
}


def alarm_rates(experiment: Experiment, keys: list[str], trials: int) -> list[float]:
    random, alarms = np.random.default_rng(0), []
    for _ in range(trials):
        both = experiment(random)
        pair = Pair(*(Breakdown(evaluate(both, own, Scoring(both, own), None)) for own in both.models), Basis())
        alarms.append([(pair.test(key).p or 1) < 0.05 for key in keys])
    return list(np.mean(alarms, axis=0))


def main() -> None:
    print(f"| Experiment | {' | '.join(MEASURES.values())} |\n{'| --- ' * (len(MEASURES) + 1)}|")
    for title, experiment in SETTINGS.items():
        rates = alarm_rates(experiment, list(MEASURES), TRIALS)
        print(f"| {title} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    main()
