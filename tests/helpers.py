import csv
import io
import os
import re
import shlex

import numpy as np
from hypothesis import strategies as st

from clfreport_gui.core.metrics import OPTIONAL
from clfreport_gui.messages import ASSETS
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import ORDINAL, Request, Source

EXAMPLES = ASSETS / "examples"
UNORDERED = tuple(key for key in OPTIONAL if key not in ORDINAL)
seeds = st.integers(0, 2**32 - 1)


def csv_text(columns, **dialect):
    text = io.StringIO()
    cells = (np.asarray(values).tolist() if isinstance(values, np.ndarray) else values for values in columns.values())
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([columns, *zip(*cells, strict=True)])
    return text.getvalue()


def analysed(columns, **choices):
    return analyse(Request((Source("data.csv", data=csv_text(columns).encode()),)).changed(**choices))


def noisy_labels(random, rows, classes, accuracy=0.6):
    """True and predicted codes that share at least one class."""
    truth = random.integers(0, classes, rows)
    predicted = np.where(random.random(rows) < accuracy, truth, random.integers(0, classes, rows))
    predicted[0] = truth[0]
    return truth, predicted


def label_sets(random, rows, labels):
    """True and predicted indicators, and the same as columns. Some row has several labels."""
    truth, predicted = (random.random((rows, labels)) < 0.4 for _ in range(2))
    truth[0, :2] = True
    sides = {"true": truth, "pred": predicted}
    columns = {f"{side}_c{k}": values[:, k].astype(int) for side, values in sides.items() for k in range(labels)}
    return truth.astype(int), predicted.astype(int), columns


RANDOM = np.random.default_rng(0)
TRUTH, PREDICTED = noisy_labels(RANDOM, 80, 2, 0.7)
OTHER = np.where(RANDOM.random(80) < 0.8, TRUTH, 1 - TRUTH)
PROBABILITY = (0.5 * PREDICTED + 0.01 + 0.48 * RANDOM.random(80)).round(3)
CONTENT = {
    "truth": TRUTH,
    "predicted": PREDICTED,
    "other": OTHER,
    "probability": PROBABILITY,
    "complement": 1 - PROBABILITY,
    "confidence": np.maximum(PROBABILITY, 1 - PROBABILITY),
    "step": np.where(TRUTH == 1, 1, np.arange(80) % 3),
    "next_step": np.arange(80) % 5 // 2,
    "badge": np.arange(80) * 37 + 5,
    "sure": (abs(PROBABILITY - 0.5) > 0.25).astype(int),
    "flag": (TRUTH == PREDICTED).astype(int),
    "feature": RANDOM.integers(0, 2, 80),
    "id": np.arange(80),
    "three": RANDOM.choice(["food", "fuel", "travel"], 80),
    "noise": RANDOM.random(80).round(3),
    "site": np.array(["north", "south", "east"])[np.arange(80) % 3],
    "unrelated": np.argsort(np.argsort(PROBABILITY)) % 2,
    "of_truth": np.where(TRUTH == 1, PROBABILITY, 1 - PROBABILITY),
}


def columns_of(layout):
    """ "header=content,..." """
    return {header: CONTENT[content] for header, content in (column.rsplit("=", 1) for column in layout.split(","))}


def words_of(command):
    """As this system's shell reads them."""
    if os.name != "nt":
        return shlex.split(command)
    return [bare or quoted.replace("''", "'") for quoted, bare in re.findall(r"'((?:[^']|'')*)'|(\S+)", command)]
