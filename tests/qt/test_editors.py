import numpy as np
import openpyxl
from helpers import EXAMPLES, OTHER, TRUTH, columns_of, csv_text
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu


def give(user, dialog, column, role):
    user.click_header(dialog.table, dialog.table.table.titles[column])
    menu = user.dialog(QMenu)
    user.click(menu, menu.actionGeometry(next(own for own in menu.actions() if own.text() == role)).center())


def test_a_question_takes_the_main_area_and_one_click_answers_it(user, write):
    user.open(EXAMPLES / "dogs.csv")
    path = write(csv_text(columns_of("nurse=truth,doctor=other,site=three,prediction=truth")))
    user.open(path)
    page = user.window.question
    assert (user.space.isVisible(), user.strips("error"), len(page.answers)) == (False, "", 2)
    assert page.file.table.titles == ["nurse", "doctor", "site", "prediction"]
    assert not user.window.menus.columns.isEnabled()
    user.press("Back to dogs.csv")
    assert ("dog" in user.report, user.window.menus.columns.isEnabled()) == (True, True)
    user.open(path)
    user.click(user.window.question.answers[1])
    assert (user.window.question, user.space.toolbar.truth.currentText()) == (None, "doctor")
    assert user.report["accuracy"][2] == f"{np.mean(OTHER == TRUTH):.2f}"


def test_a_matrix_shows_which_way_round_it_is_read(user, write):
    user.open(write("Test \\ Gold standard,Pos,Neg\nPos,40,20\nNeg,5,35\n"))
    assert (user.space.toolbar.orientation.rows_are.text(), user.report["Pos"][3]) == ("predictions", "45")
    user.keys("Ctrl+K")
    dialog = user.dialog()
    assert (dialog.shape.currentText(), user.cells(dialog.table)[0]) == ("A confusion matrix", ["Pos", "40", "20"])
    user.click(dialog.orientation.swap)
    user.press("OK", dialog)
    assert (user.space.toolbar.orientation.rows_are.text(), user.report["Pos"][3]) == ("the truth", "60")


def test_a_score_beside_two_models_says_whose_it_is(user, write):
    user.open(write(csv_text(columns_of("y=truth,pred_a=other,pred_b=predicted,level=probability"))))
    user.keys("Ctrl+K")
    give(user, dialog := user.dialog(), 3, "Score")
    assert dialog.table.table.titles[3] == "level\nScore of pred_b ▾"
    user.press("OK", dialog)
    assert [bool(result.evaluation.scoring) for result in user.window.session.shown.results] == [False, True]


def test_edits_of_labels_compose(user, write):
    user.open(write("true,pred\na,a\nb,a\nc,c\n"))
    user.keys("Ctrl+L")
    user.edit_cell((dialog := user.dialog()).table, 0, 1, "b")
    user.edit_cell(dialog.table, 1, 1, "ab")
    user.press("OK", dialog)
    assert (list(user.report)[:3], user.report["ab"]) == (["ab", "c", "accuracy"], ["1.00", "1.00", "1.00", "2"])


def test_unclear_columns_are_given_roles_from_their_headers(user, write):
    user.open(write("p,q,r\n" + "x,u,1\ny,v,2\n" * 4))
    user.press("Choose columns")
    dialog = user.dialog()
    assert user.cells(dialog.table)[0] == ["x", "u", "1"]
    give(user, dialog, 1, "Truth")
    give(user, dialog, 0, "Prediction")
    user.press("OK", dialog)
    assert "no label in common" in user.window.question.text.text()

    user.press("Map labels")
    dialog = user.dialog()
    user.edit_cell(dialog.table, 2, 1, "u")
    user.edit_cell(dialog.table, 3, 1, "v")
    user.press("OK", dialog)
    assert list(user.report)[:3] == ["u", "v", "accuracy"]
    assert user.report["accuracy"][2] == "1.00"


def test_guesses_about_text_are_shown_and_overruled_with_a_live_preview(user, write):
    user.open(write("ねこ;いぬ\nいぬ;ねこ\nねこ;ねこ\n".encode("shift_jis")))
    user.keys("Ctrl+K")
    dialog = user.dialog()
    assert (dialog.delimiter.currentText(), dialog.header.currentText()) == ("Semicolon", "A sample")
    user.choose(dialog.encoding, "SHIFT_JIS")
    assert user.cells(dialog.table)[1] == ["いぬ", "ねこ"]
    user.choose(dialog.header, "Column names")
    assert user.cells(dialog.table)[0] == ["いぬ", "ねこ"]
    user.press("OK", dialog)
    assert user.report["ねこ"] == ["0.50", "1.00", "0.67", "1"]


def test_the_sheet_picker(user, tmp_path):
    book = openpyxl.Workbook()
    for name in ("first", "second"):
        sheet = book.create_sheet(name)
        for row in (["true", "pred"], [name, name], ["other", name * (name == "first") or "other"]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    user.open(tmp_path / "book.xlsx")
    user.click(user.window.question.answers[0])
    assert "second" in user.report
    user.keys("Ctrl+K")
    user.choose(user.dialog().sheet, "first")
    user.press("OK", user.dialog())
    assert "first" in user.report


def test_labels_are_merged_left_out_reordered_and_named_from_a_file(user, write):
    user.open(write("true,pred\ncrop,crop\nCrop,Crop\nsea,sea\ntown,sea\nwood,wood\nx,crop\n"))
    user.press("Edit labels")
    dialog = user.dialog()
    user.edit_cell(dialog.table, 0, 1, "crop")
    for row, column in ((3, 0), (5, 3)):
        user.click_cell(dialog.table, row, column)
        QTest.keyClick(dialog.table, Qt.Key.Key_Space)
    user.click_cell(dialog.table, 1, 2)
    user.click(dialog.down)
    user.press("Names from a file", dialog)
    user.pick_file(write("Sea\nField\nForest\n", "names.txt"))
    user.press("OK", dialog)
    assert list(user.report) == ["Sea", "Field", "Forest", "micro avg", "macro avg", "weighted avg"]
    assert (user.report["Field"], user.report["Sea"][0]) == (["1.00", "1.00", "1.00", "2"], "0.50")

    before = user.report
    user.keys("Ctrl+L")
    user.press("OK", user.dialog())
    assert list(user.report.items()) == list(before.items())
    user.keys("Ctrl+L")
    user.press("Reset", user.dialog())
    user.press("OK", user.dialog())
    assert list(user.report)[:7] == ["Crop", "crop", "sea", "town", "wood", "x", "accuracy"]
