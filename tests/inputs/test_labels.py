import pytest
from helpers import words_of

from clfreport_gui.inputs.build.labels import ordered


def table(rows):
    return "y_true,y_pred\n" + rows.replace("|", "\n") + "\n"


@pytest.mark.parametrize(
    ("rows", "cells", "notice"),
    [
        ("007,007|7,007", {("007", "007"): 1, ("7", "007"): 1}, "look-alike-labels"),
        ("None,None|NA,mild|mild,mild", {("None", "None"): 1, ("NA", "mild"): 1, ("mild", "mild"): 1}, None),
        ("1,1|NA,1|0,nan", {("1", "1"): 1, ("0", None): 1}, "no-truth"),
        ("a,a|b,null", {("a", "a"): 1, ("b", None): 1}, "no-prediction"),
        (" café ,cafe\u0301|b,b\xa0", {("café", "café"): 1, ("b", "b"): 1}, None),
        ("1,1.0|2.0,2.000e+00|+1,1", {("1", "1"): 2, ("2", "2"): 1}, None),
        ("250,250|250.0,250|250.1,250.10", {("250", "250"): 1, ("250.0", "250"): 1, ("250.1", "250.1"): 1}, None),
        ("True,1|False,0|TRUE,0.0", {("True", "True"): 1, ("False", "False"): 1, ("True", "False"): 1}, None),
        ("spam,SPAM|ham,Ham", {("spam", "spam"): 1, ("ham", "ham"): 1}, "letter-case"),
        ("C,C|c,C|k,K", {("C", "C"): 1, ("c", "C"): 1, ("k", "K"): 1}, None),
        ("yes,yes.|no,ｎｏ|no,no", {("yes", "yes"): 1, ("no", "no"): 2}, "respelled-labels"),
        ("a,**a**|b,[B]|c,“c”.", {("a", "a"): 1, ("b", "b"): 1, ("c", "c"): 1}, "respelled-labels"),
        ("C,C+|C,C#|B,B", {("C", "C+"): 1, ("C", "C#"): 1, ("B", "B"): 1}, None),
        ("crop,crop|Crop,crop|sea,sea", {("crop", "crop"): 2, ("sea", "sea"): 1}, "letter-case"),
        ("us,us|US,US|it,IT", {("us", "us"): 1, ("US", "US"): 1, ("it", "IT"): 1}, "look-alike-labels"),
        ("0,LABEL_0|1,__label__1|1,LABEL_2", {("0", "0"): 1, ("1", "1"): 1, ("1", "2"): 1}, "respelled-labels"),
        ("0,1|0,1", {("0", "1"): 2}, None),
        ("a,a|#N/A,#N/A|b,#DIV/0!", {("a", "a"): 1, ("b", None): 1}, "no-truth"),
        ("0,0|-100,1|1,1", {("0", "0"): 1, ("1", "1"): 1}, "padding"),
        ("0,0|-100,-100", {("0", "0"): 1, ("-100", "-100"): 1}, None),
        ("0,1|1,2|2,3", {("0", "1"): 1, ("1", "2"): 1, ("2", "3"): 1}, "shifted-labels"),
        ("a,a|y_true,y_pred|b,a|b,b|a,a", {("a", "a"): 2, ("b", "a"): 1, ("b", "b"): 1}, "repeated-header"),
    ],
)
def test_spellings(write, report, rows, cells, notice):
    found = report(write(table(rows)))
    assert found.cells == cells
    assert set(found.notices) - {"undefined-metric", "no-prediction"} <= {notice}
    assert notice is None or notice in found.notices


@pytest.mark.parametrize(
    ("rows", "options", "cells"),
    [
        ("cat,L0|dog,L1", ["--map", "L0=cat", "--map", "L1=dog"], {("cat", "cat"): 1, ("dog", "dog"): 1}),
        ("a,b|b,a|c,c", ["--map", "b=a"], {("a", "a"): 2, ("c", "c"): 1}),
        ("a,a|O,a|a,O", ["--ignore", "O"], {("a", "a"): 1, ("a", None): 1}),
        ("a,a|a,A|1,1.0", ["--exact-labels"], {("a", "a"): 1, ("a", "A"): 1, ("1", "1.0"): 1}),
        ("a,a|b,", ["--skip-unpredicted"], {("a", "a"): 1}),
        ("0,1|1,2", ["--shift", "-1"], {("0", "0"): 1, ("1", "1"): 1}),
        ("0,1|1,0", ["--map-pred", "0=1", "--map-pred", "1=0"], {("0", "0"): 1, ("1", "1"): 1}),
        ("a,b|b,a", ["--map-true", "b=a"], {("a", "b"): 1, ("a", "a"): 1}),
        ("a,a|a,b", ["--swap"], {("a", "a"): 1, ("b", "a"): 1}),
    ],
)
def test_choices(write, report, rows, options, cells):
    assert report(write(table(rows)), *options).cells == cells


