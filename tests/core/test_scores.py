import numpy as np
import pytest
from helpers import analysed, label_sets, seeds
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.calibration import calibration_curve

from clfreport_gui.core.curves import build_curves
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.ranking import Ranking
from clfreport_gui.outputs.text import report_text

pytestmark = pytest.mark.filterwarnings("ignore")


def binary(seed, weighted):
    """Two decimals make ties."""
    random = np.random.default_rng(seed)
    truth = np.append([0, 1], random.integers(0, 2, 60))
    scores = np.clip(0.3 * truth + 0.7 * random.random(62), 0.01, 0.99).round(random.integers(1, 3))
    weights = random.integers(1, 9, 62) / 4 if weighted else None
    return truth, scores, weights, {"y_true": truth, "score": scores} | ({"sample_weight": weights} if weighted else {})


@pytest.mark.parametrize("decimals", [1, 4, 12])
def test_areas_of_many_rows_with_ties_across_runs(decimals):
    random = np.random.default_rng(decimals)
    truth, weights = random.random(100_000) < 0.6, random.random(100_000)
    scores = (0.3 * truth + random.random(100_000)).round(decimals)
    oracles = metrics.roc_auc_score, metrics.average_precision_score
    for own in (None, weights):
        expected = [oracle(truth, scores, sample_weight=own) for oracle in oracles]
        assert Ranking.of(scores, truth, own).areas[:2] == pytest.approx(expected, rel=1e-10)


@given(seeds, st.booleans())
def test_binary_measures_and_curves_are_scikit_learns(seed, weighted):
    truth, scores, weights, columns = binary(seed, weighted)
    result = analysed(columns).result
    measures, curves, options = result.measures(), build_curves(result, 1, 1000), {"sample_weight": weights}

    for key, oracle in {
        "roc_auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
        "log_loss": metrics.log_loss,
        "brier_score": metrics.brier_score_loss,
    }.items():
        assert measures.overall[key] == pytest.approx(oracle(truth, scores, **options))
    other = metrics.average_precision_score(1 - truth, -scores, **options)
    assert measures.areas["average_precision"][0] == pytest.approx(other)
    precision, recall, thresholds = metrics.precision_recall_curve(truth, scores, **options)
    np.testing.assert_allclose(curves.thresholds, thresholds)
    np.testing.assert_allclose([curves.rates.precision, curves.rates.recall], [precision[:-1], recall[:-1]])
    false_positive_rate = metrics.roc_curve(truth, scores, drop_intermediate=False, **options)[0]
    np.testing.assert_allclose(curves.rates.false_positive_rate, false_positive_rate[:0:-1], atol=1e-12)
    times = np.ones(62, int) if weights is None else (4 * weights).astype(int)
    observed, predicted = calibration_curve(truth.repeat(times), scores.repeat(times), n_bins=10)
    np.testing.assert_allclose([curves.reliability.observed, curves.reliability.predicted], [observed, predicted])


@given(seeds, st.booleans(), st.integers(0, 100))
def test_a_threshold_gives_the_report_of_its_predictions(seed, weighted, percent):
    truth, scores, weights, columns = binary(seed, weighted)
    result = analysed(columns, threshold=(("", percent / 100),)).result
    predicted = (scores >= percent / 100).astype(int)
    expected = metrics.precision_recall_fscore_support(truth, predicted, sample_weight=weights, zero_division=0)
    np.testing.assert_allclose([result.report.values[key] for key in result.report.columns], expected)
    np.testing.assert_array_equal(result.evaluation.predicted, predicted)


@given(seeds, st.booleans())
def test_tuned_thresholds_are_the_best_there_are(seed, weighted):
    truth, scores, weights, columns = binary(seed, weighted)

    def at(goal):
        threshold = analysed(columns, tune=(("", goal),)).result.evaluation.threshold
        return metrics.precision_recall_fscore_support(
            truth, scores >= threshold, average="binary", sample_weight=weights
        )

    precision, recall, _ = metrics.precision_recall_curve(truth, scores, sample_weight=weights)
    precision, recall = precision[:-1], recall[:-1]
    assert at("f1")[2] == pytest.approx(np.nanmax(2 * precision * recall / (precision + recall)))
    assert at("recall:0.8")[1] == pytest.approx(recall[recall >= 0.8 - 1e-12].min())
    assert at("precision:0.6")[1] == pytest.approx(recall[precision >= 0.6 - 1e-12].max())


