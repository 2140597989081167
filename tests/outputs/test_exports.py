import csv
import io
import os
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import docx
import openpyxl
import pytest
from helpers import EXAMPLES, csv_text
from markdown_it import MarkdownIt

from clfreport_gui.pipeline.exporting.formats import FORMATS, SUBJECTS

AWKWARD = ["-1", "$$", "<b>", "=1+1", "@x", "[a]", "a_b & 5%", "accuracy", "a|b", "x\\y *z*"]


@pytest.fixture
def awkward(write):
    return write(csv_text({"y_true": AWKWARD * 2, "y_pred": AWKWARD + AWKWARD[::-1]}))


def first_cells(html):
    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)
            if tag == "tr":
                rows.append([])
            elif tag in ("td", "th"):
                rows[-1].append("")

        def handle_data(self, data):
            if rows and rows[-1] and data.strip():
                rows[-1][-1] += data

    rows, tags = [], set()
    Parser().feed(html)
    assert "b" not in tags
    return [row[0] for row in rows]


def test_csv_opens_in_excel_and_tells_classes_from_summaries(cli, write, tmp_path):
    labels = ["-1", "=1+1", "accuracy", "猫"]
    cli(write(csv_text({"y_true": labels, "y_pred": ["-1", "-1", "accuracy", "猫"]})), "-o", tmp_path / "r.csv")
    data = (tmp_path / "r.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [(row["kind"], row["name"]) for row in rows[:5]] == [
        *(("class", name) for name in ["-1", "'=1+1", "accuracy", "猫"]),
        ("summary", "accuracy"),
    ]
    assert (float(rows[0]["f1"]), rows[0]["support"], rows[4]["f1"]) == (2 / 3, "1", "0.75")


def test_the_matrix_names_its_axes(cli):
    assert cli(EXAMPLES / "dogs.csv", "--export", "matrix", "--format", "csv").out.split("\r\n") == [
        "true \\ predicted,cat,dog",
        "cat,7,3",
        "dog,7,5",
        "",
    ]


def test_labels_stay_text_in_markdown_html_workbooks_and_rows(cli, awkward, tmp_path):
    markdown = MarkdownIt().enable("table").render(cli(awkward, "--format", "markdown").out)
    page = cli(awkward, "--format", "html").out
    cli(awkward, "-o", tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx").active
    rows = list(csv.reader(io.StringIO(cli(awkward, "--export", "rows").out)))

    assert first_cells(markdown)[1:11] == first_cells(page)[1:11] == AWKWARD
    assert [(row[0].value, row[0].data_type, row[1].value) for row in sheet[2:11]] == [(x, "s", 0.5) for x in AWKWARD]
    assert [row[2] for row in rows[1:6]] == ["-1", "$$", "<b>", "'=1+1", "'@x"]


def test_the_page_is_self_contained_and_says_how_it_was_made(cli, write):
    page = cli(write("y,score\n1,.9\n0,.6\n,.5\n0,.1\n"), "--threshold", "0.7", "--intervals", "--format", "html").out
    assert page.count("src=") == page.count('src="data:image/png;base64,') == 2
    assert "http" not in page.replace("base64,", "\n").split("\n<img")[0]
    for words in ["predictions.csv", "Samples scored: 3", "Rows left out: 1", "threshold 0.7", "--intervals", "line 4"]:
        assert words in page


def test_latex_escapes_labels(cli, awkward):
    lines = cli(awkward, "--format", "latex").out.splitlines()
    names = [line.split(" & 0.")[0] for line in lines[lines.index(r"\midrule") + 1 :][:10]]
    assert names[1:3] == [r"\$\$", r"\textless{}b\textgreater{}"]
    assert names[5:9] == ["{[}a{]}", r"a\_b \& 5\%", "accuracy", r"a\textbar{}b"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(cli, awkward, tmp_path):
    tables = cli(awkward, "--format", "latex", "--intervals").out
    tables += cli(EXAMPLES / "spam-filters.csv", "--format", "latex").out
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "paper.pdf").stat().st_size


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_subject_is_written_in_each_of_its_formats(cli, write, tmp_path, subject):
    source = write("y,prob_a,prob_b,site\n1,.9,.4,x\n0,.6,.3,x\n1,.8,.7,y\n0,.1,.2,y\n")
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml", "xlsx": b"PK", "html": b"<!doctype", "json": b"{"}
    starts |= {"csv": b"\xef\xbb\xbf", "markdown": b"###", "latex": b"%", "text": b"", "docx": b"PK", "analysis": b"{"}
    for key in SUBJECTS[subject]:
        path = tmp_path / f"out{FORMATS[key][0]}"
        run = cli(source, "--group-by", "site", "--run-column", "site", "--export", subject, "--dpi", "50", "-o", path)
        assert run.status == 0, run.err
        assert path.read_bytes().startswith(starts[key])
        assert path.stat().st_size > 30


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".md", ".tex", ".html", ".svg"])
def test_exports_state_the_threshold(cli, write, tmp_path, suffix):
    cli(write("y,score\n1,.9\n0,.2\n"), "--threshold", "0.637", "-o", path := tmp_path / f"out{suffix}")
    assert "0.637" in path.read_text(encoding="utf-8")