def test_order_is_by_value_then_code_point_with_digit_runs_as_numbers():
    expected = ["-1", "0.5", "2", "10", "B", "a", "a-b", "a2", "a10", "ab", "猫"]
    assert ordered(reversed(expected)) == expected


def test_notices_count_the_rows_and_name_their_lines(write, report):
    found = report(write("y_true,y_pred\na,a\n\n,a\nb,\nb,b\n,b\n"))
    assert found.notices["no-truth"] == "2 rows have no true label and are left out (lines 4, 7)."
    assert found.notices["no-prediction"] == "1 row has no prediction and counts as a miss (line 5)."
    assert (found.labels, found.accuracy) == (["a", "b"], 2 / 3)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("cat,LABEL_0|dog,LABEL_1", ["cat", "LABEL_1", "--map"]),
        ("1.37,1.21|2.91,3.05|0.44,0.58", ["regression", "y_true"]),
        ("100,101.5|250,240.2|310,305.9", ["regression"]),
        (",a|,b", ["predictions.csv"]),
    ],
)
def test_labels_that_make_no_report(write, refusal, rows, words):
    message = refusal(write(table(rows)))
    assert all(word in message for word in words), message


def test_joined_labels_are_offered_for_splitting(write, report):
    path = write("labels,predicted\nart|law,art\nlaw,law\nart,art|law\n")
    assert "joined-labels" in report(path).notices
    split = report(path, "--label-separator", "|")
    assert (split.labels, split.accuracy, split.averages["micro"]["f1"]) == (["art", "law"], 1 / 3, 0.75)


def test_an_empty_set_is_a_valid_truth(write, report):
    found = report(write("labels,predicted\n[],[]\n,\"['a']\"\n\"['a', 'b']\",\"['b', 'a']\"\n"))
    assert (found.rows, found.accuracy) == (3, 2 / 3)


@pytest.mark.parametrize("place", [0, 2500, 5000])
def test_a_stray_fraction_is_named_wherever_it_stands(write, refusal, place):
    rows = ["0,0", "1,1", "2,1", "1,2"] * 1250
    rows.insert(place, "1,0.73")
    assert f"Line {place + 2} of predictions.csv has “0.73”" in refusal(write(table("|".join(rows))))


def test_another_numbering_is_offered_and_not_applied(write, report, cli):
    path = write(table("|".join(["0,1", "1,2", "2,0", "2,0"] * 10)))
    assert (report(path).accuracy, list(report(path).notices)) == (0, ["permuted-labels"])
    offered = words_of(cli(path).err.split("Renumber the predictions: ")[1])
    assert (report(path, *offered).accuracy, report(path, *offered).notices) == (1, {})


@pytest.mark.parametrize("absent", ["0", "-1", ""])
def test_absence_among_indicators(write, report, absent):
    text = "true_a,true_b,pred_a,pred_b\n1,1,1,_\n_,1,_,1\n1,_,1,_\n".replace("_,", absent + ",").replace(
        ",_", "," + absent
    )
    assert report(write(text)).averages["micro"]["recall"] == 0.75


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("true_a,true_b,pred_a,pred_b\n1,1,1,0\n0,-1,0,1\n1,0,1,0\n", "Line 3 of predictions.csv has “-1”"),
        ("true_a,true_b,pred_a,pred_b\n1,1,1,0\n0,,0,1\n1,0,1,0\n", "Line 3 of predictions.csv has “”"),
        ('true,pred\n"[1, 1]","[1, 0]"\n"[0, -1]","[0, 1]"\n', "Line 3 of predictions.csv has “-1”"),
        ("true,pred\na,\"[{'tag': 'a', 'at': 3}]\"\nb,\"[{'tag': 'a', 'at': 5}]\"\n", "lists of objects"),
    ],
)
def test_cells_that_are_no_labels_are_named(write, refusal, text, words):
    assert words in refusal(write(text))
