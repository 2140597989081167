"""Measures for ordered classes."""

import numpy as np
import pytest
from helpers import analysed, csv_text, seeds
from hypothesis import given
from sklearn import metrics

from clfreport_gui.request import ORDINAL


def grades(seed, rows=80):
    random = np.random.default_rng(seed)
    truth = random.choice([1, 2, 3, 4, 7], rows)
    return truth, truth + random.choice([-1, 0, 0, 1], rows) * (truth < 4)


def expected(truth, predicted):
    kappas = [
        metrics.cohen_kappa_score(truth, predicted, labels=range(9), weights=own) for own in ("linear", "quadratic")
    ]
    return [*kappas, metrics.mean_absolute_error(truth, predicted), np.mean(abs(truth - predicted) <= 1)]


@given(seeds)
def test_whole_numbers_are_as_far_apart_as_their_values(seed):
    (truth, predicted), folds = grades(seed), np.arange(80) % 2
    result = analysed({"fold": folds, "y_true": truth, "y_pred": predicted}, metrics=ORDINAL).result
    assert [result.report.overall[key] for key in ORDINAL] == pytest.approx(expected(truth, predicted))
    assert [result.by_run(key)[1] for key in ORDINAL] == pytest.approx(expected(truth[1::2], predicted[1::2]))


def test_words_are_steps_in_the_report_s_order_which_is_shown():
    names, truth, predicted = (
        np.array(["low", "medium", "high"]),
        np.array([0, 0, 1, 2, 2, 1]),
        np.array([0, 2, 1, 2, 1, 0]),
    )
    analysis = analysed({"y_true": names[truth], "y_pred": names[predicted]}, metrics=ORDINAL, labels=tuple(names))
    assert [analysis.result.report.overall[key] for key in ORDINAL] == pytest.approx(expected(truth, predicted))
    assert "“low”, “medium”, “high”" in analysis.notices[0].text


def test_no_prediction_is_as_far_off_as_can_be():
    assert analysed({"y_true": [1, 2, 5], "y_pred": [1, "", 5]}, metrics=("mae",)).result.report.overall["mae"] == 1


def test_intervals_match_a_bootstrap_on_rows():
    truth, predicted = grades(0, 600)
    found = analysed({"y_true": truth, "y_pred": predicted}, metrics=ORDINAL, intervals=True).result.intervals.summaries
    draws = np.random.default_rng(0).integers(0, 600, (2000, 600))
    assert found["mae", "f1"] == pytest.approx(
        np.percentile(abs(truth - predicted)[draws].mean(axis=1), [2.5, 97.5]), abs=0.008
    )


def test_they_are_offered_where_mistakes_are_near_and_explained(write, report, cli):
    truth, predicted = grades(0)
    path = write(csv_text({"y_true": truth, "y_pred": predicted}))
    assert "looks-ordered" in report(path).notices
    text = cli(path, "--metrics", "kappa_quadratic", "--explain", "kappa_quadratic").out
    assert f"= {expected(truth, predicted)[1]:.3f}" in text


def test_continuous_predictions_can_be_rounded(write, refusal, report):
    path = write("y_true,y_pred\n1,0.2\n2,2.5\n3,2.7\n4,3.9\n5,5.6\n3,3.1\n")
    offer = next(line for line in refusal(path).splitlines() if "Round" in line)
    assert report(path, *offer.split(": ")[1].split()).by_label["2"]["recall"] == 0
    assert report(path, *offer.split(": ")[1].split()).accuracy == pytest.approx(5 / 6)
