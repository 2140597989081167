"""The Chinese catalogue is complete, and reaches what people read but not what programs read."""

import importlib
import json
import re
from collections import Counter
from pathlib import Path
from string import Formatter

import polib
import pytest

from clfreport_gui import messages
from clfreport_gui.cli import main

SCRIPTS = Path(__file__).resolve().parent.parent / "scripts"
ADVICE = "run scripts/translations.py, then translate what it lists"
# These class names are messages too, so a stray tr() would change them.
PREDICTIONS = "y_true,y_pred\npositive,positive\npositive,negative\nnegative,negative\nmean,negative\n"


@pytest.fixture(scope="module")
def script():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SCRIPTS)
        return importlib.import_module("translations")


@pytest.fixture(scope="module")
def catalogue(script):
    return polib.pofile(str(script.CATALOGUE))


@pytest.fixture(scope="module")
def in_source(script):
    return keys(script.extract())


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    messages.set_language("en")


@pytest.fixture
def run(tmp_path, capsys):
    path = tmp_path / "predictions.csv"
    path.write_text(PREDICTIONS, encoding="utf-8")

    def run(*options, language="zh_CN", status=0):
        assert main([str(path), "--language", language, *options]) == status
        return capsys.readouterr()

    return run


def keys(entries):
    return {(entry.msgid, entry.msgid_plural) for entry in entries}


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def accelerators(text):
    return re.findall(r"&(\w)", text.upper())


def test_every_message_is_translated(script, catalogue, in_source):
    translated = keys(entry for entry in catalogue if script.translation(entry) and entry.translated())
    assert not in_source - translated, ADVICE


def test_no_entry_is_obsolete(catalogue, in_source):
    assert not keys(catalogue) - in_source, ADVICE
    assert not catalogue.obsolete_entries(), ADVICE


def test_no_two_entries_share_their_english(catalogue):
    assert [msgid for msgid, times in Counter(entry.msgid for entry in catalogue).items() if times > 1] == []


@pytest.mark.parametrize("parts", [placeholders, accelerators])
def test_translations_keep_their(parts, script, catalogue):
    # Chinese has one form for every count, so it follows the English plural.
    pairs = [(entry.msgid_plural or entry.msgid, script.translation(entry)) for entry in catalogue]
    assert [(english, chinese) for english, chinese in pairs if chinese and parts(english) != parts(chinese)] == []


def test_the_script_adds_keeps_and_removes_entries(script, tmp_path):
    source, path = tmp_path / "module.py", tmp_path / "zh_CN.po"
    source.write_text('tr("Kept"); mark("Reworded"); tr(variable)')
    first = script.update(path, tmp_path)
    for entry in first:
        entry.msgstr = "译文"
    first.save(str(path))
    source.write_text("""tr("Kept"); mark("Reworded!"); f"{tr('Inside')}"; trn("A row", "{count} rows", 2)""")
    script.update(path, tmp_path)
    found = [(entry.msgid, script.translation(entry)) for entry in polib.pofile(str(path))]
    assert found == [("Kept", "译文"), ("Reworded!", ""), ("Inside", ""), ("A row", "")]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_one_form_serves_every_count(count):
    messages.set_language("zh_CN")
    assert messages.trn("{count} sample", "{count} samples", count) == f"{count} 个样本"


def test_notices_are_chinese(run):
    assert "提示：没有样本被预测为“mean”" in run().err


def test_errors_are_chinese(run):
    assert "没有“absent”列" in run("--true", "absent", status=1).err


def test_explanations_are_chinese_but_class_names_are_not(run):
    explanation = run("--explain", "negative").out.removeprefix(run().out)
    assert "精确率 = TP / (TP + FP) = 1 / (1 + 2)" in explanation
    assert set(re.findall(r"[A-Za-z]{3,}", explanation)) == {"negative"}


@pytest.mark.parametrize("options", [(), ("--format", "csv"), ("--format", "csv", "--export", "matrix")])
def test_text_layout_and_csv_are_not_translated(run, options):
    chinese = run(*options).out
    assert "positive" in chinese
    assert chinese == run(*options, language="en").out


def test_json_keys_are_not_translated(run):
    def paths(node):
        items = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        return {(key, *rest) for key, child in items for rest in paths(child)} or {()}

    chinese, english = (json.loads(run("--format", "json", language=code).out) for code in ("zh_CN", "en"))
    assert paths(chinese) == paths(english)
    assert {entry["name"] for entry in chinese["models"][0]["classes"]} == {"positive", "negative", "mean"}


@pytest.mark.parametrize("subject", ["rows", "scores", "groups"])
def test_keys_of_other_csv_exports_are_not_translated(subject, capsys):
    path = messages.ASSETS / "examples" / "land-cover.csv"
    assert main([str(path), "--language", "zh_CN", "--group-by", "region", "--export", subject, "--format", "csv"]) == 0
    assert capsys.readouterr().out.removeprefix("\ufeff").isascii()
