import csv
import gzip
import io
import json
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import scipy.sparse
import xlwt
from helpers import csv_text, noisy_labels, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

VOCABULARIES = [
    ["0", "1", "2", "10"],
    ["cat", "dog", "sea lion", "x, y"],
    ["猫", "狗", "兔子", "乌龟"],
    ["NA", "007", "a'b", 'say "hi"'],
]


def as_text(encoding="utf-8", **dialect):
    return lambda frame, path: path.write_bytes(csv_text(frame.to_dict("list"), **dialect).encode(encoding))


def as_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def as_parts(frame, path):
    path.mkdir(exist_ok=True)
    (path / "_SUCCESS").touch()
    for part, rows in enumerate([slice(0), slice(3), slice(3, None)]):
        frame[rows].to_parquet(path / f"part-{part:05}.parquet", index=False)


WRITERS = {
    "comma.csv": as_text(),
    "excel.csv": as_text("utf-8-sig", delimiter=";", lineterminator="\r\n"),
    "unicode.txt": as_text("utf-16", delimiter="\t", lineterminator="\r\n"),
    "gbk.csv": as_text("gbk", quoting=csv.QUOTE_ALL),
    "mac.txt": as_text(delimiter="|", lineterminator="\r"),
    "spaces.txt": as_text(delimiter=" "),
    "index.csv.gz": lambda frame, path: frame.to_csv(path),
    "book.xlsx": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1),
    "book.ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "book.xls": as_xls,
    "plain.parquet": lambda frame, path: frame.to_parquet(path, row_group_size=7),
    "categories.parquet": lambda frame, path: frame.astype("category").to_parquet(path),
    "table.feather": lambda frame, path: frame.astype("category").to_feather(path),
    "parts": as_parts,
    "lines.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lists.json": lambda frame, path: path.write_text(json.dumps({"model": "m", **frame.to_dict("list")})),
    "arrays.npz": lambda frame, path: np.savez(path, **{key: np.array(frame[key].tolist()) for key in frame}),
    **{
        f"{orient}.json": lambda frame, path, orient=orient: frame.to_json(path, orient=orient, indent=1)
        for orient in ("records", "columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=10)
@given(seed=seeds, vocabulary=st.sampled_from(VOCABULARIES))
def test_every_format_gives_the_same_report(tmp_path, report, name, seed, vocabulary):
    random = np.random.default_rng(seed)
    codes = noisy_labels(random, random.integers(6, 40), 4)
    codes[0][:4] = range(4)
    truth, predicted = (np.array(vocabulary)[side].tolist() for side in codes)
    frame = pd.DataFrame({"y_pred": predicted, "y_true": truth})
    WRITERS[name](frame.astype(int) if vocabulary[0] == "0" else frame, tmp_path / name)
    assert report(tmp_path / name).cells == Counter(zip(truth, predicted, strict=True))


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "parts"])
@settings(max_examples=25)
@given(seed=seeds)
def test_damaged_files_give_a_report_or_a_message(tmp_path, cli, name, seed):
    path, random = tmp_path / name, np.random.default_rng(seed)
    WRITERS[name](pd.DataFrame({"y_true": list("aabbc"), "y_pred": list("abbbc")}), path)
    data = bytearray(path.read_bytes())
    for place in random.integers(0, len(data), random.integers(1, 4)):
        data[place] = random.integers(256)
    path.write_bytes(data)
    run = cli(path)
    assert (run.status, bool(run.out), bool(run.err)) in ((0, True, False), (0, True, True), (1, False, True))


@pytest.mark.parametrize(
    "name",
    [
        "index.csv.gz",
        "book.xlsx",
        "book.xls",
        "plain.parquet",
        "table.feather",
        "arrays.npz",
        "records.json",
        "lines.jsonl",
    ],
)
def test_a_truncated_file_is_never_a_partial_report(tmp_path, refusal, name):
    path = tmp_path / name
    WRITERS[name](pd.DataFrame({"y_true": list("aabbc" * 200), "y_pred": list("abbbc" * 200)}), path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4 - 3])
    assert name in refusal(path)


PIECES = ["y_true", "y_pred", "score", "count", "id", "a", "b", "0", "1", "0.5", "-3", "NA", "猫", "1e400", "nan"]
PIECES += [",", ",", ",", "\n", "\n", "\n", "\t", ";", " ", '"', "'", "\r", "[", "]", "{", "}", ":", "#", "(", "\0"]
junk = st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode())


@settings(max_examples=600)
@given(st.lists(junk, min_size=1, max_size=2), st.sampled_from(["csv", "csv", "csv", "json", "xlsx", "npy", "parquet"]))
def test_arbitrary_bytes_give_a_report_or_a_message(write, cli, contents, suffix):
    run = cli(*(write(content, f"{place}.{suffix}") for place, content in enumerate(contents)), "--format", "json")
    assert json.loads(run.out)["models"] if run.status == 0 else run.err.startswith("clfreport: ")


