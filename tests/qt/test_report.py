import pytest
from helpers import EXAMPLES, csv_text, words_of
from PySide6.QtWidgets import QApplication

from clfreport_gui.qt.kit.tables import BACKGROUND

LAND = EXAMPLES / "land-cover.csv"


def options(user):
    user.click(user.space.toolbar.options)
    return user.space.toolbar.panel


def test_open_change_options_and_export_as_the_command_line_does(user, write, cli, tmp_path):
    path = write("y_true,y_pred,w\na,a,1\na,b,2.5\nb,b,1\nc,a,1\n")
    user.open(path)
    panel = options(user)
    user.type(panel.digits, 3)
    user.choose(panel.zero_division, "1")
    user.choose(panel.weight, "w")
    for key in ("fp", "mcc"):
        user.tick(panel.metrics[key])
    panel.hide()
    assert user.report["a"] == ["0.500", "0.286", "0.364", "3.500", "1"]
    assert user.report["c"][0] == "* 1.000"

    words = [path, "--digits", 3, "--zero-division", 1, "--weight", "w", "--metrics", "fp,mcc"]
    for suffix in ("csv", "txt", "json", "md", "tex"):
        user.keys("Ctrl+S")
        user.pick_file(tmp_path / f"window.{suffix}")
        cli(*words, "-o", tmp_path / f"terminal.{suffix}")
        assert (tmp_path / f"window.{suffix}").read_bytes() == (tmp_path / f"terminal.{suffix}").read_bytes()


def test_the_heatmap_is_exported_and_copied_in_print_colours(user, cli, tmp_path):
    user.open(LAND)
    user.menu("View", "Theme > Dark")
    user.keys("Ctrl+Shift+S")
    user.press("Save", user.dialog())
    user.pick_file(tmp_path / "window")
    cli(LAND, "-o", tmp_path / "terminal.png")
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "terminal.png").read_bytes()
    user.menu("Edit", "Copy figure")
    assert QApplication.clipboard().image().pixelColor(0, 0).name() == "#ffffff"


def test_sorting_keeps_the_summaries_below_and_weak_classes_are_shaded(user):
    user.open(LAND)
    classes, before = user.space.report.classes, user.report
    user.click_header(classes, "F1")
    assert user.report == before
    assert list(user.report)[0::5] == ["grass", "water"]
    assert list(user.report)[6:] == ["accuracy", "macro avg", "weighted avg"]
    shades = [classes.model().index(row, 3).data(BACKGROUND).alpha() for row in range(6)]
    assert shades == sorted(shades, reverse=True)
    assert shades[0] > shades[-1] == 0


def test_copy_pastes_into_a_spreadsheet_and_a_word_processor(user, write):
    user.open(write("true,pred\n=1+1,=1+1\n<b>,<b>\n"))
    user.click_cell(user.space.report.classes, 0, 1)
    user.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "1.00"
    user.keys("Ctrl+A")
    user.keys("Ctrl+C")
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert [row[0] for row in rows] == ["Class", "<b>", "'=1+1", "accuracy", "macro avg", "weighted avg"]
    assert rows[1][1:] == ["1.00", "1.00", "1.00", "1"]
    user.keys("Ctrl+Shift+C")
    assert "&lt;b&gt;</td>" in QApplication.clipboard().mimeData().html()


def test_roles_are_changed_in_the_toolbar(user, write):
    user.open(write("y_true,y_pred,second\na,a,b\nb,b,b\n"))
    user.choose(user.space.toolbar.predicted, "second")
    assert user.report["b"][:2] == ["0.50", "1.00"]
    user.choose(user.space.toolbar.truth, "second")
    assert user.space.toolbar.predicted.currentText() == "y_true"
    assert user.report["b"][:2] == ["1.00", "0.50"]


def test_a_notices_remedies(user, write):
    user.open(write("true,pred\na,a\nb,\nb,b\n"))
    user.press("Show rows")
    assert user.rows("Line") == [("3",)]
    user.press("Leave them out")
    assert user.report["accuracy"][2:] == ["1.00", "2"]
    assert "left out" in user.strips("notice")


