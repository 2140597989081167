import json
import shutil

import pytest
from helpers import EXAMPLES
from PySide6.QtWidgets import QCheckBox

from clfreport_gui import evaluate
from clfreport_gui.qt.shell import live

LAND = EXAMPLES / "land-cover.csv"
BEFORE = "true,pred\na,a\na,b\nb,a\nb,b\nb,b\n"
AFTER = "true,pred\na,a\na,a\nb,b\nb,b\nb,a\n"


@pytest.fixture
def watching(monkeypatch, new_user, write):
    monkeypatch.setattr(live, "POLL_MS", 20)
    monkeypatch.setattr(live, "QUIET_SECONDS", 0.05)
    user = new_user()
    user.open(write(BEFORE))
    user.qtbot.wait(150)
    return user


def told(user, text):
    user.qtbot.waitUntil(lambda: text in user.strips("aside"), timeout=10_000)
    user.wait()


def test_python_the_command_line_and_the_window_give_the_same_json(user, cli, tmp_path):
    user.open(LAND)
    user.keys("Ctrl+I")
    user.edit_cell(user.space.report.classes, 0, 0, "Fields")
    user.keys("Ctrl+S")
    user.pick_file(tmp_path / "window.json")
    terminal = json.loads(cli(LAND, "--intervals", "--name", "crop=Fields", "--format", "json").out)
    assert json.loads((tmp_path / "window.json").read_bytes()) == terminal
    assert evaluate(LAND, intervals=True, names={"crop": "Fields"}).to_dict() == terminal


def test_a_saved_analysis_brings_back_the_report_and_the_tab(new_user, tmp_path):
    user = new_user()
    user.open(shutil.copy(LAND, tmp_path))
    user.menu("Edit", "Swap")
    user.tab(user.space.confusions)
    before = user.report
    user.keys("F12")
    user.pick_file(tmp_path / "study")
    user = new_user()
    user.open(tmp_path / "study.clfreport")
    assert (user.report, user.space.tabs.currentWidget()) == (before, user.space.confusions)
    (tmp_path / LAND.name).rename(tmp_path / "renamed.csv")
    user.open(tmp_path / "study.clfreport")
    user.press("Find it")
    user.pick_file(tmp_path / "renamed.csv")
    assert (user.report, user.window.session.shown.title) == (before, "renamed.csv")


def test_undo_and_redo(user):
    user.open(LAND)
    first = user.report
    user.edit_cell(user.space.report.classes, 0, 0, "Fields")
    second = user.report
    user.menu("Edit", "Swap")
    third = user.report
    assert first != second != third
    for keys, expected in (("Z", second), ("Z", first), ("Z", first), ("Y", second), ("Y", third)):
        user.keys(f"Ctrl+{keys}")
        assert user.report == expected


def test_a_recent_file_has_its_choices_until_started_afresh(new_user, write):
    user = new_user()
    user.open(write(BEFORE))
    user.edit_cell(user.space.report.classes, 0, 0, "apple")
    user = new_user()
    user.press("predictions.csv")
    assert "apple" in user.report
    user.press("Start afresh")
    assert "a" in user.report


def test_a_changed_file_is_read_again_and_says_what_moved(watching, write):
    watching.edit_cell(watching.space.report.classes, 0, 0, "apple")
    write(AFTER)
    told(watching, "Read again")
    assert "+0.20" in watching.strips("aside")
    assert watching.report["apple"][1] == "1.00"
    watching.press("Rows fixed: 2")
    assert watching.rows("Line") == [("3",), ("4",)]
    watching.press("Rows broken: 1")
    assert watching.rows("Line") == [("6",)]


@pytest.mark.parametrize("half", [AFTER[:14], AFTER[:16], AFTER[:-1], "true,"])
def test_a_half_written_file_never_replaces_a_good_report(watching, write, half):
    before = watching.report
    write(half)
    told(watching, "earlier report")
    assert watching.report == before
    write(AFTER)
    told(watching, "Read again")


def test_a_large_file_is_offered_and_watching_can_be_turned_off(watching, write, monkeypatch):
    monkeypatch.setattr(live, "LARGE_BYTES", 10)
    write(AFTER)
    told(watching, "large")
    assert watching.report["a"][1] == "0.50"
    watching.press("Read it now")
    assert watching.report["a"][1] == "1.00"
    watching.menu("File", "Reload when")
    write(BEFORE)
    watching.qtbot.wait(400)
    assert "large" not in watching.strips("aside")


def test_a_figures_style_is_previewed_exported_and_remembered(new_user, cli, tmp_path):
    user = new_user()
    user.open(LAND)
    user.keys("Ctrl+Shift+S")
    dialog = user.dialog()
    before = dialog.preview.image
    user.qtbot.keyClicks(dialog.titles["title"], "Land")
    user.choose(dialog.colours, "Grey")
    user.tick(next(box for box in dialog.findChildren(QCheckBox) if box.text() == "Transpose"))
    assert dialog.preview.image != before
    user.press("Save", dialog)
    user.pick_file(tmp_path / "window.png")
    cli(LAND, "--title", "Land", "--palette", "grey", "--transpose", "-o", tmp_path / "terminal.png")
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "terminal.png").read_bytes()
    user = new_user()
    user.open(LAND)
    user.keys("Ctrl+Shift+S")
    assert (user.dialog().colours.currentText(), user.dialog().titles["title"].text()) == ("Grey", "")
    user.press("Cancel", user.dialog())
