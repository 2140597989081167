import gzip
import io
import zipfile

import numpy as np
import pytest
from helpers import csv_text, noisy_labels

from clfreport_gui.inputs.read import delimited
from clfreport_gui.inputs.shape.candidates import candidate_tables
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request, Source

CELLS = {("a", "a"): 2, ("a", "b"): 1, ("b", "b"): 1}


@pytest.mark.parametrize(
    "text",
    [
        "true;pred;p\na;a;0,9\na;a;0,8\na;b;0,6\nb;b;0,7\n",
        "true|pred\ra|a\ra|a\ra|b\rb|b\r",
        "true,pred\r\r\na,a\r\r\na,a\r\r\na,b\r\r\nb,b",
        "true,pred\na,a\ra,a\r\na,b\nb,b\n",
        "true，pred\na，a\na，a\na，b\nb，b\n",
        'EU   a a\n,\ta  a\n\n"  a b\n#  b b\n',
        "Results, March\n\n# by the test suite\ntrue,pred\na,a\n\na,a\n,\na,b\nb,b\n\nTotal,4\nmade with care\n",
        "```csv\ntrue,pred\na,a\na,a\na,b\nb,b\n```\n",
        "sep=;\ntrue;pred\na;a\na;a\na;b\nb;b\n",
        "# true pred\na a\na a\na b\nb b\n",
        ",true,pred\n0,a,a\n1,a,a\n2,a,b\n3,b,b\n",
        '"obs" "pred"\n"1" "a" "a"\n"2" "a" "a"\n"3" NA "a"\n"4" "a" "b"\n"5" "b" "b"\n',
        "true,pred\na,a,\na,a\na,b,,\nb,b,\n",
        'true, pred\n"a", "a"\na, a\na, "b"\nb, b\n',
        "| true | pred |\n|---|---|\n| a | a |\n| a | a |\n| a | b |\n| b | b |\n",
        'text\ttrue\tpred\n"so good\ta\ta\nmeh\ta\ta\nsize 5"\ta\tb\nfine\tb\tb\n',
        'true,pred,note\na,a,ok\na,a,"oops\na,b,ok\nb,b,ok\n',
        'text,true,pred\n"one, two, three\nfour",a,a\n"say ""hi""\n\nbye",a,a\nx,a,b\ny,b,b\n',
        "text,true,pred\nx,a,a\ny,a,a\nz,a,b\nOverall good,b,b\n",
        "from sklearn import metrics\ny_true = ['a'] * 3 + ['b']  # [x]\ny_pred = [\n 'a', 'a',\n 'b', 'b']\nprint(1)",
        "Epoch 1\n" + "True: a, Predicted: a\n" * 2 + "loss 0.3, acc 0.9\nTrue: a, Predicted: b\nTrue: b, Predicted: b",
        *(
            f"True: a, Pred: a{right}\n" * 2 + f"True: a, Pred: b{wrong}\nTrue: b, Pred: b{right}\n"
            for right, wrong in [("", " <-- WRONG"), ("", ", confidence: 0.4"), (" ✓", " ✗"), (" (93.1%)", " (0.5)")]
        ),
        "Loading\n" + "".join(f"{ {'id': n, 'label': 'aaab'[n], 'pred': 'aabb'[n]} }\n" for n in range(4)),
        "y_true, y_pred = ['a', 'a', 'a', 'b'], ['a', 'a', 'b', 'b']",
        "y_true = ['a', 'a', 'a', 'b']\ny_true = np.array(y_true)\ny_pred = ['b'] * 4\ny_pred = ['a', 'a', 'b', 'b']",
        "p = ['a', 'a', 'b', 'b']\nq = ['a', 'a', 'a', 'b']\nprint(classification_report(y_true=q, y_pred=p))",
        "true,a,a,a,b\npred,a,a,b,b\n",
        "y_true = ['a', 'a', 'a', 'b']\ny_pred = np.array(['a', 'a',\n   'b', 'b'], dtype='<U1')\n",
        "['a' 'a' 'a' 'b']\n['a' 'a' 'b' 'b']\n",
        "x1 pred: a true: a\nx2 pred: a true: a\nx3 pred: b true: a\nx4 pred: b true: b\n",
    ],
)
def test_untidy_text_gives_the_clean_report(write, report, text):
    assert report(write(text)).cells == CELLS


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (("猫", "狗"), "utf-8-sig"),
        (("猫", "狗"), "utf-16"),
        (("正例", "负例"), "gbk"),
        (("Gewässer", "thé"), "cp1252"),
        (("кот", "пёс"), "utf-8"),
        (("é", "ñ"), "utf-8"),
    ],
)
def test_encodings_are_found_also_far_into_a_file(write, report, labels, encoding):
    text = "true,pred\n" + "x,x\n" * 200_100 + "{0},{0}\n{0},{1}\n{1},{1}\n".format(*labels)
    found = report(write(text.encode(encoding)))
    assert set(found.labels) == {"x", *labels}
    assert (labels[0] in found.notices.get("encoding", "")) == (not encoding.startswith("utf"))