def test_copy_as_command_reproduces_the_window(user, write, cli):
    labels = ["it's, $HOME", "a=b", "-1", "x\\y"]
    user.open(
        write(csv_text({"the truth": labels * 2, "pred": labels + labels[::-1], "site": "xxxxyyyy"}), "my file.csv")
    )
    user.edit_cell(user.space.report.classes, 1, 0, "--a name, with = and \\")
    user.keys("Ctrl+L")
    dialog = user.dialog()
    user.edit_cell(dialog.table, 0, 1, "x\\y")
    user.click_cell(dialog.table, 2, 2)
    user.click(dialog.up)
    user.press("OK", dialog)
    user.keys("Ctrl+I")
    user.click(user.space.toolbar.swap)
    user.menu("Edit", "Copy as command")

    program, *words = words_of(QApplication.clipboard().text())
    printed = [" ".join(line.split()) for line in cli(*words).out.splitlines()[1:] if line]
    assert program == "clfreport"
    assert printed == [" ".join(filter(None, [name, *cells])) for name, cells in user.report.items()]
    assert list(user.report)[:3] == ["it's, $HOME", "--a name, with = and \\", "x\\y"]


def test_a_typed_matrix(user):
    user.press("Type a matrix")
    editor = user.space.editor
    assert user.report["positive"][:2] == ["0.89", "0.80"]
    user.edit_cell(editor.table, 0, 2, "40")
    user.edit_cell(editor.table, 0, 0, "sick")
    user.edit_cell(editor.table, 1, 1, "-3")
    assert user.report["sick"] == ["0.89", "0.50", "0.64", "80"]
    user.type(editor.classes, 3)
    user.edit_cell(editor.table, 2, 1, "5")
    assert user.report["sick"][0] == "0.80"
    assert user.report["class 3"][3] == "5"


def test_a_typed_matrix_keeps_up_with_the_report(user):
    user.press("Type a matrix")
    grid = user.space.editor.table
    user.choose(user.space.headline.positive, "negative")
    user.edit_cell(user.space.report.classes, 0, 0, "sick")
    user.menu("Edit", "Swap")
    assert user.cells(grid) == [["sick", "40", "5"], ["negative", "10", "45"]]
    user.click_cell(grid, 0, 2)
    for keys in ("7", "Tab", "8", "Return"):
        user.keys(keys)
    assert user.cells(grid) == [["sick", "40", "7"], ["negative", "8", "45"]]
    assert (user.report["sick"][3], user.space.headline.positive.currentText()) == ("47", "negative")

    QApplication.clipboard().setText("1\t2\t3\t4\n" * 4)
    user.click_cell(grid, 0, 1)
    user.keys("Ctrl+V")
    assert user.report["sick"][3] == user.report["class 4"][3] == "10"
    assert grid.verticalScrollBar().maximum() == 0


def test_theme_language_and_layout_are_remembered(new_user):
    user = new_user()
    user.open(EXAMPLES / "three-classes.csv")
    user.click_cell(user.space.report.classes, 0, 1)
    user.menu("View", "Theme > Dark")
    user.menu("View", "Language > 简体中文")
    assert user.space.report.classes.table.titles[1:3] == ["精确率", "召回率"]
    assert "精确率" in user.space.inspector.explanation.title
    user.window.resize(780, 600)
    user = new_user()
    assert user.window.menus.actions()[0].text().startswith("文件")
    assert user.window.palette().window().color().lightness() < 60


@pytest.mark.parametrize(
    "junk", [b"\xff\x00[[[", b"[General]\ntheme=7\nrecent=3\ngeometry=x\nleft=@ByteArray(zz)\nlanguage=a,b"]
)
def test_damaged_settings_fall_back_to_defaults(new_user, tmp_path, write, junk):
    write(junk, "settings/clfreport/settings.ini")
    user = new_user()
    user.open(LAND)
    assert user.report["water"][3] == "94"
    assert user.window.palette().window().color().lightness() > 200


def test_a_small_window_cuts_no_number(user):
    user.window.resize(900, 560)
    user.open(EXAMPLES / "spam-filters.csv")
    classes, headline = user.space.report.classes, user.space.headline
    assert classes.horizontalScrollBar().maximum() == classes.verticalScrollBar().maximum() == 0
    assert (recall := headline.figures["recall"].value).width() >= recall.sizeHint().width()
