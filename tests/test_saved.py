import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import NoneType, UnionType
from typing import get_args, get_origin

import pytest
from helpers import EXAMPLES
from hypothesis import given
from hypothesis import strategies as st

from clfreport_gui.core.metrics import OPTIONAL
from clfreport_gui.pipeline.decoding import choice_types
from clfreport_gui.pipeline.saved import Saved, analysis_bytes, read_analysis
from clfreport_gui.request import ALLOWED, DIRECTIONS, RANGES, Request, Source
from clfreport_gui.schema import ReadOptions

KEPT = Path(__file__).parent / "saved"
CHOICES = ("--threshold", "pred_bert=0.8", "--model", "pred_bert", "--name", "ham=正常", "--intervals", "--digits", "3")


def values(kind, name):
    if get_origin(kind) is UnionType:
        return st.one_of(st.none() if own is NoneType else values(own, name) for own in get_args(kind))
    if get_origin(kind) is tuple:
        first, *rest = get_args(kind)
        if rest == [...]:
            return st.lists(values(first, name), max_size=2).map(tuple)
        return st.tuples(*(values(own, name) for own in get_args(kind)))
    allowed = {**ALLOWED, "metrics": OPTIONAL, "score_direction": DIRECTIONS, "tune_where": ["split=dev"]}
    if name in allowed:
        return st.sampled_from(list(allowed[name]))
    ends = RANGES.get(name, (-1e9, 1e9))
    return {
        str: st.text(),
        bool: st.booleans(),
        int: st.integers(*map(int, map(round, ends))),
        float: st.floats(*ends),
    }[kind]


@given(
    st.fixed_dictionaries(
        {name: values(kind, name) for name, kind in choice_types().items() if name in Request().choices()}
    ),
    st.binary() | st.text().map(str.encode),
    st.builds(ReadOptions, sheet=st.none() | st.text(), header=st.none() | st.booleans()),
)
def test_any_request_survives_saving(choices, data, reading):
    request = Request((Source("pasted", data=data, options=reading),)).changed(**choices | {"images": None})
    saved = read_analysis(Source("a.clfreport", data=analysis_bytes(Saved(request, "curves"), None)))
    [source] = saved.request.sources
    assert saved == Saved(request.changed(sources=(replace(request.sources[0], opening=source.opening),)), "curves")


@pytest.fixture
def saved(cli, tmp_path):
    (tmp_path / "study/data").mkdir(parents=True)
    data = shutil.copy(EXAMPLES / "spam-filters.csv", tmp_path / "study/data")
    assert cli(data, *CHOICES, "-o", tmp_path / "study/spam.clfreport").status == 0
    return tmp_path / "study/spam.clfreport"


def test_it_gives_the_same_report_after_its_folder_has_moved(saved, report, tmp_path):
    saved.parent.rename(tmp_path / "moved")
    assert (
        report(tmp_path / "moved/spam.clfreport").document == report(EXAMPLES / "spam-filters.csv", *CHOICES).document
    )


def test_saved_columns_stand_where_a_guess_would_differ(write, cli, report, tmp_path):
    cli(write("true,pred\nx,x\nx,y\ny,y\n"), "-o", path := tmp_path / "a.clfreport")
    document = json.loads(path.read_bytes())
    truth, [model] = document["columns"]["truth"], document["columns"]["models"]
    truth["columns"], model["labels"]["columns"] = ["pred"], ["true"]
    path.write_text(json.dumps(document))
    assert report(path).by_label["x"]["precision"] == 0.5
    assert report(tmp_path / "predictions.csv").by_label["x"]["precision"] == 1


def test_missing_data_is_asked_for_and_changed_data_is_read(saved, refusal, report, tmp_path):
    data = (saved.parent / "data/spam-filters.csv").rename(tmp_path / "elsewhere.csv")
    assert "Where is it?" in refusal(saved)
    whole = report(saved, data)
    assert not any("has changed" in text for text in whole.notices.values())
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
    shorter = report(saved, data)
    assert shorter.rows == whole.rows - 1
    assert any("has changed" in text for text in shorter.notices.values())


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version": 1', '"version": 2', "newer version"),
        ('"digits": 3', '"digits": "3"', "damaged"),
        ('"cells": "count"', '"cells": "other"', "damaged"),
        ('"sources"', '"', "damaged"),
    ],
)
def test_a_newer_or_damaged_one_is_refused_and_kept(saved, refusal, old, new, said):
    saved.write_text(text := saved.read_text("utf-8").replace(old, new), "utf-8")
    assert said in refusal(saved)
    assert "not overwritten" in refusal(EXAMPLES / "land-cover.csv", "-o", saved)
    assert saved.read_text("utf-8") == text


def test_format_version_1_still_opens(report):
    found = report(KEPT / "version-1.clfreport")
    assert json.loads((KEPT / "version-1.clfreport").read_bytes())["version"] == 1
    assert (found.threshold, found.by_label["ill"]["name"]) == (0.7, "患病")
    assert found.cells == {("ill", "ill"): 1, ("ill", "well"): 1, ("well", "well"): 2}
    style = read_analysis(Source.at(KEPT / "version-1.clfreport")).request.figure
    assert (style.title, style.palette, style.figure_size) == ("Ward A", "grey", (4, 3))
