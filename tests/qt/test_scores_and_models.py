import pandas as pd
from helpers import EXAMPLES
from PySide6.QtCore import QPoint, Qt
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
    assert user.space.inspector.explanation.sentence.startswith("Of the 4 samples")
    assert user.rows("Result") == [("TP",), ("FP",), ("TP",), ("TP",)]


def test_one_menu_tunes_the_threshold_and_nothing_jumps(user, write):
    user.open(write(SCORES))
    bar = user.space.threshold
    places = bar.slider.geometry(), user.space.tabs.mapToGlobal(QPoint())
    user.pick(bar.ways, "Best F1")
    assert (bar.number.text(), bar.note.text()) == ("0.4", "Best F1, on these rows, which flatters")
    user.pick(bar.ways, "Precision of at least")
    user.type(user.dialog().boxes[0], "0.95")
    user.wait()
    assert (bar.number.text(), user.report["1"][0]) == ("0.9", "1.00")
    assert (bar.slider.geometry(), user.space.tabs.mapToGlobal(QPoint())) == places
    user.pick(bar.ways, "Reset")
    assert bar.number.text() == "0.5"


def test_only_the_model_on_show_moves_and_it_can_be_tuned_on_another_split(user, write):
    rows = "val,1,.3,.9\nval,0,.2,.1\ntest,1,.35,.6\ntest,0,.1,.4\n"
    user.open(write("split,y,prob_a,prob_b\n" + rows))
    user.pick(user.space.threshold.ways, "Tune where split = val")
    user.pick(user.space.threshold.ways, "Youden")
    assert [own.evaluation.threshold for own in user.window.session.shown.models] == [0.3, 0.5]
    assert (user.report["accuracy"][2:], user.space.threshold.note.text()) == (
        ["1.00", "2"],
        "Youden's index, where split=val",
    )


def test_a_workbook_of_patients_gives_the_diagnostic_table_and_roc_in_two_actions(user, tmp_path):
    frame = pd.read_csv(EXAMPLES / "diagnosis.csv")
    frame.to_excel(tmp_path / "patients.xlsx", index=False)
    user.open(tmp_path / "patients.xlsx")
    user.click(user.window.question.answers[0])
    table = {row[0]: row[1:] for row in user.cells(user.space.diagnostic)}
    found = (frame.MRI[frame.biopsy == "malignant"] == "+").mean()
    assert table["Sensitivity"][1].startswith(f"{found:.1%} [")
    plot = user.space.curves.view.drawn
    assert (plot.kind, [own.model for own in plot.models]) == ("roc", ["ultrasound", "MRI", "CA125"])
    user.click_cell(user.space.diagnostic, list(table).index("ROC AUC"), 3)
    assert "DeLong" in user.space.inspector.explanation.notes[0]
    assert user.space.threshold.isEnabled()


def test_terms_are_offered_and_a_prevalence_is_a_chip(user, write):
    user.open(
        write(
            "biopsy,predicted\n"
            + "malignant,malignant\n" * 9
            + "malignant,benign\n"
            + "benign,benign\n" * 8
            + "benign,malignant\n" * 2
        )
    )
    user.press("Show sensitivity")
    user.menu("Edit", "Population")
    user.type(user.dialog().prevalence, "200")
    assert "between 0 and 100" in user.dialog().problem.text()
    user.type(user.dialog().prevalence, "2")
    user.wait()
    assert user.space.headline.figures["precision"].value.text() == "8.4%"
    user.press("Prevalence 2%")
    assert user.space.headline.figures["precision"].value.text() == "81.8%"


def test_areas_are_one_click_and_can_be_edited(user, write):
    user.open(write("Map \\ Reference,a,b,Area\na,40,10,100\nb,5,45,900\n"))
    user.press("Weigh by area")
    assert user.report["a"][2].startswith("170 [")
    user.menu("Edit", "Population")
    user.edit_cell(user.dialog().areas, 0, 1, "1,100")
    user.press("OK")
    assert user.report["a"][2].startswith("970 [")


def test_only_dragging_its_point_moves_the_threshold_and_the_tab_needs_scores(user, write):
    user.open(write(SCORES))
    user.tab(user.space.curves)
    view = user.space.curves.view
    assert user.cells(user.space.curves.measures)[0] == ["ROC AUC", "0.778"]
    user.click(view, target := view.frames[""].point(2 / 3, 0.97).toPoint())
    assert user.space.threshold.number.text() == "0.5"
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=view.point_of("score").toPoint())
    QTest.mouseMove(view, target)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=target)
    user.wait()
    assert user.space.threshold.number.text() == "0.2"
    user.open(EXAMPLES / "dogs.csv")
    assert [user.space.tabs.bar.isTabVisible(place) for place in range(5)] == [True, False, False, False, False]
    assert not user.space.threshold.isVisible()


def test_confident_mistakes_sort_to_the_top(user, write):
    user.open(write(SCORES))
    user.tick(user.space.rows.mistakes)
    for _ in range(2):
        user.click_header(user.space.rows.table, "Confidence")
    assert user.rows("Line", "Confidence") == [("3", "0.8500"), ("5", "0.6000")]


def test_intervals_are_one_toggle(user):
    user.open(EXAMPLES / "dogs.csv")
    assert user.space.headline.figures["accuracy"].aside.text() == "(95% CI 0.35–0.73)"
    user.keys("Ctrl+I")
    assert user.report["dog"][0] == "0.62 [0.31, 0.86]"
    user.click_cell(user.space.report.summaries, 1, 3)
    notes = " ".join(user.space.inspector.explanation.notes)
    assert "independent" in notes
    assert "fewer than 20 samples of “cat”, “dog”" in notes


def test_compare_gives_a_verdict_and_the_rows_that_changed(user):
    frame = pd.read_csv(SPAM)
    user.open(SPAM)
    user.tab(tab := user.space.compare)
    assert tab.verdict.text().startswith("F1 (spam): ")
    user.choose(tab.measure, "Accuracy")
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
    user.tab(user.space.curves)
    assert [curves.model for curves in user.space.curves.view.drawn.models] == ["pred_bayes", "pred_svm", "pred_bert"]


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
    user.tab(user.space.curves)
    assert [curves.model[-1] for curves in user.space.curves.view.drawn.models] == list("abcdeh")