@given(seeds, st.booleans(), st.booleans(), st.booleans())
def test_multiclass_measures_are_scikit_learns(seed, weighted, logits, absent):
    random = np.random.default_rng(seed)
    present = 5 - absent
    truth = np.append(np.arange(present), random.integers(0, present, 50))
    raw = random.normal(size=(len(truth), 5)) + 2 * np.eye(5)[truth]
    probabilities = softmax(raw, axis=1) if logits else random.multinomial(16, softmax(raw, axis=1)) / 16
    options = {"sample_weight": random.random(len(truth)) if weighted else None}
    stem, values = ("logit", raw) if logits else ("prob", probabilities)
    columns = {"y_true": truth} | {f"{stem}_{k}": values[:, k] for k in random.permutation(5)}

    overall = analysed(columns | (options if weighted else {})).result.measures().overall

    one_hot, labels = np.eye(5)[truth][:, :present], {"labels": range(5)}
    for key, oracle in {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score}.items():
        assert overall[key] == pytest.approx(oracle(one_hot, probabilities[:, :present], **options))
        by_support = oracle(one_hot, probabilities[:, :present], average="weighted", **options)
        assert overall[f"weighted_{key}"] == pytest.approx(by_support)
    for k in (2, 3):
        expected = metrics.top_k_accuracy_score(truth, probabilities, k=k, **labels, **options)
        assert overall[f"top_{k}_accuracy"] == pytest.approx(expected)
    assert overall["log_loss"] == pytest.approx(metrics.log_loss(truth, probabilities, **labels, **options))
    assert overall["brier_score"] == pytest.approx(metrics.brier_score_loss(truth, probabilities, **labels, **options))


@given(seeds)
def test_multilabel_scores_are_thresholded_label_by_label(seed):
    random = np.random.default_rng(seed)
    truth = np.vstack([label_sets(random, 30, 3)[0], [1, 1, 1], [0, 0, 0]])
    scores = (0.3 * truth + 0.7 * random.random(truth.shape)).round(2)
    columns = {f"true_c{k}": truth[:, k] for k in range(3)} | {f"prob_c{k}": scores[:, k] for k in range(3)}
    result = analysed(columns, threshold=(("", 0.4),)).result
    expected = metrics.classification_report(truth, scores >= 0.4, target_names=["c0", "c1", "c2"], zero_division=0)
    assert report_text(result, Numbers(9)).split()[:4] == expected.split()[:4]
    assert result.report.averages["samples"]["f1"] == pytest.approx(
        metrics.f1_score(truth, scores >= 0.4, average="samples", zero_division=0)
    )
    assert result.measures().overall["roc_auc"] == pytest.approx(metrics.roc_auc_score(truth, scores))


def test_calibration_error_weighs_each_bins_gap():
    columns = {"y_true": [1, 0, 0, 0, 1, 1], "probability": [0.15, 0.15, 0.15, 0.15, 0.85, 0.85]}
    assert analysed(columns).result.measures().overall["calibration_error"] == pytest.approx((4 * 0.1 + 2 * 0.15) / 6)


def test_logits_are_measured_as_their_probabilities_and_other_scales_only_ranked():
    truth, values = [1, 1, 0, 1, 0], np.array([0.2, 2.4, -1.3, -0.1, 0.4])
    logit = analysed({"y_true": truth, "logit": values}).result.measures().overall
    other = analysed({"y_true": truth, "score": 50 + 10 * values}, threshold=(("", 50.0),)).result.measures().overall
    assert logit["log_loss"] == pytest.approx(metrics.log_loss(truth, expit(values)))
    assert other == {key: logit[key] for key in ("roc_auc", "average_precision")}
