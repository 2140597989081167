import re
from math import sqrt

import numpy as np
import pytest
from helpers import analysed, label_sets, noisy_labels, seeds
from hypothesis import given
from hypothesis import strategies as st

from clfreport_gui.core.explain import explain
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.highlight import highlight
from clfreport_gui.core.metrics import METRICS, OPTIONAL
from clfreport_gui.core.selection import Selection
from clfreport_gui.pipeline.browsing.rows import RowList, RowQuery


def worked_out(expression):
    """The value of a side of an equation that has only numbers; None for one with words."""
    python = expression.replace(",", "").replace("×", "*").replace("−", "-")
    return eval(python.replace("√", "sqrt"), {"sqrt": sqrt}) if re.fullmatch(r"[-+*/√().\d ]+", python) else None


def random_analysis(seed, multilabel, zero_division="0"):
    random = np.random.default_rng(seed)
    if multilabel:
        columns = label_sets(random, 12, 3)[2]
    else:
        columns = dict(zip(["y_true", "y_pred"], noisy_labels(random, 15, random.integers(2, 7)), strict=True))
    if random.random() < 0.3:
        columns["sample_weight"] = random.random(len(next(iter(columns.values()))))
    labels = (str(columns["y_true"][0]), "1") if not multilabel and random.random() < 0.3 else None
    return analysed(columns, metrics=OPTIONAL, labels=labels, zero_division=zero_division)


@given(seeds, st.booleans(), st.sampled_from(["0", "1", "nan"]))
def test_every_explanation_works_out_to_the_grids_value(seed, multilabel, zero_division):
    analysis = random_analysis(seed, multilabel, zero_division)
    report = analysis.result.report
    cells = {
        Selection(code=code, metric=key): (report.values[key][place], report.undefined[key][place])
        for code, place in report.position.items()
        for key in report.columns
    }
    for summary in report.summaries:
        for key in report.columns:
            if (value := report.summary_value(summary, key)) is not None:
                cells[Selection(summary=summary, metric=key)] = value, None

    for selection, (value, undefined) in cells.items():
        found = explain(analysis.result, analysis.matrix, selection, Numbers(12))
        np.testing.assert_equal(found.value, value)
        assert undefined is None or undefined == ("undefined" in found.sentence)
        for step in found.steps:
            if step[-1] != "undefined" and step[0] != "chance":
                sides = [side for side in map(worked_out, step[1:]) if side is not None]
                assert sides
                assert sides == pytest.approx([value] * len(sides), abs=1e-8), step


@given(seeds, st.booleans())
def test_the_lit_cells_and_the_rows_are_what_a_number_is_made_of(seed, multilabel):
    analysis = random_analysis(seed, multilabel)
    report, grid = analysis.result.report, analysis.matrix.dense(analysis.matrix.amounts)

    def lit_total(regions):
        return sum(grid[rows.start : rows.stop, columns.start : columns.stop].sum() for rows, columns in regions)

    for code, place in report.position.items():
        for key, metric in METRICS.items():
            selection = Selection(code=code, metric=key)
            lit = highlight(analysis.matrix, selection)
            involved = sum(report.values[outcome][place] for outcome in metric.involves)
            assert lit_total(lit.numerator) == pytest.approx(sum(report.values[o][place] for o in set(metric.top)))
            assert lit_total(lit.denominator) == pytest.approx(involved if metric.is_share else 0)
            if not report.counts.weighted:
                assert len(RowList(analysis, RowQuery(selection))) == involved


def test_the_sentence_and_formula_use_the_users_names_and_numbers():
    columns = {"true": ["dog"] * 12 + ["cat"] * 10, "pred": ["dog"] * 5 + ["cat"] * 7 + ["dog"] * 3 + ["cat"] * 7}
    analysis = analysed(columns)
    found = explain(analysis.result, analysis.matrix, Selection(code=1, metric="precision"), Numbers())
    assert found.lines() == [
        "Precision of dog",
        "Of the 8 samples predicted as dog, 5 really are dog.",
        "  Precision = TP / (TP + FP) = 5 / (5 + 3) = 0.625",
    ]
