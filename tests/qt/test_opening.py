import gc
import subprocess
import sys
import threading
import weakref

import pytest
from helpers import EXAMPLES
from PySide6.QtWidgets import QApplication

from clfreport_gui.pipeline import sources
from clfreport_gui.progress import Cancelled, advance
from clfreport_gui.qt.shell.application import ErrorReporter

DOGS = EXAMPLES / "dogs.csv"


@pytest.fixture
def slow(monkeypatch, write):
    """A file that takes until it is cancelled."""
    path, real = write("true,pred\nslow,slow\n", "slow.csv"), sources.candidate_tables
    started, stopped = threading.Event(), threading.Event()

    def open_table(source, **options):
        if source.path == path:
            started.set()
            try:
                while not stopped.wait(0.002):
                    advance(0.5)
            except Cancelled:
                stopped.set()
                raise
        return real(source, **options)

    monkeypatch.setattr(sources, "candidate_tables", open_table)
    yield path, started, stopped
    stopped.set()


def test_a_file_opens_to_its_report_rows_and_title(user):
    user.open(DOGS)
    assert user.report["dog"] == ["0.62", "0.42", "0.50", "12"]
    assert user.rows("Line", "Result", "actual", "picture")[5] == ("7", "Wrong", "dog", "6")
    assert user.window.windowTitle() == "dogs.csv - Classification Report"


def test_examples_and_recent_files(new_user, write):
    user = new_user()
    user.press("Three classes")
    assert user.report["class 2"] == ["1.00", "0.67", "0.80", "3"]
    user.open(write("true,pred\nx,x\n", "R&D.csv"))
    user = new_user()
    user.press("R&&D.csv")
    assert "x" in user.report


def test_cancel_keeps_the_open_report_which_cannot_be_exported_meanwhile(user, slow, qtbot):
    path, started, stopped = slow
    user.open(DOGS)
    user.open(path, wait=False)
    qtbot.waitUntil(lambda: started.is_set() and user.window.status._progress.isVisible())
    assert not any(action.isEnabled() for action in user.window.menus.export.actions() if action.text())
    user.press("Cancel", user.window.status)
    assert stopped.wait(5)
    assert "dog" in user.report
    assert user.space.isEnabled()


def test_a_later_file_supersedes_one_that_is_loading(user, slow, qtbot):
    path, started, stopped = slow
    user.open(path, wait=False)
    qtbot.waitUntil(started.is_set)
    user.drop(DOGS)
    assert stopped.is_set()
    assert "dog" in user.report


def test_closing_during_a_load_stops_it(user, slow, qtbot):
    path, started, stopped = slow
    user.open(path, wait=False)
    qtbot.waitUntil(started.is_set)
    user.keys("Ctrl+Q", wait=False)
    assert not user.window.isVisible()
    assert stopped.wait(5)


