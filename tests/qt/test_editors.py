import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def give(user, dialog, column, role):
    user.click_cell(dialog.table, 0, column)
    user.click(dialog.roles[role])


def test_unclear_columns_are_asked_about_beside_the_table(user, write):
    user.open(write("p,q,r\n" + "x,u,1\ny,v,2\n" * 4))
    dialog = user.dialog()
    assert user.cells(dialog.table)[0] == ["x", "u", "1"]
    give(user, dialog, 1, "true")
    give(user, dialog, 0, "pred")
    user.press("OK", dialog)
    assert "no label in common" in user.strips("error")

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
        for row in (["true", "pred"], [name, name]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    user.open(tmp_path / "book.xlsx")
    user.press("Choose sheet")
    user.choose(user.dialog().sheet, "second")
    user.press("OK", user.dialog())
    assert "second" in user.report


def test_labels_are_merged_left_out_reordered_and_named_from_a_file(user, write):
    user.open(write("true,pred\ncrop,crop\nCrop,crop\nsea,sea\ntown,sea\nwood,wood\nx,crop\n"))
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


def test_a_score_on_another_scale_asks_for_its_threshold(user, write):
    user.open(write("y,score\n1,88\n0,12\n1,40\n0,35\n"))
    user.press("Set the threshold")
    user.type(user.dialog().focusWidget(), "40")
    user.wait()
    assert user.report["accuracy"][2] == "1.00"
