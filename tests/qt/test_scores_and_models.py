import pandas as pd
from helpers import EXAMPLES
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

SCORES = "y,score\n1,.95\n0,.85\n1,.6\n1,.4\n0,.2\n0,.1\n"
SPAM = EXAMPLES / "spam-filters.csv"


def test_the_report_heatmap_explanation_and_rows_follow_the_threshold(user, write):
    user.open(write(SCORES))
    user.click_cell(user.space.report.classes, 1, 1)
    bar = user.space.threshold
    for _ in range(2):
        QTest.keyClick(bar.slider, Qt.Key.Key_PageDown)
        user.wait()
    matrix = user.space.matrix.heatmap.drawn
    assert (bar.number.text(), user.report["1"][:2]) == ("0.4", ["0.75", "1.00"])
    assert matrix.dense(matrix.amounts).tolist() == [[2, 1], [0, 3]]
    assert user.space.explanation.explanation.sentence.startswith("Of the 4 samples")
    assert user.rows("Result") == [("TP",), ("FP",), ("TP",), ("TP",)]


def test_one_click_tunes_the_threshold_and_warns_once(user, write):
    user.open(write(SCORES))
    bar = user.space.threshold
    user.click(bar.best)
    assert (bar.number.text(), bar.note.isVisible()) == ("0.4", True)
    user.click(bar.reach)
    assert (bar.number.text(), bar.note.isVisible(), user.report["1"][0]) == ("0.9", False, "1.00")
    user.click(bar.reset)
    assert bar.number.text() == "0.5"


def test_the_point_on_a_curve_sets_the_threshold_and_the_tab_needs_scores(user, write):
    user.open(write(SCORES))
    user.tab(user.space.curves)
    view = user.space.curves.view
    assert "ROC\xa0AUC\xa00.778" in user.space.curves.measures.text()
    user.click(view, view.frames["roc"].point(2 / 3, 0.97).toPoint())
    assert user.space.threshold.number.text() == "0.2"
    user.open(EXAMPLES / "dogs.csv")
    assert [user.space.tabs.isTabVisible(place) for place in range(5)] == [True, False, False, False, False]
    assert not user.space.threshold.isVisible()


def test_confident_mistakes_sort_to_the_top(user, write):
    user.open(write(SCORES))
    user.tick(user.space.rows.mistakes)
    for _ in range(2):
        user.click_header(user.space.rows.table, "Confidence")
    assert user.rows("Line", "Confidence") == [("3", "0.8500"), ("5", "0.6000")]


def test_intervals_are_one_toggle(user):
    user.open(EXAMPLES / "dogs.csv")
    assert user.space.headline.accuracy.aside.text() == "95%: 0.347–0.731"
    user.keys("Ctrl+I")
    assert user.report["dog"][0] == "0.62 [0.31, 0.86]"
    user.click_cell(user.space.report.summaries, 1, 3)
    notes = " ".join(user.space.explanation.explanation.notes)
    assert "independent" in notes
    assert "fewer than 20 samples of “cat”, “dog”" in notes


def test_compare_gives_a_verdict_and_the_rows_that_changed(user):
    frame = pd.read_csv(SPAM)
    user.open(SPAM)
    user.tab(tab := user.space.compare)
    assert tab.verdict.text().startswith("No clear difference")
    user.choose(tab.second, "pred_bert")
    user.choose(tab.baseline, "pred_svm")
    assert tab.verdict.text().startswith("pred_bert is more accurate than pred_svm")

    user.click(tab.broken)
    broken = frame.message[(frame.pred_svm == frame.label) & (frame.pred_bert != frame.label)]
    assert user.rows("message") == [(str(number),) for number in broken]
    user.choose(tab.page, "Matrix difference")
    matrix = tab.heatmap.drawn
    expected = (
        pd.crosstab(frame.label, frame.pred_bert).to_numpy() - pd.crosstab(frame.label, frame.pred_svm).to_numpy()
    )
    assert matrix.dense(matrix.amounts).tolist() == expected.tolist()
    user.choose(tab.page, "Curves")
    assert [curves.model for curves in tab.curves.drawn] == ["pred_bayes", "pred_svm", "pred_bert"]


def test_the_chosen_group_stays_marked_when_the_order_changes(user, write):
    user.open(write("site,y,pred_a,pred_b\n" + "north,1,0,1\nnorth,0,0,0\nsouth,1,1,0\nsouth,0,0,0\n" * 2))
    groups = user.space.groups
    user.tab(groups)
    user.choose(groups.by, "site")
    user.click_cell(groups.table, 0, 0)
    user.choose(user.space.toolbar.model, "pred_b")
    (row,), _ = groups.table.selected_area()
    assert (row, user.cells(groups.table)[row][0]) == (1, "north")


def test_of_many_models_six_are_overlaid_with_the_two_compared(user, write):
    header = ",".join(f"prob_model_{name}" for name in "abcdefgh")
    user.open(write(f"y,{header}\n" + "".join(f"{y}{f',{p}' * 8}\n" for y, p in [(0, 0.2), (1, 0.9), (1, 0.4)])))
    tab = user.space.compare
    user.tab(tab)
    user.choose(tab.second, "prob_model_h")
    user.choose(tab.page, "Curves")
    assert [curves.model[-1] for curves in tab.curves.drawn] == list("abcdeh")
