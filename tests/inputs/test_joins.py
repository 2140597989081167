import numpy as np
import pytest
from helpers import csv_text

CELLS = {("a", "a"): 1, ("b", "b"): 1, ("c", "b"): 1}


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [
        ("id,label\n1,a\n2,b\n3,c\n", "ID,label\n3.0,b\n1.0,a\n2.0,b\n"),
        ("k1\ta\nk2\tb\nk3\tc\n", "k3\tb\nk2\tb\nk1\ta\n"),
        ("image,label\n7,a\n8,b\n9,c\n", "file,pred\ntest/9.jpg,b\ntest/8.jpg,b\ntest/7.jpg,a\n"),
        ("doc,part,label\n1,1,a\n1,2,b\n2,1,c\n", "doc,part,pred\n2,1,b\n1,2,b\n1,1,a\n"),
        ("patient,label\nP1,a\nP2,b\nP3,c\n", "subject,pred\nP3,b\nP2,b\nP1,a\n"),
        ("index,y\n0,a\n1,b\n2,c\n", "index,pred\n2,b\n0,a\n1,b\n"),
        ("index,y\n17,a\n4,b\n9,c\n", "index,pred\n0,a\n1,b\n2,b\n"),
        (",y\n17,a\n4,b\n9,c\n", ",pred\n9,b\n17,a\n4,b\n"),
        (",y\n0,a\n1,b\n2,c\n", ",pred\n2,b\n0,a\n1,b\n"),
        (",y\n2,a\n0,b\n1,c\n", ",0\n0,a\n1,b\n2,b\n"),
        (
            '{"k1": "a", "k2": "b", "k3": "c"}',
            '{"id": "k3", "pred": "b"}\n{"id": "k1", "pred": "a"}\n{"id": "k2", "pred": "b"}',
        ),
    ],
)
def test_files_are_joined_on_ids_but_not_on_row_numbers(write, report, truth, predicted):
    assert report(write(predicted, "submission.txt"), write(truth, "solution.txt")).cells == CELLS


def test_an_absent_id_is_a_miss_and_a_spare_one_is_noted(write, report):
    files = write("id,label\n1,a\n2,b\n3,b\n", "gold.csv"), write("id,label\n3,b\n9,c\n1,a\n", "run.csv")
    found = report(*files)
    assert (found.labels, found.accuracy) == (["a", "b"], 2 / 3)
    assert "line 3 of gold.csv" in found.notices["no-prediction"]
    assert "1 row of run.csv" in found.notices["no-truth"]
    assert report(*files, "--skip-unpredicted").accuracy == 1


def test_the_outcome_is_the_column_that_the_submission_names(write, report):
    truth = write("id,sex,stroke,smoker\n1,0,1,1\n2,1,0,1\n3,1,1,0\n", "test.csv")
    assert report(truth, write("id,stroke\n1,1\n2,0\n3,1\n", "submission.csv")).accuracy == 1


def test_with_no_telling_name_the_first_file_is_the_truth_with_a_notice(write, report):
    files = write("a\na\nb\n", "one.txt"), write("a\nb\nb\n", "two.txt")
    assert ("a", "b") in report(*files).cells
    assert "one.txt is taken as the truth" in report(*files).notices["guessed-roles"]
    assert ("b", "a") in report(*files, "--swap").cells


@pytest.mark.parametrize(
    ("truth", "predicted", "words"),
    [
        ("0\n1\n" * 3, "0\n1\n0\n1\n0\n", ["6", "5"]),
        ("id,label\nk1,a\nk2,b\nk3,b\n", "id,label\nk2,b\nk2,a\nk1,a\n", ["k2", "lines 2, 3"]),
        ("id,label\n1,a\n2,b\n", "id,label\nx,a\ny,b\n", ["no id in common"]),
        ("true,pred\na,a\nb,b\nb,a\n", "true,pred\na,a\na,b\nb,b\n", ["line 3 of gold.csv", "line 3 of run.csv"]),
    ],
)
def test_files_that_cannot_be_paired(write, refusal, truth, predicted, words):
    message = refusal(write(truth, "gold.csv"), write(predicted, "run.csv"))
    assert all(word in message for word in words), message


def test_files_that_each_carry_the_truth_are_models(write, report):
    first, second = (
        write("id,true,pred\n1,a,a\n2,b,a\n", "svm/p.csv"),
        write("id,true,pred\n2,b,b\n1,a,a\n", "bert/p.csv"),
    )
    models = report(first, second).document["models"]
    assert [(model["name"], model["accuracy"]) for model in models] == [("svm - p", 0.5), ("bert - p", 1)]


@pytest.mark.parametrize("first", ["y,pred,prob_spam\nspam,spam,.9\nham,ham,.2\n", "y,prob_spam\nspam,.9\nham,.2\n"])
def test_a_model_keeps_its_scores_when_another_is_added(write, report, first):
    models = report(write(first, "svm.csv"), write("pred\nham\nham\n", "bert.csv")).document["models"]
    assert [(model["accuracy"], "scores" in model) for model in models] == [(1, True), (0.5, False)]


def test_a_label_called_result_is_kept_among_indicators(write, report):
    truth = write("aim,method,result\n1,0,1\n0,1,1\n1,1,0\n", "gold.csv")
    predicted = write("aim,method,result\n1,0,0\n0,1,1\n1,1,0\n", "submission.csv")
    assert report(truth, predicted).by_label["result"]["recall"] == 0.5


@pytest.mark.parametrize(
    ("keys", "others"),
    [
        ({"review": lambda n: f"a long review, number {n}"}, ["text"]),
        ({"id": lambda n: f"2301.{n:05}"}, ["id"]),
        ({"patient": lambda n: n // 4, "visit": lambda n: n % 4}, ["patient", "visit"]),
    ],
)
def test_large_files_are_joined_as_small_ones_are(write, report, keys, others):
    rows = np.arange(100_000)
    order, columns = np.random.default_rng(0).permutation(rows), [list(map(key, rows)) for key in keys.values()]
    truth = csv_text(dict(zip(keys, columns, strict=True)) | {"label": rows % 3})
    shuffled = {name: np.array(column)[order] for name, column in zip(others, columns, strict=True)}
    found = report(write(truth, "gold.csv"), write(csv_text(shuffled | {"pred": order % 3}), "run.csv"))
    assert (found.accuracy, found.notices) == (1, {})


def test_files_with_more_than_labels_say_when_they_are_paired_by_position(write, report):
    files = write("age,label\n31,a\n45,b\n", "gold.csv"), write("pred,prob\na,.9\na,.6\n", "run.csv")
    assert "by position" in report(*files).notices["paired-by-position"]