def test_the_sheet_with_predictions_is_found_and_cells_stay_as_typed(tmp_path, report):
    book = openpyxl.Workbook()
    book.active.append(["About this study"])
    sheets = {"train": [[1, 1]] * 3, "test": [["007", "007"], [7, 7.0], ["NA", "NA"], ["x", 7], [], ["Total", 4]]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in [["Results"], [], ["actual", "predicted"], *rows]:
            sheet.append(row)
    book.save(path := tmp_path / "study.xlsx")
    found = report(path)
    assert found.cells == {("007", "007"): 1, ("7", "7"): 1, ("NA", "NA"): 1, ("x", "7"): 1}
    assert "“test”" in found.notices["sheet"]
    assert report(path, "--sheet", "train").cells == {("1", "1"): 3}


def test_spark_partitions_and_probability_vectors(tmp_path, report):
    for fold, (label, p) in enumerate([(0.0, 0.2), (1.0, 0.9)]):
        (folder := tmp_path / "out" / f"fold={fold}").mkdir(parents=True)
        vector = {"type": 1, "size": None, "indices": None, "values": [1 - p, p]}
        table = pa.table({"label": [label] * 2, "probability": [vector] * 2, "prediction": [label] * 2})
        pyarrow.parquet.write_table(table, folder / "part-00000.parquet")
    found = report(tmp_path / "out", "--group-by", "fold")
    assert (found.rows, found.scores["roc_auc"]) == (4, 1)
    assert [group["name"] for group in found.document["groups"]["groups"]] == ["1", "0"]


def test_arrays_as_labels_one_hot_rows_and_sparse_indicators(tmp_path, report):
    def pair(truth, predicted, save=np.save, suffix="npy"):
        paths = [tmp_path / f"{name}.{suffix}" for name in ("y_true", "y_pred")]
        for path, values in zip(paths, (truth, predicted), strict=True):
            save(path, values)
        return report(*paths)

    truth, predicted = np.array([0, 1, 2, 2]), np.array([0, 2, 2, 2])
    cells = {("0", "0"): 1, ("1", "2"): 1, ("2", "2"): 2}
    assert pair(truth.astype(">u2"), predicted[:, None].astype("f2")).cells == cells
    assert pair(np.eye(3)[truth], np.eye(3, dtype=bool)[predicted]).cells == cells
    assert pair(np.eye(3)[truth], 0.1 + 0.7 * np.eye(3, dtype="f4")[predicted]).cells == cells
    assert pair(np.tile(truth, (2, 3, 1)), np.tile(predicted, (2, 3, 1))).rows == 24
    sets = [scipy.sparse.csr_array(rows) for rows in ([[1, 1, 0], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]])]
    multilabel = pair(*sets, save=scipy.sparse.save_npz, suffix="npz")
    assert (multilabel.accuracy, multilabel.averages["micro"]["recall"]) == (0.5, 0.5)


def test_pickled_arrays_are_never_loaded(tmp_path, refusal):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(tmp_path / "p.npz", y_true=np.array([Trap()]), y_pred=[1])
    assert "can run code" in refusal(tmp_path / "p.npz")
    assert not (tmp_path / "ran").exists()


def test_standard_input(monkeypatch, report):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"true,pred\na,a\nb,a\n"))))
    assert report("-").accuracy == 0.5


@pytest.mark.parametrize(
    "part",
    [
        lambda pairs: [{"y": y, "pred": p} for y, p in pairs],
        lambda pairs: {"y": [y for y, _ in pairs], "pred": [p for _, p in pairs]},
    ],
)
def test_the_parts_of_a_json_document_are_sheets(write, report, part):
    path = write(json.dumps({"train": part(["aa", "bb", "bb"]), "test": part(["aa", "ba"])}), "p.json")
    assert (report(path).accuracy, report(path, "--sheet", "train").accuracy) == (0.5, 1)
    assert "“test”" in report(path).notices["sheet"]


def workbook_of(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_merged_cells_errors_and_formulas_in_a_sheet(tmp_path, report, refusal):
    header, path = ["actual", "predicted"], tmp_path / "p.xlsx"
    found = report(workbook_of(path, [header, ["a", "a"], [None, "b"], ["#N/A", "#N/A"], ["b", "b"]], ["A2:A3"]))
    assert (found.cells, "line 4" in found.notices["no-truth"]) == ({("a", "a"): 1, ("a", "b"): 1, ("b", "b"): 1}, True)
    assert "formulas that were never computed" in refusal(workbook_of(path, [header, [0, "=A2"], [1, "=A3"]]))


def test_what_is_odd_in_other_columns_costs_no_report(tmp_path, write, report, cli):
    labels = {"y_true": ["a", "b"], "y_pred": ["a", "a"]}
    far = pa.array([1 << 38, 0], pa.timestamp("s"))
    table = pa.Table.from_arrays([far, far, *map(pa.array, labels.values())], ["at", "at", *labels])
    pyarrow.parquet.write_table(table, tmp_path / "p.parquet")
    views = pa.table({name: pa.array(values, pa.string_view()) for name, values in labels.items()})
    with pa.ipc.new_file(tmp_path / "p.feather", views.schema) as file:
        file.write(views)
    np.savez(tmp_path / "p.npz", settings=np.array({"seed": 0}), **labels)
    write(json.dumps({"\ud800": [1, 2], **labels}), "p.json")
    for suffix in ("parquet", "feather", "npz", "json"):
        assert report(tmp_path / f"p.{suffix}").accuracy == 0.5
        assert cli(tmp_path / f"p.{suffix}", "--export", "rows").out.count("\n") == 3
