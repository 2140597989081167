import numpy as np
import pytest
from helpers import analysed, noisy_labels, seeds
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from clfreport_gui.core.matrix import difference_matrix
from clfreport_gui.request import ORDER_TITLES


@given(seeds, st.sampled_from(list(ORDER_TITLES)))
def test_counts_and_shares_are_scikit_learns_in_every_order(seed, order):
    truth, predicted = noisy_labels(np.random.default_rng(seed), 60, 7)
    matrix = analysed({"y_true": truth, "y_pred": predicted}, order=order).matrix
    labels = list(map(int, matrix.row_names))
    assert sorted(labels) == sorted({*truth, *predicted})
    for cells, normalize in {"count": None, "true": "true", "predicted": "pred", "all": "all"}.items():
        expected = confusion_matrix(truth, predicted, labels=labels, normalize=normalize)
        np.testing.assert_allclose(matrix.dense(matrix.values(cells)), expected)


def test_with_a_subset_and_gaps_the_normalised_diagonal_is_still_recall():
    analysis = analysed({"y_true": list("aaaabbc"), "y_pred": ["a", "b", "c", "", "b", "a", "a"]}, labels=("b", "a"))
    matrix = analysis.matrix
    assert matrix.column_names == ["b", "a", "(other)", "(no prediction)"]
    assert matrix.dense(matrix.amounts).tolist() == [[1, 1, 0, 0], [1, 1, 1, 1], [0, 1, 0, 0]]
    assert np.diag(matrix.dense(matrix.values("true")))[:2] == pytest.approx(analysis.result.report.values["recall"])


def test_classes_confused_with_each_other_become_neighbours():
    truth = np.repeat(np.arange(20), 5)
    predicted = np.where(np.arange(100) % 5 == 0, (truth + 10) % 20, truth)
    names = analysed({"y_true": truth, "y_pred": predicted}, order="confusion").matrix.row_names
    assert all(abs(names.index(str(label)) - names.index(str(label + 10))) == 1 for label in range(10))


def test_the_difference_of_two_matrices_tells_better_from_worse():
    results = analysed({"y_true": list("aabb"), "pred_1": list("abbb"), "pred_2": list("aaab")}).results
    matrix = difference_matrix(results[0].report, results[1].report)
    assert matrix.dense(matrix.amounts).tolist() == [[1, -1], [1, -1]]
    assert matrix.good.tolist() == [True, True, False, False]
