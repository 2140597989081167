"""Files whose reading hangs on the table of evidence. No row of the table is without one."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import OTHER, TRUTH, columns_of, csv_text

from clfreport_gui.inputs.guess import evidence
from clfreport_gui.messages import Question, UserError
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request, Source

ASKS = "asks"
PRICES = np.arange(80) * 7 % 90


def table(layout, **more):
    return {"data.csv": csv_text(columns_of(layout) | more)}


def one(text, name="data.csv"):
    return {name: text}


def lists(cells):
    return one("true\tpred\n" + "".join(f"{cell}\t{cell}\n" for cell in cells.split("/")))


# The truth, the models, the number of samples, and the kinds of notice; or the start of a refusal.
CASES = [
    (one("Model,SVM\nactual,predicted\nemu,yak\ncat,cat\ndog,cat\ndog,dog\n"), "actual: predicted, 4 skipped-lines"),
    (one("left,right\n" + "cat,cat\ndog,cat\ndog,dog\n" * 4), "left: right, 12 guessed-roles"),
    (one('{"train": [{"y": 1, "pred": 1}], "test": [{"y": 1, "pred": 0}, {"y": 0, "pred": 0}]}'), "y: pred, 2 sheet"),
    ({"gold.txt": "fox\n" + "a\nb\n" * 20, "run.txt": "a\n" + "a\nb\n" * 20}, "1: run, 41"),
    ({"gold.txt": "0\n1\n0\n1\n0\n", "run.txt": "1\n0\n1\n1\n"}, "gold.txt has 5 rows"),
    (lists("/".join(f"t{n}|t{n + 1}" for n in range(300))), "true: pred, 300 split-labels"),
    (one(",a,b\na,5,1\nb,2,7\n"), "true: predicted, 15 matrix"),
    (one("predicted \\ true,a,b\na,5,1\nb,2,7\n"), "true: predicted, 15"),
    (one("label,pred\nemu,yak\nowl,owl\nelk,ant\n"), "label: pred, 3"),
    (
        table("fake=truth,private=truth,predicted_fake=predicted", private=OTHER | TRUTH),
        "fake: predicted_fake, 80",
    ),
    (table("target=truth,sex=feature,age=step", smoker=OTHER | TRUTH), ASKS),
    (table("y_true=truth,label=other,pred=predicted"), "y_true: pred, 80 unused-model"),
    (table("sold=truth,ground_floor=feature,prediction=predicted"), "sold: prediction, 80"),
    (table("label=truth,prediction=feature"), "label: prediction, 80"),
    (table("fake=truth,private=other,predicted_fake=predicted"), "fake: predicted_fake, 80"),
    ({"run.txt": "a\na\nb\n", "gold.txt": "a\nb\nb\n"}, "1: run, 3"),
    (table("kind=three,prediction=three,sex=feature", kind=["food"] * 80), "kind: prediction, 80"),
    (table("target=truth,smoker=predicted,sex=feature,age=badge"), ASKS),
    (table("id=id,actual=truth,smoker=other,income=badge"), ASKS),
    (table("category=other,manual_categorisation=truth,age=badge"), "manual_categorisation: category, 80"),
    (table("Test result=other,Disease=truth"), "Disease: Test result, 80"),
    (table("Test=other,Disease status=truth"), "Disease status: Test, 80 guessed-roles"),
    (table("true_disease=truth,true_x=three,pred_disease=predicted,pred_x=three"), ASKS),
    (table("Rapid test=other,PCR=truth"), "PCR: Rapid test, 80 guessed-roles"),
    (table("Smear=other,Culture=truth"), "Culture: Smear, 80 guessed-roles"),
    (
        table("N=id,P=id,K=id,y=truth,pred=predicted", N=PRICES, P=PRICES % 29, K=PRICES % 31),
        "y: pred, 80 unused-count",
    ),
    (table("name=id,before=truth,after=other", name=[f"n{n}" for n in range(80)]), "before: after, 80 guessed-roles"),
    (table("svm=other,prediction=predicted"), ASKS),
    (table("y=truth,pred=predicted,prediction_time=noise"), "y: pred, 80"),
    (table("y=truth,pred=predicted,prob_true_class=of_truth"), "y: pred, 80"),
    (table("true_a=truth,true_b=feature,pred_a=predicted,pred_b=other", true_c=PRICES % 3, pred_c=PRICES % 4), ASKS),
    (table("y=truth,true_side=three,pred=predicted,pred_side=feature"), "y: pred, 80"),
    (table("actual=feature,label=truth,pred=truth"), "label: pred, 80"),
    (table("guess=feature,label=truth,pred=predicted"), "label: pred, 80 unused-model"),
    (table("label=predicted,probability=probability"), ASKS),
    (table("word=id,prediction=truth", word=[*"01"] + [f"w{n}" for n in range(78)]), ASKS),
    (
        one(csv_text({"actual": PRICES, "predicted": PRICES + 1 + TRUTH})),
        "Column “actual” of data.csv holds continuous",
    ),
    (one("y,pred,count\na,a,2\na,b,1\nb,b,3\n"), "y: pred, 6"),
    (one("y,pred,Anzahl\na,a,40\na,b,10\nb,b,50\n"), ASKS),
    (one("id,y,pred,count\n1,a,a,4\n2,a,b,3\n3,b,b,5\n"), "y: pred, 3 unused-count"),
    (
        {"gold.csv": "doc,part,y\n1,1,a\n1,2,b\n2,1,b\n", "run.csv": "doc,part,pred\n2,1,b\n1,2,b\n1,1,a\n"},
        "y: pred, 3",
    ),
    ({"gold.csv": "id,y\n1,a\n2,b\n", "run.csv": "id,pred\n7,a\n8,b\n"}, "gold.csv and run.csv have no id in common"),
    ({"gold.csv": "who,y\nann,a\nbo,b\n", "run.csv": "name,pred\nbo,b\nann,a\n"}, "y: pred, 2"),
    ({"gold.csv": ",y\n1,a\n0,b\n", "run.csv": ",pred\n0,a\n1,b\n"}, "y: pred, 2 paired-by-position"),
    (lists("a|b/b|a/a/b"), "true: pred, 4 split-labels"),
    (lists("a|b/a|c/b|c/a/b/c"), "true: pred, 6 split-labels"),
    (lists("red oak/red elm/oak elm/red/oak/elm"), "true: pred, 6 joined-labels"),
]


def outcome(files):
    try:
        analysis = analyse(Request(tuple(Source(name, data=text.encode()) for name, text in files.items())))
    except Question:
        return ASKS
    except UserError as error:
        return str(error)
    models = [own.name + "+scores" * bool(own.evaluation.scoring) for own in analysis.results]
    kinds = [notice.kind for notice in analysis.notices if notice.kind != "undefined-metric"]
    truth = analysis.columns.truth.rpartition(":")[2]
    return " ".join([f"{truth}: {' '.join(models)}, {analysis.result.report.counts.samples}", *kinds])


def is_right(files, expected):
    found = outcome(files)
    return found == expected or (expected[-1:].isalpha() and ":" not in expected and found.startswith(expected))


@pytest.mark.parametrize(("files", "expected"), CASES, ids=[f"{n} {case[1]}" for n, case in enumerate(CASES)])
def test_reading(files, expected):
    assert is_right(files, expected), outcome(files)


@pytest.mark.parametrize("row", evidence.EVIDENCE, ids=lambda row: row.name)
def test_no_row_of_the_table_is_idle(monkeypatch, row):
    monkeypatch.setattr(
        evidence, "EVIDENCE", [replace(own, weight=0) if own is row else own for own in evidence.EVIDENCE]
    )
    assert not all(is_right(*case) for case in CASES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (csv_text(columns_of("target=truth,age=badge,sex=feature")), "has true labels, but none of its columns"),
        (csv_text(columns_of("word=three,prediction=predicted")), "has predictions, but none of its columns"),
        (csv_text(columns_of("label=predicted,probability=probability")), "follows the scores exactly"),
        (csv_text(columns_of("a=truth,b=other,c=three,prediction=truth")), "Which column"),
        ("  true pred\n0 a a\n1 b a\n.. ... ...\n98 b b\n99 a a\n", "rows that were not printed"),
        ("y_true  y_pred\nox  ox  52\nelk  elk  34\n     ox  3\nowl  owl  9\n     ox  1\n", "don't split evenly"),
        ("cat\ndog\ncat\n", "only the truth or only the predictions"),
        ("model,accuracy,precision,recall\nsvm,0.9,0.8,0.7\nknn,0.8,0.7,0.6\n", "already a report"),
    ],
)
def test_a_question_names_its_cause(write, refusal, text, cause):
    assert cause in refusal(write(text))
