import json

import numpy as np
import pytest
from helpers import csv_text
from sklearn.metrics import roc_auc_score


@pytest.mark.parametrize(
    "header",
    ["pear,apple,fig", "prob_pear,prob_apple,prob_fig", ".pred_pear,.pred_apple,.pred_fig", "P(Pear),P(Apple),P(Fig)"],
)
def test_columns_take_their_class_from_their_header(write, report, header):
    found = report(write(f"y,{header}\npear,.8,.1,.1\napple,.1,.7,.2\nfig,.2,.2,.6\napple,.5,.4,.1\n"))
    assert found.cells == {("pear", "pear"): 1, ("apple", "apple"): 1, ("fig", "fig"): 1, ("apple", "pear"): 1}
    assert list(found.notices) == ["derived-predictions"]


def test_lists_of_scores_in_records_and_cells(write, report):
    rows = [(0, [0.7, 0.2, 0.1]), (1, [0.5, 0.4, 0.1]), (2, [0.1, 0.1, 0.8])]
    lines = "".join(json.dumps({"label": label, "probs": scores}) + "\n" for label, scores in rows)
    cells = "label,probs\n" + "".join(f'{label},"{scores}"\n' for label, scores in rows)
    for path in (write(lines, "p.jsonl"), write(cells), write(cells.replace(", ", " "), "numpy.csv")):
        assert report(path).cells == {("0", "0"): 1, ("1", "0"): 1, ("2", "2"): 1}


@pytest.mark.parametrize(
    ("text", "positive", "noticed"),
    [
        ("y,prob_cat\ncat,.9\ndog,.2\n", "cat", False),
        ("y,pred,score\ncat,cat,.9\ndog,dog,.2\n", "cat", False),
        ("y,score\n正例,.9\n负例,.2\n", "正例", False),
        ("y,score\ndog,.9\ncat,.2\n", "dog", True),
        ("y,prob_negative\n0,.9\n1,.2\n", "1", False),
        ("y,prob\n2,.9\n1,.2\n", "2", True),
        ("y,prob\nfraud,.9\nlegit,.2\n", "fraud", False),
    ],
)
def test_the_positive_class(write, report, text, positive, noticed):
    found = report(write(text))
    assert (found.positive, found.accuracy, found.scores["roc_auc"]) == (positive, 1, 1)
    assert ("positive-class" in found.notices) == noticed


def test_a_score_named_for_one_class_is_turned_round_for_the_other(write, report):
    found = report(write("y,prob_cat\ncat,.9\ndog,.2\n"), "--positive", "dog")
    assert (found.accuracy, found.scores["roc_auc"]) == (1, 1)


def test_given_predictions_stand_until_the_threshold_moves(write, report):
    path = write("y,pred,probability\n1,0,.6\n1,1,.8\n0,0,.1\n")
    assert (report(path).accuracy, report(path, "--threshold", ".6").accuracy) == (2 / 3, 1)


def test_the_winners_confidence_is_never_thresholded(write, report):
    found = report(write("label,prediction,confidence\n0,0,0.99\n0,0,0.91\n1,1,0.7\n1,0,0.6\n"))
    assert (found.accuracy, found.scores["kind"], found.scores["roc_auc"]) == (0.75, "confidence", 1)


def test_another_scale_needs_no_threshold(write, report):
    path = write("y,score\n1,88\n0,12\n1,40\n0,35\n")
    assert "flattering-threshold" in report(path).notices
    assert report(path, "--threshold", "40").accuracy == 1


def test_bad_scores_are_named_and_do_not_cost_a_report_that_has_labels(write, report, refusal):
    assert "lines 3, 5" in report(write("y,score\n1,.9\n0,\n0,.1\n1,nan\n")).notices["no-prediction"]
    assert "“p_x”, “p_y”, “p_z”" in refusal(write("y,p_x,p_y,p_z\na,.8,.1,.1\nb,.1,.8,.1\nc,.1,.1,.8\n"))
    found = report(write("y,pred,score\n1,1,.9\n0,0,\n0,0,.1\n"))
    assert (found.accuracy, found.scores["roc_auc"], list(found.notices)) == (1, 1, ["unscored-rows"])


