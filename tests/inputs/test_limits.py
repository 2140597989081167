import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from helpers import csv_text

from clfreport_gui.inputs.read import limits


@pytest.mark.parametrize(
    ("limit", "content", "words"),
    [
        ("MAX_ROWS", b"true,pred\n" + b"a,a\n" * 200, "more than 100 rows"),
        ("MAX_ROWS", gzip.compress(b"a,a\n" * 200), "more than 100 rows"),
        ("MAX_COLUMNS", (b"a," * 200 + b"\n") * 4, "more than 100 columns"),
        ("MAX_CLASSES", csv_text({"true": range(200), "pred": range(200)}), "too many for classes"),
        ("MAX_EXPANDED_BYTES", gzip.compress(b"a,a\n" * 200), "limit for its format"),
        ("MAX_DOCUMENT_BYTES", b'{"true": [' + b"1," * 200 + b"1]}", "limit for its format"),
        ("MAX_LINE_BYTES", b"a" * 500_000, "line longer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_input_past_a_limit_is_refused(monkeypatch, write, refusal, limit, content, words):
    monkeypatch.setattr(limits, limit, 100)
    assert words in refusal(write(content))


def test_an_array_is_refused_by_its_header_before_any_memory_is_taken(write, refusal):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**5)})
    assert "limit for its format" in refusal(write(file.getvalue(), "p.npy"))


def test_deep_nesting_is_refused(write, refusal):
    assert "nested too deeply" in refusal(write("[" * 100_000 + "]" * 100_000, "p.json"))
    assert "nested too deeply" in refusal(write("[" * 100_000 + "]" * 100_000, "p.txt"))


@pytest.mark.parametrize("cell", ["XFD1048576", "AU1048576"])
def test_one_stray_cell_in_the_far_corner_is_left_out_and_more_are_refused(tmp_path, report, refusal, cell):
    book = openpyxl.Workbook()
    for row in (["true", "pred"], ["a", "a"], ["b", "a"]):
        book.active.append(row)
    book.active[cell] = "x"
    book.save(tmp_path / "p.xlsx")
    found = report(tmp_path / "p.xlsx")
    assert (found.rows, "1048576" in found.notices["skipped-lines"]) == (2, True)
    book.active["A1048576"] = "x"
    book.save(tmp_path / "p.xlsx")
    assert cell in refusal(tmp_path / "p.xlsx")


def test_many_classes_and_many_columns_open(write, report):
    labels = [f"c{number}" for number in range(50_000)]
    assert len(report(write(csv_text({"y_true": labels, "y_pred": labels[::-1]}))).labels) == 50_000
    wide = {f"x{number}": [0.25, 3.5, 7] for number in range(25_000)} | {"y_true": "aba", "y_pred": "abb"}
    assert report(write(csv_text(wide))).accuracy == 2 / 3


@pytest.mark.parametrize("record", [b"\x7e\x02\x0a\x00", b"\x00\x02\x0e\x00"], ids=["a cell", "the size"])
def test_an_xls_that_claims_a_vast_sheet_is_refused(write, refusal, record):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("predictions")
    for row in range(20):
        sheet.write(row, 0, 1)
    book.save(file)
    data, start = bytearray(file.getvalue()), file.getvalue().rindex(record) + 4
    data[start : start + 8] = b"\xff\xff\xff\x7f" * 2 if record[0] else bytes(4) + b"\xff\xff\xff\x7f"
    assert "outside the sheet" in refusal(write(bytes(data), "book.xls"))


@pytest.mark.parametrize(
    ("name", "engine", "changes"),
    [
        ("book.xlsx", "xlsxwriter", {b'<c r="B3"': b'<c r="XFD3"'}),
        (
            "book.ods",
            "odf",
            {
                b"<table:table-row>": b'<table:table-row table:number-rows-repeated="1000000">',
                b"<table:table-cell ": b'<table:table-cell table:number-columns-repeated="90" ',
            },
        ),
    ],
)
def test_a_small_workbook_cannot_span_a_vast_sheet(tmp_path, refusal, name, engine, changes):
    pd.DataFrame({"true": [0, 1] * 200, "pred": [0, 0] * 200}).to_excel(
        plain := io.BytesIO(), index=False, engine=engine
    )
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(tmp_path / name, "w") as new:
        for part in old.namelist():
            text = old.read(part)
            for before, after in changes.items():
                text = text.replace(before, after, 1)
            new.writestr(part, text)
    assert "too many to open" in refusal(tmp_path / name)
