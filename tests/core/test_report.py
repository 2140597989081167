import re

import numpy as np
import pytest
from helpers import UNORDERED, analysed, label_sets, noisy_labels, seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from clfreport_gui.core.counts import tally
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.outputs.text import report_text

pytestmark = pytest.mark.filterwarnings("ignore")
zero_divisions = st.sampled_from(["0", "1", "nan"])


def with_our_support(text, digits):
    """scikit-learn's text with the one deliberate difference: support is whole, or rounded."""

    def support(match):
        value = float(match[1])
        return f" {f'{value:.0f}' if value.is_integer() else f'{value:.{digits}f}':>9}"

    return re.sub(r" +(\d[\d.e-]*)$", support, text, flags=re.MULTILINE)


@settings(max_examples=200)
@given(seeds, st.integers(0, 9), zero_divisions, st.booleans(), st.booleans())
def test_values_and_text_are_scikit_learns(seed, digits, zero_division, weighted, subset):
    random = np.random.default_rng(seed)
    classes = random.integers(1, 14)
    truth, predicted = noisy_labels(random, random.integers(1, 60), classes)
    columns, options = {"y_true": truth, "y_pred": predicted}, {"zero_division": float(zero_division)}
    if weighted:
        columns["sample_weight"] = options["sample_weight"] = random.integers(0, 30, len(truth)) / 10
        columns["sample_weight"][0] = 0.1
    labels = None
    if subset:
        chosen = [int(truth[0]), *random.permutation(classes + 2)[: random.integers(classes + 2)].tolist()]
        options["labels"] = list(dict.fromkeys(chosen))[::-1]
        labels = tuple(map(str, options["labels"]))

    result = analysed(columns, labels=labels, zero_division=zero_division).result

    expected = metrics.classification_report(truth, predicted, digits=digits, **options)
    assert report_text(result, Numbers(digits)) == with_our_support(expected, digits)
    per_class = metrics.precision_recall_fscore_support(truth, predicted, **options)
    for key, values in zip(("precision", "recall", "f1", "support"), per_class, strict=True):
        np.testing.assert_array_equal(result.report.values[key], values)
    for average in ("micro", "macro", "weighted"):
        ours = [result.report.averages[average][key] for key in ("precision", "recall", "f1")]
        theirs = metrics.precision_recall_fscore_support(truth, predicted, average=average, **options)[:3]
        np.testing.assert_allclose(ours, theirs, rtol=1e-14)


@given(seeds, zero_divisions, st.booleans(), st.booleans())
def test_multilabel_values_are_scikit_learns(seed, zero_division, weighted, subset):
    random = np.random.default_rng(seed)
    truth, predicted, columns = label_sets(random, random.integers(3, 40), size := random.integers(2, 6))
    options = {"zero_division": float(zero_division), "labels": random.permutation(size)[: 2 if subset else size]}
    if weighted:
        columns["sample_weight"] = options["sample_weight"] = random.random(len(truth))

    labels = tuple(f"c{label}" for label in options["labels"])
    report = analysed(columns, labels=labels, zero_division=zero_division).result.report

    expected = metrics.classification_report(truth, predicted, output_dict=True, **options)
    assert report.summaries == ("micro", "macro", "weighted", "samples")
    for average in report.summaries:
        ours = [report.averages[average][key] for key in ("precision", "recall", "f1", "support")]
        np.testing.assert_allclose(ours, list(expected[f"{average} avg"].values()))
    exact = metrics.accuracy_score(truth, predicted, sample_weight=options.get("sample_weight"))
    assert report.overall["accuracy"] == pytest.approx(exact)


@given(seeds, st.booleans(), st.booleans())
def test_optional_metrics_are_scikit_learns(seed, weighted, gaps):
    random = np.random.default_rng(seed)
    truth, predicted = noisy_labels(random, 50, random.integers(2, 6))
    predicted[1:][gaps & (random.random(49) < 0.2)] = -1
    weights = random.random(50) if weighted else None
    columns = {"y_true": truth, "y_pred": ["" if code < 0 else code for code in predicted.tolist()]}

    report = analysed(columns | ({"sample_weight": weights} if weighted else {}), metrics=UNORDERED).result.report

    labels, options = list(map(int, report.labels)), {"sample_weight": weights}
    tn, fp, fn, tp = metrics.multilabel_confusion_matrix(truth, predicted, labels=labels, **options).reshape(-1, 4).T
    for key, values in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items():
        np.testing.assert_allclose(report.values[key], values, atol=1e-9)
    for key, oracle in {"specificity": metrics.recall_score, "npv": metrics.precision_score}.items():
        expected = [oracle(truth != label, predicted != label, zero_division=0, **options) for label in labels]
        np.testing.assert_allclose(report.values[key], expected, atol=1e-9)
    largest = np.full(50, np.bincount(truth, weights).argmax())
    assert report.overall == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, predicted, **options),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted, **options),
            "mcc": metrics.matthews_corrcoef(truth, predicted, **options),
            "kappa": metrics.cohen_kappa_score(truth, predicted, **options),
            "majority": metrics.accuracy_score(truth, largest, **options),
        }
    )


def test_f1_is_not_computed_from_rounded_parts():
    columns = {"y_true": ["a"] * 7 + ["b"] * 5, "y_pred": ["a"] * 5 + ["b"] * 2 + ["a"] * 4 + ["b"]}
    assert report_text(analysed(columns).result, Numbers(2)).splitlines()[2].split() == [
        "a",
        "0.56",
        "0.71",
        "0.62",
        "7",
    ]


def test_wide_characters_are_aligned_by_display_width():
    lines = report_text(analysed({"y_true": ["正例", "ab"], "y_pred": ["正例", "ab"]}).result, Numbers(2)).splitlines()
    assert lines[2:4] == [
        "          ab       1.00      1.00      1.00         1",
        "        正例       1.00      1.00      1.00         1",
    ]


@pytest.mark.parametrize("size", [5, 50_000])
def test_dense_and_sparse_counting_agree_with_a_plain_count(size):
    random = np.random.default_rng(0)
    first, second = noisy_labels(random, 3000, size)
    expected = {}
    for pair in zip(first.tolist(), second.tolist(), strict=True):
        expected[pair] = expected.get(pair, 0) + 0.5
    (true, predicted), amounts = tally([first, second], [size, size], np.full(3000, 0.5))
    assert dict(zip(zip(true.tolist(), predicted.tolist(), strict=True), amounts, strict=True)) == expected


@given(seeds)
def test_groups_are_reports_of_their_own_rows(seed):
    random = np.random.default_rng(seed)
    (truth, predicted), site = noisy_labels(random, 80, 4), random.choice(["x", "y", "z"], 80)
    columns = {"y_true": truth, "y_pred": predicted, "site": site}

    groups = analysed(columns, group_by=("site",)).groups.listed
    chosen = analysed(columns, group_by=("site",), group="y").result

    expected = {name: metrics.f1_score(truth[site == name], predicted[site == name], average="macro") for name in "xyz"}
    assert {group.name: group.values["macro_f1"] for group in groups} == pytest.approx(expected)
    assert [group.values["macro_f1"] for group in groups] == pytest.approx(sorted(expected.values()))
    assert report_text(chosen, Numbers(2)) == metrics.classification_report(truth[site == "y"], predicted[site == "y"])


def test_zero_division_does_not_make_a_constant_guess_perfect():
    report = analysed({"y": [0, 1, 1], "pred": [1, 1, 1]}, metrics=("mcc",), zero_division="1").result.report
    assert report.summary_value("mcc", "f1") == metrics.matthews_corrcoef([0, 1, 1], [1, 1, 1]) == 0
