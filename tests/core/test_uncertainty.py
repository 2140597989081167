import numpy as np
import pytest
from helpers import UNORDERED, analysed, label_sets, noisy_labels, seeds
from hypothesis import given
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.significance import paired_interval
from clfreport_gui.outputs.comparison_sheets import models_sheet
from clfreport_gui.outputs.verdicts import verdicts


def wilson(hits, trials):
    return tuple(stats.binomtest(int(hits), int(trials)).proportion_ci(method="wilson")) if trials else None


def macro_f1(truth, predicted):
    cells = np.bincount(4 * truth + predicted, minlength=16).reshape(4, 4)
    return np.mean(2 * np.diag(cells) / (cells.sum(axis=0) + cells.sum(axis=1)))


def resampled(statistic, *columns):
    found = stats.bootstrap(
        columns, statistic, paired=True, vectorized=False, n_resamples=1500, method="percentile", rng=1
    )
    return tuple(found.confidence_interval)


@given(seeds)
def test_shares_and_f1_have_wilson_intervals(seed):
    truth, predicted = noisy_labels(np.random.default_rng(seed), 25, 4)
    result = analysed({"y_true": truth, "y_pred": predicted}, intervals=True, metrics=("specificity", "npv")).result
    for place, (tn, fp, fn, tp) in enumerate(metrics.multilabel_confusion_matrix(truth, predicted).reshape(-1, 4)):
        expected = {
            "precision": wilson(tp, tp + fp),
            "recall": wilson(tp, tp + fn),
            "specificity": wilson(tn, tn + fp),
            "npv": wilson(tn, tn + fn),
            "f1": tuple(2 * end / (1 + end) for end in wilson(tp, tp + fp + fn)),
        }
        for key, interval in expected.items():
            assert result.intervals.of_class(key, place) == pytest.approx(interval)
    assert result.intervals.summaries["accuracy", "f1"] == pytest.approx(wilson((truth == predicted).sum(), 25))


def test_the_bootstrap_on_counts_matches_one_on_rows_and_never_changes():
    truth, predicted = noisy_labels(np.random.default_rng(0), 500, 4)
    found = analysed({"y_true": truth, "y_pred": predicted}, intervals=True, metrics=UNORDERED).result.intervals
    (true, guessed), counts = np.unique([truth, predicted], axis=1, return_counts=True)
    counted = analysed({"y_true": true, "y_pred": guessed, "count": counts}, intervals=True, metrics=UNORDERED)

    assert found.summaries["macro", "f1"] == pytest.approx(resampled(macro_f1, truth, predicted), abs=0.006)
    assert found.summaries["mcc", "f1"] == pytest.approx(
        resampled(metrics.matthews_corrcoef, truth, predicted), abs=0.008
    )
    assert counted.result.intervals.summaries == found.summaries


def test_no_interval_is_given_where_it_would_be_wrong():
    weighted = analysed({"y_true": "aabb", "y_pred": "abbb", "sample_weight": [1, 2, 0.5, 1]}, intervals=True)
    multilabel = analysed(label_sets(np.random.default_rng(0), 30, 3)[2], intervals=True)
    perfect = analysed({"y_true": "ab" * 30, "y_pred": "ab" * 30}, intervals=True)

    assert (weighted.result.intervals.classes, weighted.result.intervals.summaries) == ({}, {})
    assert (
        list(multilabel.result.intervals.summaries) == list(perfect.result.intervals.summaries) == [("accuracy", "f1")]
    )
    assert multilabel.result.intervals.of_class("recall", 0)
    for analysis in (weighted, multilabel):
        assert "no-intervals" in [notice.kind for notice in analysis.notices]


@given(seeds)
def test_mcnemar_and_holm_are_statsmodels(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 3, 60)
    models = {f"pred_{name}": np.where(random.random(60) < random.random(), truth, truth[::-1]) for name in "abcd"}
    differences = analysed({"y_true": truth} | models, baseline="pred_b").comparison.differences("accuracy")
    right = {name: predicted == truth for name, predicted in models.items()}
    tables = [metrics.confusion_matrix(right["pred_b"], right[f"pred_{n}"], labels=[False, True]) for n in "acd"]
    expected = [mcnemar(table, exact=True).pvalue for table in tables]
    assert [item.pair.changes for item in differences] == [(table[0, 1], table[1, 0]) for table in tables]
    assert [item.test.p for item in differences] == pytest.approx(expected)
    assert [item.adjusted_p for item in differences] == pytest.approx(multipletests(expected, method="holm")[1])


def test_paired_intervals_match_a_bootstrap_on_rows():
    random = np.random.default_rng(0)
    truth, first = noisy_labels(random, 600, 4)
    second = np.where(random.random(600) < 0.3, truth, np.where(random.random(600) < 0.1, 0, first))
    comparison = analysed({"y_true": truth, "pred_a": first, "pred_b": second}).comparison
    (found,) = comparison.pairs

    accuracy = resampled(lambda t, a, b: np.mean(t == b) - np.mean(t == a), truth, first, second)
    f1 = resampled(lambda t, a, b: macro_f1(t, b) - macro_f1(t, a), truth, first, second)
    assert found.test("accuracy").interval == pytest.approx(accuracy, abs=0.005)
    assert found.test("macro_f1").interval == pytest.approx(f1, abs=0.007)
    assert verdicts(comparison.differences("accuracy"), "", Numbers())[0].startswith(
        "pred_b is more accurate than pred_a"
    )


def test_the_paired_interval_is_that_of_agresti_and_min():
    """By hand: 4.5 and 1.5 of 22 give 3 / 22 ± 1.96 × sqrt(6 - 9 / 22) / 22."""
    assert paired_interval(4, 1, 20) == pytest.approx((-0.07429, 0.34702), abs=1e-5)


def test_a_model_has_the_same_numbers_in_the_table_as_in_its_report():
    analysis = analysed({"y_true": "aabbab" * 9, "pred_1": "aabbaa" * 9, "pred_2": "aabcab" * 9}, intervals=True)
    rows = models_sheet(analysis.models, ["macro_f1"]).rows
    for result, (_, cell) in zip(analysis.results, rows, strict=True):
        assert cell.value == pytest.approx(result.report.averages["macro"]["f1"])
        assert cell.interval == result.intervals.summaries["macro", "f1"]
    assert rows[1][1].value == pytest.approx((1 + 0.8 + 0) / 3)
    assert analysis.comparison.pairs[0].test("macro_f1").difference == pytest.approx(0.6 - rows[0][1].value)