def test_bad_input_is_one_message_and_the_report_stays(user, write):
    user.open(DOGS)
    user.open(write("y_true,y_pred\n1.37,1.2\n2.91,3.1\n", "prices.csv"))
    assert "prices.csv" in user.strips("error")
    assert "regression" in user.strips("error")
    assert "dog" in user.report
    assert user.window.windowTitle().startswith("dogs.csv")


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_shown_and_the_app_lives_on(user, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.excepthook", ErrorReporter(user.window.show_error, tmp_path / "log" / "errors.log"))
    with monkeypatch.context() as patch:
        patch.setattr(sources, "candidate_tables", lambda *_, **__: 1 / 0)
        user.open(DOGS)
    assert "ZeroDivisionError" in user.strips("error")
    assert "Traceback" in (tmp_path / "log" / "errors.log").read_text()
    user.open(DOGS)
    assert "dog" in user.report


def test_options_never_read_the_file_again_but_f5_does_and_keeps_them(user, write):
    path = write("a,b\nx,x\nx,y\n")
    user.open(path)
    path.write_text("a,b\nx,x\nx,x\nx,y\n")
    user.click(user.space.toolbar.swap)
    user.edit_cell(user.space.report.classes, 0, 0, "renamed")
    assert user.report["renamed"] == ["0.50", "1.00", "0.67", "1"]
    user.keys("F5")
    assert user.report["renamed"] == ["0.67", "1.00", "0.80", "2"]


def test_truth_and_predictions_one_after_the_other_then_another_model(user, write):
    user.drop(write("a\nb\nb\n", "svm.txt"))
    assert "only the truth or only the predictions" in user.window.question.text.text()
    user.drop(write("a\na\nb\n", "gold.txt"))
    assert user.report["a"] == ["1.00", "0.50", "0.67", "2"]
    user.drop(write("a\na\nb\n", "bert.txt"))
    user.choose(user.space.toolbar.model, "bert")
    assert user.report["a"] == ["1.00", "1.00", "1.00", "2"]
    user.drop(DOGS)
    assert (list(user.report)[:2], user.strips("error")) == (["cat", "dog"], "")


@pytest.mark.parametrize("text", ["true\tpred\r\n0\t0\r\n1\t0\r\n1\t1\r\n", "[0, 1, 1]\n[0, 0, 1]", "10\t0\n10\t10"])
def test_paste(user, text):
    QApplication.clipboard().setText(text)
    user.keys("Ctrl+V")
    assert user.report["1"][:3] == ["1.00", "0.50", "0.67"]


def test_data_choices_never_carry_over_to_another_file(user, write):
    user.open(write("y,score\n1,.6\n0,.2\n", "first.csv"))
    user.type(user.space.threshold.number, "0.9")
    user.edit_cell(user.space.report.classes, 1, 0, "sick")
    assert user.report["accuracy"][2] == "0.50"
    user.open(write("y,score\n1,.6\n0,.2\n", "second.csv"))
    assert user.report["1"] == ["1.00", "1.00", "1.00", "1"]


def test_nothing_keeps_a_file_that_is_no_longer_open(user):
    user.open(EXAMPLES / "spam-filters.csv")
    for page in (user.space.curves, user.space.compare, user.space.matrix):
        user.tab(page)
    analysis = user.window.session.shown
    held = [weakref.ref(analysis.dataset.loaded.tables[0]), weakref.ref(analysis.predictions)]
    del analysis
    user.open(DOGS)
    gc.collect()
    assert [reference() for reference in held] == [None, None]


def test_reload_tries_the_file_that_was_refused(user, write):
    user.open(DOGS)
    user.open(write("true,pred\na,a\nb,b,b\nb,a\na,a\n"))
    assert "Line 3" in user.strips("error")
    write("true,pred\na,a\nb,b\n")
    user.keys("F5")
    assert list(user.report)[:2] == ["a", "b"]


def test_reload_offers_a_way_on_when_the_chosen_group_is_gone(user, write):
    user.open(write("site,true,pred\n" + "north,a,b\nsouth,b,b\n" * 3))
    user.tab(user.space.groups)
    user.choose(user.space.groups.by, "site")
    user.click_cell(user.space.groups.table, 0, 0)
    write("site,true,pred\n" + "east,a,a\nsouth,b,b\n" * 3)
    user.keys("F5")
    user.press("Show all groups")
    assert user.report["accuracy"][2:] == ["1.00", "6"]


def test_another_language_rewords_the_notices_without_reading_the_file_again(user, write):
    user.open(write('{"train": {"y": ["a"], "pred": ["a"]}, "test": {"y": ["a", "b"], "pred": ["b", "c"]}}', "p.json"))
    write("gone", "p.json")
    user.tab(user.space.confusions)
    user.menu("View", "Language > 简体中文")
    assert (user.strips("error"), user.space.tabs.currentWidget()) == ("", user.space.confusions)
    user.press("另有")
    assert "有多个表" in user.strips("aside")


def test_doubts_come_before_routine_notices_and_none_stretches_the_window(user, write):
    rows = "crop,crop,1\nCrop,Crop,1\n,sea,1\nsea,,1\nsea,sea.,1\nsea,wood,1\n-100,sea,1\n"
    user.window.resize(900, 560)
    user.open(write(f"Field survey\n\ntrue,pred,weight\n{rows}"))
    assert user.strips("notice").startswith("Some labels look alike")
    size = user.window.size()
    user.press(f"{len(user.window.session.shown.notices) - 1} more")
    assert "title or note" in user.strips("aside")
    assert user.window.size() == size


def test_an_error_while_the_window_is_built_is_logged_and_shown(tmp_path):
    program = f"""
import pathlib
from PySide6.QtWidgets import QMessageBox
from clfreport_gui.qt.shell import application, main_window
application.log_path = lambda: pathlib.Path({str(tmp_path / "errors.log")!r})
main_window.MainWindow._build = lambda self: 1 / 0
QMessageBox.exec = lambda self: print(self.text())
application.run(print)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60, check=False)
    assert (run.returncode, b"ZeroDivisionError" in run.stdout) == (1, True)
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text("utf-8")