def test_figures_have_the_size_asked_for_and_survive_control_characters(cli, write, tmp_path):
    source = write("true,pred\na\x01b,a\x01b\n$$,$$\n")
    cli(source, "--figure-size", "4x3", "--dpi", "100", "-o", tmp_path / "m.png", "-o", tmp_path / "m.svg")
    header = (tmp_path / "m.png").read_bytes()[16:24]
    assert (int.from_bytes(header[:4]), int.from_bytes(header[4:])) == (400, 300)
    assert ElementTree.parse(tmp_path / "m.svg").getroot().get("width") == "288pt"


def test_an_input_is_never_overwritten_even_through_a_link(write, refusal, tmp_path):
    source, names = write("true,pred\na,a\n"), write("first\n", "names.txt")
    os.link(source, tmp_path / "link.csv")
    for target in (source, tmp_path / "link.csv", names):
        assert "never overwritten" in refusal(source, "--target-names", names, "-o", target)
    assert (source.read_text(), names.read_text()) == ("true,pred\na,a\n", "first\n")


def test_a_failed_write_leaves_the_old_file_whole(monkeypatch, write, refusal, tmp_path):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    source, old = write("true,pred\na,a\n"), write("old", "report.csv")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in refusal(source, "-o", old)
    assert old.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, old]


def test_exports_of_one_group_say_so_once_and_only_where_it_holds(cli, tmp_path):
    words = EXAMPLES / "land-cover.csv", "--group-by", "region", "--group", "coast"
    for subject, suffix, times in (("report", "md", 1), ("confusions", "txt", 1), ("groups", "txt", 0)):
        assert cli(*words, "--export", subject, "-o", path := tmp_path / f"{subject}.{suffix}").status == 0
        assert path.read_text(encoding="utf-8").count("Only the rows") == times
    assert {row["group"] for row in csv.DictReader(io.StringIO(cli(*words, "--format", "csv").out))} == {"coast"}


def test_a_comparison_says_its_thresholds(cli):
    assert "Positive: ≥ 0.3." in cli(EXAMPLES / "spam-filters.csv", "--threshold", "0.3").out


@pytest.mark.parametrize("kind", ["markdown", "latex"])
def test_tables_for_papers_carry_their_caveats(cli, write, kind):
    table = cli(write("true,pred\na,a\nb,a\n,a\n"), "--format", kind).out
    assert "precision is undefined" in table
    assert "1 row of the file is left out" in table


def test_word_has_three_line_tables_the_figure_and_the_methods(cli, write, tmp_path):
    cli(write("true,pred\n<a>,<a>\n<a>,b\x01\nb\x01,b\x01\n"), "-o", path := tmp_path / "report.docx")
    document = docx.Document(path)
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["<a>", "1.00", "0.50", "0.67", "2"]
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert all(any(text.startswith(start) for text in texts) for start in ("Table 1.", "Figure 1.", "Methods:"))
    assert len(document.inline_shapes) == 1
    assert not document.tables[0]._tbl.xpath(".//w:insideV | .//w:tcBorders/w:left")


def test_a_web_page_has_rows_only_on_request(cli):
    plain, asked = (cli(EXAMPLES / "shapes.csv", "--format", "html", *more).out for more in ((), ("--examples", "3")))
    assert ("shapes/" in plain, asked.count("<img") - plain.count("<img")) == (False, 3)