@pytest.mark.parametrize(
    "text",
    [
        "y,logprob_no,logprob_yes\nno,-0.1,-2.3\nyes,-1.6,-0.2\nyes,-0.4,-1.1\n",
        "y,log_prob\nno,-2.3\nyes,-0.2\nyes,-1.1\n",
        "y,prob_yes\nno,-0.00001\nyes,1.0000001\nyes,0.3\n",
    ],
)
def test_log_probabilities_and_rounding(write, report, text):
    assert report(write(text)).cells == {("no", "no"): 1, ("yes", "yes"): 1, ("yes", "no"): 1}


def test_rows_absent_from_a_file_of_scores_are_misses_at_every_threshold(write, report):
    files = write("id,label\n1,1\n2,0\n3,1\n", "gold.csv"), write("id,score\n2,0.4\n1,0.8\n", "run.csv")
    assert report(*files).cells == {("1", "1"): 1, ("0", "0"): 1, ("1", None): 1}
    assert report(*files, "--threshold", "0.3").cells == {("1", "1"): 1, ("0", "1"): 1, ("1", None): 1}


@pytest.mark.parametrize(("threshold", "unit"), [(0.5, 100), (0.3, 1), (0.8, 1)])
def test_a_confidence_in_percent_or_beside_another_threshold(write, report, threshold, unit):
    random = np.random.default_rng(0)
    chance = random.random(200).round(3)
    truth, predicted = (random.random(200) < chance).astype(int), (chance >= threshold).astype(int)
    confidence = (unit * np.where(predicted, chance, 1 - chance)).round(3)
    found = report(write(csv_text({"y": truth, "pred": predicted, "score": confidence})))
    assert found.scores["roc_auc"] == pytest.approx(roc_auc_score(truth, chance), abs=1e-3)


def test_high_probabilities_are_no_confidence(write, report):
    chance = np.linspace(0.55, 0.99, 40).round(3)
    labels = (chance > 0.8).astype(int)
    assert report(write(csv_text({"y": labels, "pred": labels, "prob": chance}))).scores["roc_auc"] == 1


def test_ignoring_a_class_does_not_turn_its_wins_into_hits(write, report, refusal):
    found = report(write("y,p_a,p_b,p_c\na,.3,.1,.6\na,.8,.1,.1\nb,.1,.8,.1\nc,.1,.1,.8\n"), "--ignore", "c")
    assert found.cells == {("a", None): 1, ("a", "a"): 1, ("b", "b"): 1}
    assert "only the class “a”" in refusal(write("y,score\na,.1\nb,.8\n"), "--ignore", "b")


def test_a_text_column_beside_multilabel_scores_is_no_prediction(write, report):
    rows = "en,1,0,.9,.2\nzh,1,1,.8,.7\nen,0,0,.1,.3\nzh,0,1,.2,.9\nen,1,0,.6,.1\n"
    found = report(write("lang,true_art,true_law,prob_art,prob_law\n" + rows))
    assert (found.labels, found.accuracy) == (["art", "law"], 1)


@pytest.mark.parametrize(
    "output",
    [
        lambda ranked: {"labels": ranked, "scores": [0.7, 0.3]},
        lambda ranked: {"prediction": [{"label": ranked[1], "score": 0.3}, {"label": ranked[0], "score": 0.7}]},
    ],
)
def test_of_ranked_labels_the_first_is_the_prediction(write, report, output):
    rows = [("a", ["a", "b"]), ("b", ["b", "a"]), ("b", ["a", "b"])]
    found = report(write(json.dumps([{"true_label": true, **output(ranked)} for true, ranked in rows]), "p.json"))
    assert found.cells == {("a", "a"): 1, ("b", "b"): 1, ("b", "a"): 1}
