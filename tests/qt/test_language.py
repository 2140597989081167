"""Entities and answers in the window."""

import pytest
from helpers import EXAMPLES
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_a_cell_of_entities_leads_to_its_sentences(user, write):
    user.open(write("in O O\nNew B-LOC O\nYork I-LOC B-LOC\n\nRome B-LOC B-LOC\nfell O O\n", "tags.txt"))
    assert user.report["LOC"] == ["0.50", "0.50", "0.50", "2"]
    user.click_heatmap(0, 1)
    assert user.rows("True spans", "Predicted spans") == [("in [New York]LOC", "in New [York]LOC")]
    assert user.space.rows.summary.text().endswith("predicted (wrong boundary)")
    assert "overlaps" in user.space.inspector.explanation.notes[-1]
    user.choose(user.space.headline.unit, "Tokens")
    assert user.report["accuracy"][2:] == ["0.60", "5"]


def test_answers_are_checked_previewed_and_reassigned(user):
    user.open(EXAMPLES / "answers.csv")
    before = user.space.headline.figures["invalid_rate"].value.text()
    assert all(
        label in answer.lower() or label == "(invalid)" for label, answer in user.rows("Predicted", "response")[:40]
    )
    user.press("Check the answers")
    page = user.dialog().answers
    rows = user.cells(page.table)
    assert [int(row[1]) for row in rows] == sorted((int(row[1]) for row in rows), reverse=True)
    QTest.keyClicks(page.pattern, r"is (\w+")
    user.wait()
    assert "cannot be used" in page.status.text()
    QTest.keyClicks(page.pattern, ")")
    assert {row[3] for row in user.cells(page.table)} == {"By the pattern", "Invalid"}
    page.pattern.clear()
    place = [row[0] for row in user.cells(page.table)].index("I need more context to tell.")
    user.click_cell(page.table, place, 2)
    QTest.keyClick(page.table, Qt.Key.Key_F2)
    editor = page.table.indexWidget(page.table.currentIndex())
    QTest.keyClick(editor, Qt.Key.Key_Down)
    QTest.keyClick(editor, Qt.Key.Key_Tab)
    user.press("OK", user.dialog())
    gone = int(rows[place][1]) / 200
    assert user.space.headline.figures["invalid_rate"].value.text() != before
    assert float(user.space.headline.figures["invalid_rate"].value.text()) == pytest.approx(
        float(before) - gone, abs=0.01
    )
