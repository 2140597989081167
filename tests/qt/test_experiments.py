"""From a dropped folder of runs to the table, and filters."""

import pandas as pd
from helpers import EXAMPLES
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from clfreport_gui.inputs.read import limits

FRAME = pd.read_csv(EXAMPLES / "cross-validation.csv")


def accuracy(rows):
    return (rows.y_true == rows.y_pred).mean()


def pick(user, menu, text):
    action = next(action for action in menu.actions() if action.text().startswith(text))
    user.click(menu, menu.actionGeometry(action).center())


def chips(user):
    return [chip.text().rstrip(" ×") for chip in user.space.chips.buttons]


def test_a_dropped_folder_gives_the_table_for_the_paper(user, tmp_path):
    for (model, repeat, fold), run in FRAME.groupby(["model", "repeat", "fold"]):
        (tmp_path / "runs" / model).mkdir(parents=True, exist_ok=True)
        run.iloc[:, 3:].to_csv(tmp_path / "runs" / model / f"repeat{repeat}_fold{fold}.csv", index=False)
    user.drop(tmp_path / "runs")
    compare = user.space.compare
    assert user.space.tabs.currentWidget() is compare
    runs = FRAME.groupby(["model", "repeat", "fold"])[["y_true", "y_pred"]].apply(accuracy).groupby("model")
    expected = {name: f"{runs.mean()[name]:.3f} ± {runs.std()[name]:.3f}" for name in runs.mean().index}
    assert {row[0]: row[1] for row in user.cells(compare.models)} == expected
    assert "corrected t-test over 15 folds" in compare.verdict.text()

    compare.measures.menu().popup(user.window.pos())
    pick(user, compare.measures.menu(), "ROC AUC")
    user.choose(compare.measure, "MCC")
    assert (compare.models.table.titles[-1], compare.verdict.text()[:4]) == ("ROC AUC", "MCC:")
    user.click_header(compare.models, "Accuracy")
    assert [row[0] for row in user.cells(compare.models)] == list(runs.mean().sort_values().index)
    assert [own.model for own in compare.dots.drawn] == list(runs.mean().sort_values().index)

    user.keys("Ctrl+T", wait=False)
    user.pick_file(tmp_path / "table.tex")
    assert rf"\textbf{{{expected[runs.mean().idxmax()]}}}".replace("±", r"$\pm$") in (tmp_path / "table.tex").read_text(
        "utf-8"
    )


def test_a_model_or_a_run_leads_to_its_report(user):
    user.open(EXAMPLES / "cross-validation.csv")
    compare, rows = user.space.compare, FRAME[FRAME.model == "logistic"]
    user.click_cell(compare.models, 1, 0)
    assert user.report["accuracy"][2:] == [f"{accuracy(rows):.2f}", "450"]
    user.click(compare.dots, compare.dots.point_of("logistic", "repeat 1, fold 1").toPoint())
    assert user.report["accuracy"][2:] == [f"{accuracy(rows.query('repeat == fold == 1')):.2f}", "30"]
    assert (chips(user), len(user.cells(compare.models))) == (["Run: repeat 1, fold 1"], 3)
    user.click(user.space.chips.buttons[0])
    user.press("Options")
    user.tick(user.space.toolbar.panel.mean_sd)
    user.space.toolbar.panel.hide()
    assert "±" in user.report["mild"][0]
    user.tab(user.space.curves)
    assert [len(own.runs) for own in user.space.curves.view.drawn.models] == [0, 0, 0]  # they would bury each other


def test_each_run_of_a_single_model_has_its_curve(user, write):
    user.open(write(FRAME[FRAME.model == "logistic"].to_csv(index=False)))
    user.tab(user.space.curves)
    assert len(user.space.curves.view.drawn.models[0].runs) == 15


def test_filters_come_from_the_dialog_and_from_a_cell(user):
    frame = pd.read_csv(path := EXAMPLES / "land-cover.csv")
    user.open(path)
    user.press("Filter")
    values = user.dialog().values
    values.setCurrentRow(1)
    QTest.keyClick(values, Qt.Key.Key_Space)
    user.press("OK", user.dialog())
    user.press("Filter")
    user.choose(user.dialog().column, "prob_crop")
    user.type(user.dialog().low, "0.01")
    user.wait()
    kept = frame[(frame.region == "delta") & (frame.prob_crop >= 0.01)]
    assert (chips(user), user.report["accuracy"][3]) == (["region = delta", "prob_crop ≥ 0.01"], str(len(kept)))

    table = user.space.rows.table
    user.cells(table)
    point = table.visualRect(table.model().index(0, table.table.titles.index("actual"))).center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, table.viewport().mapToGlobal(point))
    QApplication.sendEvent(table.viewport(), event)
    pick(user, user.dialog(QMenu), "Keep rows where actual ≠")
    assert user.report["accuracy"][3] == str((kept.actual != kept.actual.iloc[0]).sum())
    while user.space.chips.buttons:
        user.click(user.space.chips.buttons[0])
    assert user.report["accuracy"][3] == "600"


def test_the_guessed_split_is_a_chip_like_any_other(user, write):
    user.open(write("split,true,pred\n" + "train,a,a\ntrain,b,b\ntest,a,b\ntest,b,b\n" * 3))
    assert (chips(user), user.report["accuracy"][2:]) == (["split = test"], ["0.50", "6"])
    user.click(user.space.chips.buttons[0])
    assert (chips(user), user.report["accuracy"][2:]) == ([], ["0.75", "12"])


def test_rows_are_searched_and_groups_take_two_columns(user, qtbot):
    user.open(EXAMPLES / "land-cover.csv")
    user.type(user.space.rows.search, "p59")
    qtbot.waitUntil(lambda: user.space.rows.model.rows == 10)
    assert user.rows("plot")[0] == ("P590",)
    user.open(EXAMPLES / "cross-validation.csv")
    user.tab(user.space.groups)
    user.choose(user.space.groups.by, "repeat")
    user.choose(user.space.groups.then, "fold")
    assert [row[1] for row in user.cells(user.space.groups.table)] == ["30"] * 15 + [""] * 2


def test_rows_sort_by_a_column_with_more_values_than_there_may_be_classes(user, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLASSES", 3)
    user.open(write("note,true,pred\n" + "".join(f"n{(7 * n) % 40:02},{n % 2},{n % 3 % 2}\n" for n in range(80))))
    user.click_header(user.space.rows.table, "note")
    assert user.rows("note")[:3] == [("n00",), ("n00",), ("n01",)]
