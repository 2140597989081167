import doctest
import inspect
import json
import re
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import EXAMPLES, label_sets, noisy_labels, seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import sparse
from sklearn import metrics

import clfreport_gui
from clfreport_gui import NoticeWarning, Question, UserError, classification_report, evaluate
from clfreport_gui.api import evaluation, textbook

LAND = EXAMPLES / "land-cover.csv"
WORDS = np.array(["cat", "Cat", "cat ", "dog", "10", "9", "nan", "a long name of a class"])
FORMS = {
    "ints": lambda codes: codes * 3 - 2,
    "list": lambda codes: codes.tolist(),
    "floats": lambda codes: codes.astype(float),
    "bytes wide": lambda codes: codes.astype(np.uint8),
    "bools": lambda codes: codes > 0,
    "column": lambda codes: codes[:, None],
    "words": lambda codes: WORDS[codes],
    "list of words": lambda codes: WORDS[codes].tolist(),
    "objects": lambda codes: WORDS[codes].astype(object),
    "series": lambda codes: pd.Series(WORDS[codes], index=codes),
    "categories": lambda codes: pd.Series(WORDS[codes], dtype="category"),
}


def assert_as_scikit_learn(truth, predicted, **options):
    def both(**more):
        found = []
        for function in (classification_report, metrics.classification_report):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                found.append((function(truth, predicted, **options, **more), {own.category for own in caught}))
        assert found[0][1] == found[1][1]
        return found[0][0], found[1][0]

    ours, theirs = both(output_dict=True)
    assert list(ours) == list(theirs)
    for key, values in theirs.items():
        assert ours[key] == pytest.approx(values, nan_ok=True)
    if "sample_weight" not in options:  # their supports are not rounded
        ours, theirs = both()
        assert ours == theirs or ours.split() == re.sub(r"(?m)(\d)\.0$", r"\1", theirs).split()


@settings(max_examples=300)
@given(seeds, st.sampled_from(sorted(FORMS)), st.sampled_from(["warn", 0, 1, np.nan]), st.sets(st.sampled_from("lnw")))
def test_classification_report_is_scikit_learns(seed, form, zero_division, extras):
    random = np.random.default_rng(seed)
    truth, predicted = map(FORMS[form], noisy_labels(random, rows := random.integers(1, 40), random.integers(1, 8)))
    options = {"zero_division": zero_division, "digits": int(random.integers(2, 6))}
    labels = np.union1d(truth, predicted)
    if "l" in extras:
        labels = options["labels"] = np.unique(FORMS[form](random.permutation(8)[: random.integers(1, 8)]))[::-1]
    if "n" in extras:
        options["target_names"] = [f"name {place}" for place in range(len(labels))]
    if "w" in extras:
        options["sample_weight"] = random.random(rows) * (np.arange(rows) % 5 != 4)
    assert_as_scikit_learn(truth, predicted, **options)


@given(seeds, st.sampled_from([np.asarray, sparse.csr_matrix, sparse.coo_array, pd.DataFrame]), st.booleans())
def test_so_it_is_for_indicators(seed, form, is_subset):
    truth, predicted, _ = label_sets(np.random.default_rng(seed), 12, 4)
    assert_as_scikit_learn(form(truth), form(predicted), labels=[3, 1] if is_subset else None, digits=9)