def test_any_other_encoding_can_be_chosen(write, report, refusal):
    path = write("true,pred\nねこ,ねこ\nいぬ,いぬ\n".encode("shift_jis"))
    assert report(path, "--encoding", "shift_jis").labels == ["いぬ", "ねこ"]
    assert "line 2" in refusal(path, "--encoding", "utf-8")
    assert "not a known text encoding" in refusal(path, "--encoding", "zlib")


def test_packed_files(write, report, refusal):
    text, archive = b"true,pred\na,a\na,a\na,b\nb,b\n", io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("p.csv", text)
    assert report(write(gzip.compress(text), "p.csv.gz")).cells == CELLS
    assert report(write(archive.getvalue(), "p.csv.zip")).cells == CELLS
    assert "cut short" in refusal(write(gzip.compress(text)[:-9], "p.csv.gz"))


@pytest.mark.parametrize(
    ("truth", "predicted", "cells"),
    [
        ("a\na\na\nb\n", "a\na\nb\nb", CELLS),
        ("a a a b\n", "a,a,b,b\n", CELLS),
        ("label\na\na\na\nb\n", "index\tprediction\n0\ta\n1\ta\n2\tb\n3\tb\n", CELLS),
        ("New York\nSmith, J\nNew York\n", "New York\n" * 3, {("New York",) * 2: 2, ("Smith, J", "New York"): 1}),
        ("real\nfake\nreal\n" * 4, "real\nfake\nreal\n" * 4, {("real", "real"): 8, ("fake", "fake"): 4}),
        ("1.000000000000000000e+00\n0.000000000000000000e+00\n", "tensor([1, 1])", {("1", "1"): 1, ("0", "1"): 1}),
        ("a\nb\nb\n", "a\n\nb\n", {("a", "a"): 1, ("b", None): 1, ("b", "b"): 1}),
        ("b\n\na\nb\n", "b\na\n\nb\n", {("b", "b"): 2, ("a", None): 1}),
        ("a\n \nb\n\n", "a\nb\n", {("a", "a"): 1, ("b", "b"): 1}),
    ],
)
def test_label_lists(write, report, truth, predicted, cells):
    assert report(write(predicted, "svm.txt"), write(truth, "gold.txt")).cells == cells


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"y_true,y_pred\n", "no rows"),
        (bytes(range(256)) * 4, "not text"),
        (b"id,true,pred\n1,cat,cat\n2,dog,dog\n3,cat,dog\n4,do", "line 5"),
        (b"true,pred\na,a\nb,b\na,b,c\nb,b\n", "Line 4"),
        (b'true,pred,text\na,a,"one, two"\nb,b,"three,\nfour, five', "quote on line 3"),
        (b"y_true = [0, 1, 1]\ny_pred = [0, 1]\n", "differ in length"),
        (b"\x80\x04\x95abc", "pickle"),
        (b"[0 1 2 ... 2 1 0]\n[0 1 2 ... 2 1 0]", "..."),
        (b",precision,recall,f1-score,support\na,1.0,0.5,0.6,2\nb,0.5,1.0,0.6,1\n", "already a report"),
    ],
)
def test_bad_files_name_the_file_and_the_cause(write, refusal, content, words):
    message = refusal(write(content))
    assert "predictions.csv" in message
    assert words in message


def test_every_row_keeps_its_line_across_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1)
    random = np.random.default_rng(0)
    truth, predicted = noisy_labels(random, 6000, 5)
    notes = random.choice(["plain", "a, b", 'say "x"', "two\nlines", "gap\n\n1,2,3"], 6000, p=[0.96, *[0.01] * 4])
    notes[2000:4000] = "plain"
    text = csv_text({"note": notes, "y_true": truth, "y_pred": predicted})

    analysis = analyse(Request((Source("p.csv", data=text.encode()),)))

    table, rows = analysis.dataset.loaded.tables[0], random.permutation(6000)
    assert len(list(table.blocks())) > 4
    np.testing.assert_array_equal(
        [analysis.predictions.truth, analysis.result.evaluation.predicted], [truth, predicted]
    )
    lines = 2 + np.cumsum([0, *(1 + note.count("\n") for note in notes)])
    np.testing.assert_array_equal(table.lines(rows), lines[rows])
    assert table.take(rows, [0])[0].to_pylist() == notes[rows].tolist()


