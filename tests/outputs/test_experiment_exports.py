"""Exports of experiments: the table of models, and what each export says of its rows."""

import io
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from helpers import EXAMPLES

from clfreport_gui.pipeline.exporting.formats import FORMATS, SUBJECTS

RUNS = EXAMPLES / "cross-validation.csv"
FRAME = pd.read_csv(RUNS)
ACCURACIES = (FRAME.y_true == FRAME.y_pred).groupby([FRAME.model, FRAME.repeat, FRAME.fold]).mean().groupby("model")
BEST = ACCURACIES.mean().idxmax()
MEAN, SD = ACCURACIES.mean()[BEST], ACCURACIES.std()[BEST]


@pytest.mark.parametrize(
    ("file_format", "bold"),
    [
        ("latex", r"\textbf{{{:.3f} $\pm$ {:.3f}}}"),
        ("markdown", "**{:.3f} ± {:.3f}**"),
        ("html", "<b>{:.3f} ± {:.3f}</b>"),
    ],
)
def test_only_the_best_is_in_bold(cli, file_format, bold):
    text = cli(RUNS, "--export", "models", "--measures", "accuracy", "--format", file_format).out
    assert [BEST in line for line in text.splitlines() if bold[:2] in line and "±" in line.replace(r"\pm", "±")] == [
        True
    ]
    assert bold.format(MEAN, SD) in text


def test_spreadsheets_get_the_mean_and_sd_as_numbers(cli, tmp_path):
    path = tmp_path / "models.xlsx"
    cli(RUNS, "--export", "models", "--measures", "accuracy,log_loss", "-o", path)
    rows = {row[0].value: row for row in openpyxl.load_workbook(path).active.iter_rows(min_row=2, max_row=4)}
    assert (rows[BEST][1].value, rows[BEST][2].value, rows[BEST][1].font.b) == (
        pytest.approx(MEAN),
        pytest.approx(SD),
        True,
    )
    assert min(rows.values(), key=lambda row: row[3].value)[3].font.b
    table = pd.read_csv(io.StringIO(cli(RUNS, "--export", "models", "--format", "csv").out), index_col="model")
    assert table.accuracy_sd.to_dict() == pytest.approx(ACCURACIES.std().to_dict())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_table_compiles(cli, tmp_path):
    table = cli(RUNS, "--export", "comparison", "--where", "id<=140", "--where", "fold!=2", "--format", "latex").out
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}", "utf-8"
    )
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize(
    "subject", ["report", "matrix", "confusions", "scores", "groups", "models", "runs", "comparison"]
)
def test_every_table_names_its_model_and_rows_and_keeps_its_doubts(cli, write, tmp_path, subject):
    frame = FRAME.assign(
        ward=(FRAME.id % 2).map({0: "east", 1: "west"}), task=(FRAME.id % 3 == 0).map({True: "x", False: "y"})
    )
    choices = [
        "--model",
        "logistic",
        "--where",
        "id<137",
        "--group-by",
        "ward",
        "--group",
        "west",
        "--run",
        "repeat 2, fold 3",
    ]
    for key in {"csv", "text", "markdown", "latex"} & set(SUBJECTS[subject]):
        path = tmp_path / f"out{FORMATS[key][0]}"
        assert cli(write(frame.to_csv(index=False)), *choices, "--export", subject, "-o", path).status == 0
        text = path.read_text("utf-8")
        assert all(word in text for word in ("logistic", "137", "west")), key
        assert "repeat 2, fold 3" in text or subject in ("groups", "models", "comparison"), key
        assert "counted together" in text or (subject, key) == ("matrix", "csv"), key


def test_a_model_s_matrix_opens_again(cli, report, tmp_path):
    choices = ["--model", "logistic", "--where", "y_pred!=mild", "--run", "repeat 1, fold 2"]
    cli(RUNS, *choices, "--export", "matrix", "-o", path := tmp_path / "matrix.csv")
    expected = report(RUNS, *choices).document["models"][1]["confusion"]
    assert report(path).confusion == expected


def test_only_groups_of_runs_get_a_mean(cli):
    assert "standard deviation" in cli(RUNS, "--export", "groups", "--group-by", "fold").out
    assert "standard deviation" not in cli(RUNS, "--export", "groups", "--group-by", "y_true").out
