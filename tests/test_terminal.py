"""Checks, and what a shell can do to the command."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import EXAMPLES
from hypothesis import given
from hypothesis import strategies as st

from clfreport_gui.outputs.command import for_powershell

LAND = EXAMPLES / "land-cover.csv"
COMMAND = [sys.executable, "-c", "from clfreport_gui.cli import run; run()"]
TEN = "true,pred\n" + "spam,spam\n" * 3 + "spam,ham\n" + "ham,ham\n" * 6


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ("accuracy>=0.9", 0),
        ("accuracy>0.9", 3),
        ("accuracy >= 90%", 0),
        ("recall[spam]>=0.75", 0),
        ("recall[spam]>=0.8", 3),
        ("fn[spam]<=1", 0),
        ("macro_f1<0.5", 3),
        ("roc_auc>=0", 3),
        ("recall[eggs]>=0", 3),
        ("speed>=1", 2),
        ("accuracy", 2),
    ],
)
def test_a_check_sets_the_status_and_the_report_is_written_anyway(cli, write, check, status):
    run = cli(write(TEN), "--require", check)
    assert (run.status, "macro avg" in run.out, f"{check} fails" in run.err) == (status, status != 2, status == 3)


def test_an_undefined_value_fails_whatever_it_is_shown_as(cli, write):
    run = cli(write("true,pred\na,a\nb,a\n"), "--zero-division", "1", "--require", "precision[b]>=0.5")
    assert (run.status, "undefined" in run.err) == (3, True)


@given(st.text("a1-=,.; '\"‘’‚‛“”$`@#(){}|&<>*\n\\"))
def test_powershell_reads_each_word_back(word):
    """By its language specification, 2.3.5.2: any of five quotes ends a verbatim string, unless another follows."""
    quote, written = "['‘’‚‛]", for_powershell(word)
    if inside := re.fullmatch(rf"{quote}((?:[^{quote[1:]}|{quote}{{2}})*){quote}", written):
        assert re.sub(rf"{quote}({quote})", r"\1", inside[1]) == word
    else:
        assert written == word
        assert re.fullmatch(r"[\w.\\-]+", word)


def test_standard_input_is_not_overwritten(write):
    with (path := write(TEN)).open("rb") as file:
        run = subprocess.run([*COMMAND, "-", "-o", path], stdin=file, capture_output=True, check=False)
    assert (run.returncode, path.read_text()) == (1, TEN)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run([*COMMAND, LAND], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (run.returncode, run.stderr.count(b"\n"), b"No space" in run.stderr) == (1, 1, True)


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, LAND], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert run.stderr == b""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_being_terminated_leaves_no_draft(tmp_path):
    program = f"""
import os, pathlib
from clfreport_gui.cli import run
from clfreport_gui.pipeline.exporting import exports
def render(*_):
    yield b"half"
    assert any(pathlib.Path({str(tmp_path)!r}).iterdir())
    os.kill(os.getpid(), {signal.SIGTERM.value})
    yield b"the rest"
exports.render = render
run()
"""
    run = subprocess.run([sys.executable, "-c", program, LAND, "-o", tmp_path / "r.json"], check=False)
    assert (run.returncode in (143, -15), list(tmp_path.iterdir())) == (True, [])


def test_wildcards_that_the_shell_left_are_expanded(write, report, tmp_path):
    for name in ("svm.csv", "tree.csv"):
        write(TEN, name)
    assert [own["name"] for own in report(tmp_path / "*.csv").document["models"]] == ["svm", "tree"]
