"""What is written reads back, and how a table is arranged never changes what it means."""

import csv

import numpy as np
import pandas as pd
import pytest
from helpers import csv_text, noisy_labels, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

from clfreport_gui.inputs.read import delimited
from clfreport_gui.messages import ASSETS, Question
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request, Source

PIECES = ["word", "Total", "猫", " ", ",", ",", ";", '"', '"', '""', "\n", "\n", "\r\n", "#", "a,b", "5", "\\", "'"]
LEXICON = (ASSETS / "lexicon.txt").read_text("utf-8").partition("[truth]")[2]
ANY_NAME = sorted({word.strip() for word in LEXICON.replace("\n", ",").split(",") if word.strip()[:1].isalnum()})


def analysed_text(text):
    return analyse(Request((Source("data.csv", data=text.encode()),)))


@pytest.mark.parametrize("writer", ["csv", "all", "pandas", "semicolon"])
@settings(max_examples=25)
@given(seed=seeds, rows=st.sampled_from([1, 3, 40, 3000]), place=st.integers(0, 2))
def test_text_reads_back_row_for_row(monkeypatch, writer, seed, rows, place):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1)
    random = np.random.default_rng(seed)
    names = np.array(["cat", 'a "b"', "x, y"])
    truth, predicted = (names[codes].tolist() for codes in noisy_labels(random, rows, 3))
    texts = ["".join(PIECES[n] for n in random.integers(len(PIECES), size=random.integers(12))) for _ in range(rows)]
    columns = [("y_true", truth), ("y_pred", predicted)]
    columns.insert(place, ("text", texts))
    text = {
        "csv": lambda: csv_text(dict(columns), lineterminator="\r\n"),
        "all": lambda: csv_text(dict(columns), quoting=csv.QUOTE_ALL),
        "pandas": lambda: pd.DataFrame(dict(columns)).to_csv(lineterminator="\n"),
        "semicolon": lambda: csv_text(dict(columns), delimiter=";"),
    }[writer]()

    analysis = analysed_text(text)

    table, classes = analysis.dataset.loaded.tables[0], np.array(analysis.predictions.classes)
    assert classes[analysis.predictions.truth].tolist() == truth
    assert classes[analysis.result.evaluation.predicted].tolist() == predicted
    assert table.take(np.arange(rows), [table.names.index("text")])[0].to_pylist() == texts
    assert table.lines(np.arange(rows)).tolist() == np.cumsum([2, *(1 + t.count("\n") for t in texts[:-1])]).tolist()
    assert len(list(table.blocks())) > 1 or rows < 3000


def reading_of(columns):
    """None for a question."""
    try:
        analysis = analysed_text(csv_text(columns))
    except Question:
        return None
    return analysis.columns.truth, {own.name: round(own.report.overall["accuracy"], 9) for own in analysis.results}


@st.composite
def tables(draw):
    random, rows = np.random.default_rng(draw(seeds)), draw(st.sampled_from([30, 120]))
    names = np.array(draw(st.sampled_from([["0", "1"], ["0", "1", "2", "3"], ["cat", "dog", "fox"]])))
    truth, predicted = noisy_labels(random, rows, len(names), 0.75)
    columns = {draw(st.sampled_from(["y_true", "label", "Survived", "实际", "actual_churn"])): names[truth]}
    if len(names) == 2 and draw(st.booleans()):
        columns["probability"] = (0.5 * predicted + 0.49 * random.random(rows)).round(3)
    else:
        columns[draw(st.sampled_from(["y_pred", "prediction", "预测", "pred_svm"]))] = names[predicted]
    return columns | {"age": random.integers(18, 90, rows)}, names, random


@settings(max_examples=40)
@given(tables())
def test_shuffling_or_repeating_gives_the_same_reading_or_a_question(table):
    columns, _, random = table
    order = random.permutation(len(columns["age"]))
    shuffled = {name: columns[name][order] for name in random.permutation(list(columns)).tolist()}
    repeated = {name: np.tile(values, 1000) for name, values in columns.items()}
    readings = [reading for reading in map(reading_of, (columns, shuffled, repeated)) if reading]
    assert all(reading == readings[0] for reading in readings)


@settings(max_examples=300)
@given(tables(), st.sampled_from(ANY_NAME), st.sampled_from(["labels", "flags", "numbers", "shares", "text"]))
def test_an_unrelated_column_under_any_name_gives_the_same_reading_or_a_question(table, name, kind):
    columns, labels, random = table
    rows, before = len(columns["age"]), reading_of(columns)
    added = {
        "labels": random.choice(labels, rows),
        "flags": random.integers(0, 2, rows),
        "numbers": random.integers(1, 500, rows),
        "shares": random.random(rows).round(3),
        "text": random.choice(["north", "south"], rows),
    }[kind]
    if name in columns or before is None or name.endswith(("weight", "weights", "样本权重")):  # which are asked for
        return
    chance, truth = 1 / len(labels), next(iter(columns.values()))
    if np.mean(added.astype(str) == truth) > chance + 2 * (chance * (1 - chance) / rows) ** 0.5:  # related by luck
        return
    if after := reading_of({name: added} | columns if random.random() < 0.5 else columns | {name: added}):
        assert after == before