@pytest.mark.parametrize(
    ("truth", "predicted", "options"),
    [
        ([0, 1], [0], {}),
        ([], [], {}),
        ([0, 1], [0.2, 0.9], {}),
        ([0, 1], ["0", "1"], {}),
        ([0, np.nan], [0, 1], {}),
        ([[0, 1], [1, 1]], [0, 1], {}),
        ([[0, 2], [1, 1]], [[0, 2], [1, 1]], {}),
        ([[0], [1, 2]], [[0], [1, 2]], {}),
        ([0, 1], [0, 1], {"target_names": ["only"]}),
        ([0, 1], [0, 1], {"sample_weight": [1]}),
        ([0, 1], [0, 1], {"zero_division": 2}),
        ([0, 1], [0, 1], {"digits": -1}),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_what_scikit_learn_refuses_is_refused(truth, predicted, options):
    for function in (metrics.classification_report, classification_report):
        with pytest.raises(ValueError, match=r"\w"):
            function(truth, predicted, **options)


def test_the_signature_is_scikit_learns():
    ours, theirs = (inspect.signature(own).parameters for own in (classification_report, metrics.classification_report))
    assert [(own.name, own.kind, own.default) for own in ours.values()] == [
        (own.name, own.kind, own.default) for own in theirs.values()
    ]


@pytest.mark.filterwarnings("ignore:The score columns")
def test_arrays_a_frame_and_a_path_give_one_report(cli):
    frame = pd.read_csv(LAND)
    expected = json.loads(cli(LAND, "--format", "json").out)
    assert evaluate(LAND).to_dict() == expected
    assert evaluate(frame).to_dict()["models"] == expected["models"]
    scores = frame.filter(like="prob_")
    for own in (scores, scores.to_numpy(), scores.to_numpy().tolist()):
        [model] = evaluate(frame["actual"], frame["predicted"].tolist(), scores=own).to_dict()["models"]
        assert model["classes"] == expected["models"][0]["classes"]


@given(seeds)
def test_the_tables_of_several_models(seed):
    random = np.random.default_rng(seed)
    (truth, first), (_, second) = noisy_labels(random, 60, 3), noisy_labels(random, 60, 3)
    report = evaluate(truth, {"first": first, "second": second}, model="second")
    assert (report.confusion.to_numpy() == metrics.confusion_matrix(truth, second)).all()
    assert report.table.loc[("first", "macro avg"), "f1"] == pytest.approx(
        metrics.f1_score(truth, first, average="macro")
    )


@pytest.mark.parametrize(
    ("truth", "columns", "options"),
    [
        ([1, 2], [0, 1], {"labels": [1, 2, 3]}),
        (["a", "b"], [0, 1], {"labels": ["a", "b", "c"]}),
        (["z", "a", "m"], [0, 1, 2], {"labels": ["z", "a", "m"]}),
        (["1", "10", "2"], [0, 1, 2], {}),
        ([3, 1, 2], [2, 0, 1], {}),
    ],
)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
@pytest.mark.filterwarnings("ignore::clfreport_gui.NoticeWarning")
def test_unnamed_scores_follow_the_labels_or_their_sorted_order(truth, columns, options, form):
    [model] = evaluate(truth, scores=form(0.1 + 0.7 * np.eye(3)[columns]), **options).to_dict()["models"]
    assert (model["accuracy"], model["scores"]["roc_auc"]) == (1, 1)


def test_any_tables_columns_name_their_classes():
    scores = pa.table(dict(zip("zam", 0.1 + 0.7 * np.eye(3), strict=True)))
    with pytest.warns(NoticeWarning, match="highest"):
        assert evaluate(list("zam"), scores=scores).to_dict()["models"][0]["accuracy"] == 1


def test_series_in_another_order_are_warned_of():
    with pytest.warns(NoticeWarning, match="by position"):
        evaluate(pd.Series([0, 1]), pd.Series([0, 1])[::-1])


def test_arrays_keep_their_roles_whatever_their_names():
    report = evaluate(pd.Series([0, 0, 1], name="prediction"), pd.Series([0, 1, 1], name="truth"))
    assert report.table.loc["0", ["precision", "recall"]].tolist() == [1, 0.5]


def test_sparse_indicators_and_weights():
    truth, predicted, _ = label_sets(random := np.random.default_rng(0), 50, 4)
    report = evaluate(
        sparse.csr_array(truth), sparse.csr_array(predicted), sample_weight=(weights := random.random(50))
    )
    expected = metrics.f1_score(truth, predicted, average="samples", sample_weight=weights, zero_division=0)
    assert report.table.loc["samples avg", "f1"] == pytest.approx(expected)


def test_notices_warn_and_questions_are_raised():
    with pytest.warns(NoticeWarning, match="no true label"):
        assert evaluate(["a", None, "b"], ["a", "a", "b"]).notices
    with pytest.raises(Question) as asked:
        evaluate(EXAMPLES / "diagnosis.csv")
    assert "true='biopsy'" in asked.value.__notes__[0]
    with pytest.raises(UserError, match="does not exist"):
        evaluate("nowhere.csv")
    with pytest.raises(TypeError, match="treshold"):
        evaluate([0], [0], treshold=1)


def test_a_plot_stays_within_the_axes_that_it_is_given():
    left, right = Figure((9, 4)).subplots(1, 2)
    room = right.get_position().frozen()
    assert evaluate(LAND).plot(right, title="Mine") is right
    assert room.padded(1e-6).contains(*right.get_position().min)
    assert not left.images


def test_a_notebook_gets_a_table_and_a_picture_with_labels_as_text():
    html = evaluate(["<b>", "x"], ["<b>", "<b>"])._repr_html_()
    assert ("<table" in html, "<img" in html, "&lt;b&gt;" in html, "<b></" in html) == (True, True, True, False)


def test_importing_and_using_it_leaves_the_caller_alone():
    program = """
import gc, locale, os, signal, sys, warnings
def state():
    return dict(os.environ), gc.isenabled(), locale.setlocale(locale.LC_ALL), signal.getsignal(2), sys.excepthook
before, filters = state(), list(warnings.filters)
import clfreport_gui
assert (state(), warnings.filters) == (before, filters) and "numpy" not in sys.modules
import matplotlib
style = dict(dict.items(matplotlib.rcParams))
clfreport_gui.evaluate([0, 1], [0, 1])._repr_html_()
assert state() == before and dict(dict.items(matplotlib.rcParams)) == style
assert not {"PySide6", "matplotlib.pyplot"} & sys.modules.keys()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_the_public_names_and_their_examples():
    assert all(getattr(clfreport_gui, name).__doc__ for name in clfreport_gui.__all__)
    assert [tuple(doctest.testmod(module)) for module in (evaluation, textbook)] == [(0, 1)] * 2
