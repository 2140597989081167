import csv

import numpy as np
from helpers import EXAMPLES, csv_text
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clfreport_gui.qt.views import rows_model, rows_view

LEFT = Qt.MouseButton.LeftButton
GAPPY = "note,true,pred\nn1,b,b\nn2,,a\n\nn3,a,b\nn4,b,a\nn5,a,a\nn6,a,b\nn7,c,c\n"


def explained(user):
    return " ".join(user.space.inspector.explanation.lines())


def test_from_a_number_to_its_explanation_to_its_rows_after_sorting_and_dropped_rows(user, write, tmp_path):
    user.open(write(GAPPY))
    classes, rows = user.space.report.classes, user.space.rows
    for _ in range(2):
        user.click_header(classes, "Precision")
    user.click_cell(classes, 2, 1)
    assert "Of the 3 samples predicted as b, 1 really is b." in explained(user)
    assert "1 / (1 + 2) = 0.333" in explained(user)
    assert user.rows("Line", "Result", "note") == [("2", "TP", "n1"), ("5", "FP", "n3"), ("8", "FP", "n6")]

    for _ in range(2):
        user.click_header(rows.table, "note")
    user.tick(rows.mistakes)
    assert user.rows("Line") == [("8",), ("5",)]
    user.click(rows.export)
    user.pick_file(tmp_path / "rows.csv")
    exported = list(csv.reader((tmp_path / "rows.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert exported == [
        ["Line", "Result", "true", "pred", "note"],
        ["8", "FP", "a", "b", "n6"],
        ["5", "FP", "a", "b", "n3"],
    ]

    picture = user.space.inspector.picture
    user.click(picture, picture.bands()["fn"].center().toPoint())
    assert user.rows("note", "Result") == [("n4", "FN")]


def test_rows_of_a_heatmap_cell_after_an_id_join(user, write):
    user.drop(
        write("id,label\n1,a\n2,b\n3,b\n4,b\n", "gold.csv"), write("id,pred,why\n3,a,x\n1,a,y\n2,b,z\n", "run.csv")
    )
    user.click_heatmap(1, 0)
    assert user.rows("Line", "id (gold.csv)", "why (run.csv)", "Line in run.csv") == [("4", "3", "x", "2")]
    assert "Of the 3 samples of b, 1 was predicted as a." in explained(user)
    user.click_heatmap(1, 2)
    assert user.rows("Line", "why (run.csv)", "Line in run.csv") == [("5", "", "")]


def test_multilabel_rows(user, write):
    user.open(write("true_art,true_law,pred_art,pred_law\n1,1,1,0\n0,1,0,1\n1,0,1,1\n"))
    user.click_heatmap(1, 2)
    assert user.rows("Line", "Result", "True", "Predicted") == [("2", "FN", "art, law", "art")]
    user.choose(user.space.rows.outcome, "FP")
    assert user.rows("Line") == [("4",)]


def test_by_keyboard_alone(user, write):
    user.open(write(GAPPY))
    for key in ("Down", "Right", "Right"):
        user.keys(key)
    assert explained(user).startswith("Recall of b")
    for key in ("Down", "Down", "Down"):
        user.keys(key)
    assert explained(user).startswith("Recall, macro avg")
    for _ in range(20):
        if not user.space.matrix.heatmap.hasFocus():
            user.keys("Tab")
    for key in ("Right", "Right"):
        user.keys(key)
    assert user.rows("note") == [("n3",), ("n6",)]
    user.keys("Esc")
    assert len(user.rows("note")) == 6


def test_the_positive_class_names_the_four_cells(user):
    user.open(EXAMPLES / "dogs.csv")
    user.click_heatmap(0, 1)
    assert "False positives" in explained(user)
    user.choose(user.space.headline.positive, "cat")
    assert "False negatives" in explained(user)


def test_confusions_and_groups_lead_to_their_rows(user, report):
    path = EXAMPLES / "land-cover.csv"
    user.open(path)
    user.tab(user.space.confusions)
    assert user.cells(user.space.confusions.table)[0][:3] == ["grass", "crop", "17"]
    user.click_cell(user.space.confusions.table, 0, 0)
    assert user.rows("actual", "predicted") == [("grass", "crop")] * 17
    user.keys("Esc")

    user.tab(user.space.groups)
    user.choose(user.space.groups.by, "region")
    groups = user.cells(user.space.groups.table)
    assert (groups[0][0], len(groups)) == ("delta", 4)
    user.click_cell(user.space.groups.table, 0, 0)
    assert [user.report["accuracy"][3], user.report["accuracy"][2]] == [groups[0][1], groups[0][2].split()[0]]
    assert set(user.rows("region")) == {("delta",)}
    user.click(user.space.chips.buttons[0])
    assert user.report["accuracy"][3] == "600"


def test_zoom_drag_find_and_a_lone_error_among_many_classes(user, write):
    names = [f"c{number}" for number in range(1000)]
    user.open(write(csv_text({"true": [*names, "c700"], "pred": [*names, "c200"]})))
    tab, heatmap = user.space.matrix, user.space.matrix.heatmap
    user.click_heatmap(703, 198)
    assert user.rows("true", "pred") == [("c700", "c200")]

    at = heatmap.frames[""].point(200.5, 700.5)
    wheel = QPoint(), QPoint(0, 1200), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        heatmap, QWheelEvent(at, heatmap.mapToGlobal(at), *wheel, Qt.ScrollPhase.NoScrollPhase, False)
    )
    user.wait()
    (top, bottom), (left, right) = heatmap.viewport.spans
    assert top < 700 < bottom < top + 40
    assert left < 200 < right
    assert "True c700, predicted c200: 1" in heatmap.describe(*heatmap.cell_at(heatmap.frames[""].point(200.5, 700.5)))

    QTest.mousePress(heatmap, LEFT, pos=at.toPoint())
    QTest.mouseMove(heatmap, (at + QPointF(0, -60)).toPoint())
    QTest.mouseRelease(heatmap, LEFT, pos=(at + QPointF(0, -60)).toPoint())
    assert heatmap.viewport.spans[0][0] > top + 3
    user.click(tab.reset)
    assert heatmap.viewport.is_whole

    user.keys("Ctrl+F")
    user.type(tab.search, "C42")
    user.wait()
    assert explained(user).startswith("F1 of c42 ")
    assert heatmap.viewport.spans == ((34, 50), (34, 50))


def test_the_last_row_is_reached_through_pages_and_rows_are_copied(user, write, monkeypatch):
    for module in (rows_model, rows_view):
        monkeypatch.setattr(module, "PAGE_ROWS", 100)
    user.open(write(csv_text({"id": np.arange(203), "true": ["a"] * 203, "pred": ["a"] * 203})))
    user.choose(user.space.rows.pages, "201")
    assert user.rows("Line", "id") == [("202", "200"), ("203", "201"), ("204", "202")]
    user.click_cell(user.space.rows.table, 0, 0)
    user.keys("Ctrl+A")
    user.keys("Ctrl+C")
    assert QApplication.clipboard().text().splitlines()[::3] == [
        "Line\tResult\ttrue\tpred\tid",
        "204\tRight\ta\ta\t202",
    ]