@pytest.mark.parametrize("footer", ["TP,3\nFP,0\nFN,3\nTN,3", "正确数,6\n错误数,3", "Treffer,6"])
def test_tallies_under_the_rows_are_no_classes(write, report, footer):
    found = report(write("y,pred\n" + "a,a\na,b\nb,b\n" * 3 + footer + "\n"))
    assert (found.labels, found.rows) == (["a", "b"], 9)


@pytest.mark.parametrize(
    "cell", ['"Dear all, hi, hello\none, two, three\nfour, five, six\nso, long, then"', r'"say \"no, thanks\", then"']
)
def test_quoted_text_stays_in_its_cell(write, report, cell):
    assert report(write("y,pred,text\n" + "a,a,x\nb,b,y\n" * 12 + f"a,b,{cell}\n")).rows == 25


def test_a_space_in_every_line_does_not_outvote_the_commas(write, report):
    assert report(write("Scored Labels,sentiment,text\n" + "a,a,very good\nb,a,so so\nb,b,quite bad\n" * 3)).rows == 9


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("padding", range(3))
def test_the_encoding_of_one_very_long_line(write, report, encoding, padding):
    records = ['{"true":"猫咪猫咪","pred":"小狗小狗"}', '{"true":"小狗小狗","pred":"小狗小狗"}'] * 3000
    found = report(write(f"[{' ' * padding}{','.join(records)}]".encode(encoding), "predictions.json"))
    assert found.cells == {("猫咪猫咪", "小狗小狗"): 3000, ("小狗小狗", "小狗小狗"): 3000}


def test_ids_that_start_with_a_hash_are_not_comments(write, report):
    rows = [f"#{number:03},{number % 2},0.{number + 17}" for number in range(60)]
    assert report(write("\n".join(["ID,Target,score", *rows, ""]))).rows == 60


def test_python_source_is_never_run_and_names_its_classes(write, report, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    source += "y_true = [0, 1, 1]\ny_pred = np.array([0, 0, 1])\ntarget_names = ['a', 'b']"
    assert [(entry["label"], entry["name"]) for entry in report(write(source)).classes] == [("0", "a"), ("1", "b")]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("change", ["y_pred += [1]", "y_pred.extend([1])", "y_pred[0] = 1", "y_pred = y_pred[::-1]"])
def test_a_list_that_source_goes_on_to_change_is_refused(write, refusal, change):
    assert "Line 3 of p.py changes “y_pred”" in refusal(write(f"y_true = [0, 1]\ny_pred = [0, 1]\n{change}", "p.py"))


def test_predictions_that_source_computes_are_said_to_be_left_out(write, report):
    path = write("y_true = [0, 1, 1]\ny_prob = np.array([0.1, 0.6, 0.9])\ny_pred = y_prob > 0.7")
    assert "Line 3" in report(path).notices["not-run"]


def test_a_label_in_a_log_may_look_like_a_remark(write, report):
    found = report(write("True: pH (6.5), Pred: pH (6.5)\nTrue: pH (7.5), Pred: pH (7.5)\n" * 2))
    assert found.labels == ["pH (6.5)", "pH (7.5)"]


def test_sums_and_notes_under_a_table_are_no_samples(write, report):
    assert report(write("true,pred\n" + "1,1\n0,1\n0,0\n" * 6 + "6,12\n")).labels == ["0", "1"]
    assert report(write("true,pred\n" + "a,a\nb,a\nb,b\n" * 6 + "\nAccuracy,67%\nChecked by,Ann\n")).rows == 18


def test_one_long_line_is_a_list_and_never_a_sample(write, report):
    truth, predicted = write("0,1," * 999 + "0,1", "gold.txt"), write("0,0," * 999 + "1,1", "run.txt")
    assert report(truth, predicted).rows == 2000
    assert {len(table.names) for table in candidate_tables(Source.at(truth), paired=True)} == {1}


def test_quoting_can_be_overruled(write, report):
    path = write('text\ttrue\tpred\nx\ta\ta\n"y\ta\tb\nz"\tb\tb\n')
    assert (report(path).rows, report(path, "--quotes").rows) == (3, 2)
    path = write('text,true,pred\nx,a,a\n"y,a,b\nz",b,b\n')
    assert (report(path).rows, report(path, "--no-quotes").rows) == (2, 3)
