"""The docs' examples are run, and their options, limits and links are checked."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, noisy_labels

from clfreport_gui.inputs.read import limits

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
FILES = (ROOT / "docs/files.md").read_text("utf-8")
SHAPES = dict(re.findall(r"^### ([^\n]+)(.*?)(?=^##)", FILES, re.DOTALL | re.MULTILINE))
COMMANDS = [
    (command, shown)
    for page in sorted(ROOT.glob("docs/*.md"))
    for command, shown in re.findall(
        r"^(?:\$ )?clfreport (.*)\n((?:(?!clfreport |```).*\n)*)", page.read_text("utf-8"), re.M
    )
]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_a_found_cat_and_a_dog_called_cat(write, report, shape):
    found = report(
        *(write(text, name) for name, text in re.findall(r"```\w+ (\S+)\n(.*?)```", SHAPES[shape], re.DOTALL))
    )
    cat, dog = found.by_label["cat"], found.by_label["dog"]
    assert (found.accuracy, cat["precision"], cat["recall"], dog["recall"]) == (0.5, 0.5, 1, 0)


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_commands_run_and_print_what_is_shown(cli, tmp_path, monkeypatch, command, shown):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    run = cli(*shlex.split(command))
    assert run.status == 0, run.err
    assert set(shown.splitlines()) <= set(run.out.splitlines())


@pytest.mark.parametrize("name", ["counts.csv", "counts.parquet", "counts.json"])
def test_the_sql_recipe_gives_the_report_of_the_rows(cli, tmp_path, name):
    truth, predicted = noisy_labels(np.random.default_rng(0), 5000, 6)
    rows = pd.DataFrame({"y_true": truth, "y_pred": pd.array(predicted, "Int64")})
    rows.loc[::100, "y_pred"] = None
    rows.to_csv(tmp_path / "rows.csv", index=False)
    database = duckdb.connect()
    database.register("predictions", rows)
    database.execute(f"COPY ({re.search(r'```sql(.*?)```', FILES, re.DOTALL)[1]}) TO '{tmp_path / name}'")
    counted, plain = (cli(tmp_path / file, "--intervals", "--format", "json") for file in (name, "rows.csv"))
    assert json.loads(counted.out)["models"] == json.loads(plain.out)["models"]


def test_every_option_is_documented(cli):
    page = (ROOT / "docs/command-line.md").read_text("utf-8")
    assert set(re.findall(r"--\w[\w-]+", cli("--help").out)) == set(re.findall(r"--\w[\w-]+", page))


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.startswith("MAX_")])
def test_every_limit_is_stated(name):
    limit = getattr(limits, name)
    spellings = (f"{limit >> 30} GB", f"{limit >> 20} MB") if name.endswith("BYTES") else (f"{limit:,} |",)
    assert any(f"| {spelling}" in FILES for spelling in spellings)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / file).is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.filterwarnings("ignore::clfreport_gui.NoticeWarning")
def test_the_python_examples_print_what_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    page = (ROOT / "docs/python.md").read_text("utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (result.failed, result.attempted > 5) == (0, True)
