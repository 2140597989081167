"""Large inputs take faster paths, which have to give what the plain ones do."""

import json

import numpy as np
import pytest
from helpers import csv_text, seeds
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from clfreport_gui.inputs.read import cells, store
from clfreport_gui.inputs.shape import json_lines

RECORDS = {
    "text": lambda a, b, n: {"id": n, "text": 'a "很好"\n🙂', "y_true": "xyz"[a], "y_pred": "xyz"[b]},
    "numbers": lambda a, b, n: {"label": a, "pred": float(b), "score": n % 7 / 7},
    "booleans": lambda a, b, n: {"label": a > 0, "pred": b > 0},
    "nested": lambda a, b, n: {"doc": {"label": a}, "prediction": {"label": b, "confidence": 0.5 + n % 5 / 10}},
    "ranked": lambda a, b, n: {"label": a, "pred": [{"label": k, "score": 0.8 if k == b else 0.1} for k in range(3)]},
    "scores": lambda a, b, n: {"label": a, "probs": [0.8 if k == b else 0.1 for k in range(3)]},
    "sets": lambda a, b, n: {"labels": ["x", "y", "z"][:a], "preds": ["x", "y", "z"][:b]},
    "late types": lambda a, b, n: {"y_true": a, "y_pred": {701: str(b), 702: None, 703: 2**70}.get(n, b)},
    "absent keys": lambda a, b, n: {"y_true": a} | ({"y_pred": b} if n % 97 else {}),
    "surrogates": lambda a, b, n: {"y_true": "xyz"[a], "y_pred": "\ud83d" if n == 701 else "xyz"[b]},
}


@pytest.fixture
def streamed(monkeypatch):
    def streamed():
        monkeypatch.setattr(json_lines, "LEAST_BYTES", 0)
        monkeypatch.setattr(json_lines, "BLOCK_BYTES", 5000)

    return streamed


def lines(kind):
    pairs = np.random.default_rng(0).integers(0, 3, (3000, 2)).tolist()
    return [json.dumps(RECORDS[kind](a, a if n % 2 else b, n)) for n, (a, b) in enumerate(pairs)]


@pytest.mark.parametrize("kind", RECORDS)
@pytest.mark.parametrize("end", ["\n", "\r\n\r\n"])
def test_streamed_json_lines_give_the_same_report_and_lines(write, report, cli, streamed, monkeypatch, kind, end):
    path = write("\ufeff" + end.join(lines(kind)), "p.jsonl")

    def read():
        return report(path).document, [row.split(",")[0] for row in cli(path, "--export", "mistakes").out.splitlines()]

    whole = read()
    streamed()
    monkeypatch.delattr(store.Store, "whole")
    assert read() == whole


@pytest.mark.parametrize("bad", ['{"y_true": "x", "y_pred": ', "oops", '{"y_true": "x"} {"y_true": "y"}'])
def test_a_bad_streamed_line_is_named(write, refusal, streamed, monkeypatch, bad):
    rows = lines("text")
    rows[1234] = bad
    streamed()
    monkeypatch.setattr(json_lines, "_WINDOWS", 1)
    monkeypatch.setattr(json_lines, "sample_size", lambda width: 10)
    assert "line 1235" in refusal(write("\n".join(rows), "p.jsonl"))


@given(
    st.lists(st.text("a1 ,'\"[\\很", max_size=3) | st.integers() | st.floats(), min_size=1),
    st.sampled_from([", ", " ", ",\n"]),
)
def test_a_long_list_is_parsed_as_a_short_one(items, separator):
    items = [own for own in items if type(own) is type(items[0])] if separator == " " else items  # as numpy prints
    text = f"[{separator.join(map(repr, items))}]"
    expected = cells.parse_list(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "_LONG_LIST", 3)
        assert cells.parse_list(text) == expected


@pytest.mark.parametrize("written", ["|".join, repr, json.dumps])
def test_sets_of_thousands_of_labels(write, report, written):
    random = np.random.default_rng(0)
    names = np.array([*(f"topic {n}" for n in range(3000)), "a, b", "it's", "c (d)"])
    truth = [sorted(set(random.choice(names, random.integers(1, 6)).tolist())) for _ in range(5000)]
    predicted = [sorted({*own[1:], str(random.choice(names))}) for own in truth]
    found = report(write(csv_text({"true": map(written, truth), "pred": map(written, predicted)})))
    coder = MultiLabelBinarizer(sparse_output=True).fit(truth + predicted)
    expected = metrics.f1_score(coder.transform(truth), coder.transform(predicted), average="macro")
    assert found.averages["macro"]["f1"] == pytest.approx(expected)


@given(seeds)
def test_tagged_text_gives_one_report_however_it_is_cut(write, report, seed):
    random = np.random.default_rng(seed)
    tags, tokens = ["O", "B-X", "I-X"], ['"', "#", "的", "a"]
    rows = [f"{random.choice(tokens)} {random.choice(tags)} {random.choice(tags)}" for _ in range(60)]
    path = write("a B-X B-X\nb I-X O\n" + "".join(row + random.choice(["\n", "\n", "\n\n"]) for row in rows), "t.conll")
    whole = report(path).document
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "_STEP", 50)
        assert report(path).document == whole
