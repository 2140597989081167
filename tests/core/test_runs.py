"""The spread over runs, and the paired tests."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, analysed, label_sets, noisy_labels, seeds
from hypothesis import given
from scipy import stats
from sklearn import metrics

from clfreport_gui.core import breakdown
from clfreport_gui.core.compare import Method, Obstacle
from clfreport_gui.core.intervals import accuracy_interval
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import Request, Source

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
import false_alarms

RUNS = pd.read_csv(EXAMPLES / "cross-validation.csv")


def of(frame, **choices):
    return analysed(frame.to_dict("list"), **choices)


def by_run(model, measure):
    return np.array([measure(run) for _, run in RUNS[RUNS.model == model].groupby(["repeat", "fold"])])


@pytest.mark.parametrize(
    ("key", "measure"),
    [
        ("kappa", lambda run: metrics.cohen_kappa_score(run.y_true, run.y_pred)),
        ("roc_auc", lambda run: metrics.roc_auc_score(pd.get_dummies(run.y_true), run.filter(like="prob_"))),
    ],
)
def test_folds_are_compared_by_the_corrected_t_test(key, measure):
    gaps = by_run("logistic", measure) - by_run("tree", measure)
    error = np.sqrt(gaps.var(ddof=1) * (1 / 15 + 30 / 120))  # test rows over training rows
    found = of(RUNS).comparison.pairs[0].test(key)
    assert (found.method, found.p) == (Method.FOLDS, pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, 14)))
    assert found.interval == pytest.approx(stats.t.interval(0.95, 14, gaps.mean(), error))


def test_one_index_for_all_the_folds_of_all_repeats_gives_the_same_test():
    renumbered = RUNS.assign(fold=RUNS.fold + 5 * RUNS.repeat).drop(columns="repeat")
    assert of(renumbered).comparison.pairs[0].test("mcc") == of(RUNS).comparison.pairs[0].test("mcc")


@pytest.mark.parametrize("setting", ["One run, 50 samples", "5 folds × 3 repeats", "5 alike seeds, 1,000 samples"])
def test_equal_models_are_seldom_called_different(setting):
    assert max(false_alarms.alarm_rates(false_alarms.SETTINGS[setting], ["accuracy", "macro_f1"], 200)) <= 0.07


def seeded(rows, accuracies):
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, rows)
    runs = (
        {"model": model, "seed": seed, "id": range(rows), "y_true": truth}
        | {"y_pred": np.where(random.random(rows) < accuracy, truth, (truth + 1) % 3)}
        for model, accuracy in accuracies.items()
        for seed in range(4)
    )
    return pd.concat(map(pd.DataFrame, runs))


def test_seeds_on_one_test_set_show_a_real_difference():
    (found,) = of(seeded(500, {"knn": 0.7, "svm": 0.82})).comparison.differences("macro_f1")
    assert (found.test.method, found.is_clear, found.is_better) == (Method.SEEDS, True, True)


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        (lambda frame: frame[(frame.model == "knn") | (frame.seed > 0)], Obstacle.OTHER_RUNS),
        (lambda frame: frame[(frame.model == "knn") | (frame.id > 2)], Obstacle.OTHER_SAMPLES),
        (lambda frame: frame.assign(sample_weight=1.5), Obstacle.WEIGHTS),
    ],
)
def test_models_that_cannot_be_paired_are_listed_without_a_test(change, obstacle):
    analysis = of(change(seeded(60, {"knn": 0.7, "svm": 0.9})))
    found = analysis.comparison.pairs[0].test("accuracy")
    assert (len(analysis.models), found.method, found.p) == (2, obstacle, None)


@pytest.mark.parametrize("has_ids", [True, False])
def test_scoring_samples_again_narrows_no_interval(has_ids):
    once = seeded(200, {"knn": 0.7}).query("seed == 0").drop(columns=["model", "seed"])
    again = pd.concat(once.sample(frac=1, random_state=seed).assign(seed=seed) for seed in range(5))
    first, second = (of(own if has_ids else own.drop(columns="id"), intervals=True).result for own in (once, again))
    assert accuracy_interval(second.report.counts) == pytest.approx(accuracy_interval(first.report.counts))
    assert second.intervals.of_class("recall", 0) == pytest.approx(first.intervals.of_class("recall", 0))
    assert second.intervals.summaries["macro", "f1"] == pytest.approx(first.intervals.summaries["macro", "f1"])


def test_another_baseline_or_measure_counts_no_rows(monkeypatch):
    cache = Cache()
    request = Request((Source("a.csv", data=seeded(90, {"knn": 0.7, "svm": 0.8, "tree": 0.9}).to_csv().encode()),))
    analyse(request, cache).comparison.differences("accuracy")
    monkeypatch.setattr(breakdown, "count_parts", None)
    monkeypatch.setattr("clfreport_gui.core.counts.tally", None)
    analysis = analyse(request.changed(baseline="tree", verdict_on="mcc"), cache)
    assert [own.is_better for own in analysis.comparison.differences("mcc")] == [False, False]


def test_a_class_s_mean_and_sd_are_over_the_runs():
    result = of(RUNS, mean_sd=True).result
    recalls = by_run("tree", lambda run: metrics.recall_score(run.y_true, run.y_pred, average=None))
    means, deviations = result.spreads.classes["recall"]
    assert [*means, *deviations] == pytest.approx([*recalls.mean(axis=0), *recalls.std(axis=0, ddof=1)])


@given(seeds)
def test_runs_of_multilabel_and_weighted_rows(seed):
    random = np.random.default_rng(seed)
    (truth, predicted, columns), weights, folds = label_sets(random, 40, 3), random.random(40) + 0.1, np.arange(40) % 2
    result = analysed(columns | {"fold": folds, "sample_weight": weights}).result
    for average in ("micro", "macro"):
        options = {"average": average, "zero_division": 0}
        expected = [
            metrics.f1_score(truth[own], predicted[own], sample_weight=weights[own], **options)
            for own in (folds == 0, folds == 1)
        ]
        assert result.by_run(f"{average}_f1") == pytest.approx(expected)


def test_counts_give_the_interval_that_their_rows_give():
    random = np.random.default_rng(0)
    truth, first = noisy_labels(random, 3000, 3)
    rows = pd.DataFrame({"y_true": truth, "pred_a": first, "pred_b": np.where(random.random(3000) < 0.3, truth, first)})
    plain, counted = (of(own).comparison.pairs[0].test("macro_f1") for own in (rows, rows.value_counts().reset_index()))
    assert counted.interval == pytest.approx(plain.interval, abs=0.003)


@given(seeds)
def test_mcc_tells_blank_predictions_from_those_of_ignored_classes(seed):
    random = np.random.default_rng(seed)
    truth, predicted = (np.array(list("abcde"))[codes] for codes in noisy_labels(random, 120, 5))
    predicted, folds = np.where(random.random(120) < 0.15, "", predicted), np.arange(120) % 2
    result = analysed({"fold": folds, "y_true": truth, "y_pred": predicted}, ignore=("d", "e")).result
    kept = truth < "d"
    expected = [metrics.matthews_corrcoef(truth[own], predicted[own]) for own in (kept, kept & (folds == 0))]
    assert [result.report.overall["mcc"], result.by_run("mcc")[0]] == pytest.approx(expected)
