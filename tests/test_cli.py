import subprocess
import sys

import pytest
from helpers import EXAMPLES

from clfreport_gui import examples
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.outputs.command import options_for
from clfreport_gui.outputs.text import report_text
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request


def test_the_three_class_textbook_example():
    example = next(example for example in examples.EXAMPLES if example.file == "three-classes.csv")
    result = analyse(Request((example.source(),)).changed(**example.choices)).result
    assert report_text(result, Numbers(2)) == (
        "              precision    recall  f1-score   support\n\n"
        "     class 0       0.50      1.00      0.67         1\n"
        "     class 1       0.00      0.00      0.00         1\n"
        "     class 2       1.00      0.67      0.80         3\n\n"
        "    accuracy                           0.60         5\n"
        "   macro avg       0.50      0.56      0.49         5\n"
        "weighted avg       0.70      0.60      0.61         5\n"
    )


@pytest.mark.parametrize(
    ("file", "label", "expected"),
    [
        ("dogs.csv", "dog", {"precision": 5 / 8, "recall": 5 / 12}),
        ("search.csv", "relevant", {"precision": 2 / 3, "recall": 1 / 3}),
        ("four-samples.csv", "正例", {"precision": 0.5, "recall": 0.5, "f1": 0.5}),
        ("ten-samples.csv", "1", {"tn": 3, "fp": 1, "fn": 2, "tp": 4, "precision": 0.8, "recall": 2 / 3}),
    ],
)
def test_the_other_textbook_examples(report, file, label, expected):
    assert expected.items() <= report(EXAMPLES / file).by_label[label].items()


@pytest.mark.parametrize("example", examples.EXAMPLES, ids=lambda example: example.file)
def test_every_example_opens_without_a_warning(report, example):
    of_tests = "signed-results", "derived-predictions", "flattering-threshold"
    notices = report(example.source().path, *options_for(example.choices)).notices
    assert set(notices) <= {"entities", "answers", *(of_tests if "terms" in example.choices else ())}


def test_names_come_from_a_list_or_a_file_and_follow_their_labels(write, report, refusal):
    path = EXAMPLES / "three-classes.csv"

    def names(*options):
        return {entry["label"]: entry["name"] for entry in report(path, *options).classes}

    assert names("--target-names", r"a\, b,c,d") == {"0": "a, b", "1": "c", "2": "d"}
    assert names("--target-names", write("猫\r\n狗\r\n".encode("gbk"), "n.txt"), "--labels", "2,0") == {
        "2": "猫",
        "0": "狗",
    }
    assert "2 names for 3 classes" in refusal(path, "--target-names", "a,b")


def test_negative_labels_can_be_listed(write, report):
    assert report(write("true,pred\n-1,-1\n1,-1\n"), "--labels", "-1,1").labels == ["-1", "1"]


def test_explain_prints_the_calculation_and_keeps_json_clean(cli):
    assert "Recall = TP / (TP + FN) = 5 / (5 + 7) = 0.417" in cli(EXAMPLES / "dogs.csv", "--explain", "dog").out
    assert "(0.583 + 0.500) / 2" in cli(EXAMPLES / "dogs.csv", "--explain", "macro", "--format", "json").err


@pytest.mark.parametrize(
    "options",
    [
        ["--digits", "-1"],
        ["--metrics", "nope"],
        ["--map", "a"],
        ["--threshold", "nan"],
        ["-o", "x.doc"],
        ["--group", "a"],
    ],
)
def test_a_wrong_call_exits_with_2(cli, options):
    assert cli(EXAMPLES / "dogs.csv", *options).status == 2


def test_a_missing_file_exits_with_1(refusal):
    assert "nowhere.csv does not exist" in refusal("nowhere.csv")


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*{{name.split('.')[0] for name in sys.modules}})"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_heavy_libraries_wait_until_they_are_needed():
    text_report = loaded_by(f"from clfreport_gui.cli import main; main([{str(EXAMPLES / 'land-cover.csv')!r}])")
    assert "pyarrow" in text_report
    assert not text_report & {"PySide6", "matplotlib", "pandas", "scipy"}
    assert not loaded_by("import clfreport_gui.qt.shell.application") & {"numpy", "pyarrow", "matplotlib"}


def test_a_group_with_no_scored_row_is_all_misses(write, report):
    truth = write("id,y_true,site\n1,0,a\n2,1,a\n3,1,a\n4,0,b\n5,1,b\n", "solution.csv")
    scores = write("id,score\n1,0.1\n2,0.9\n3,0.7\n", "submission.csv")
    found = report(truth, scores, "--group-by", "site", "--group", "b")
    assert found.cells == {("0", None): 1, ("1", None): 1}
