"""What people would write instead, as programs that take the input's paths."""

_READERS = {
    "csv": "pd.read_csv(path)",
    "csv.gz": "pd.read_csv(path)",
    "utf16.txt": "pd.read_csv(path, sep='\\t', encoding='utf-16')",
    "parquet": "pd.read_parquet(path)",
    "parts": "pd.read_parquet(path)",
    "feather": "pd.read_feather(path)",
    "json": "pd.read_json(path)",
    "jsonl": "pd.read_json(path, lines=True)",
    "npz": "pd.DataFrame(dict(np.load(path)))",
    **dict.fromkeys(["xlsx", "xls", "ods"], "pd.read_excel(path)"),
}
_START = "import sys, numpy as np, pandas as pd; path = sys.argv[1]\n"
_REPORT = "print(metrics.classification_report(d.y_true, d.y_pred))\n"


def scikit_learn(suffix: str = "csv", work: str = _REPORT) -> str:
    return f"{_START}from sklearn import metrics\nd = {_READERS[suffix]}\n{work}"


PYCM = f"""{_START}import pycm
d = pd.read_csv(path)
matrix = pycm.ConfusionMatrix(d.y_true.to_numpy(), d.y_pred.to_numpy())
print(matrix.PPV, matrix.TPR, matrix.F1, matrix.Overall_ACC)
"""
POLARS = "import sys, polars as pl; print(pl.scan_csv(sys.argv[1]).group_by('y_true', 'y_pred').len().collect())"
SCORES = scikit_learn(
    work=f"d['y_pred'] = (d.score >= 0.5).astype(int)\n{_REPORT}"
    "print(metrics.roc_auc_score(d.y_true, d.score), metrics.average_precision_score(d.y_true, d.score))"
)
MULTILABEL = scikit_learn(work="print(metrics.classification_report(d.filter(like='true'), d.filter(like='pred')))")
GROUPS = scikit_learn(
    work=f"{_REPORT}for _, g in d.groupby('fold'): print(metrics.classification_report(g.y_true, g.y_pred))"
)
MODELS = scikit_learn(work=f"{_REPORT}print(metrics.classification_report(d.y_true, d.second_pred))")
_TABLE = """
def measures(g):
    f1 = {kind: metrics.f1_score(g.y_true, g.y_pred, average=kind) for kind in ("macro", "weighted")}
    return pd.Series({"accuracy": metrics.accuracy_score(g.y_true, g.y_pred), **f1})
runs = d.groupby(["model", "seed"])[["y_true", "y_pred"]].apply(measures)
print(runs.groupby("model").agg(["mean", "std"]))
"""
EXPERIMENT = scikit_learn(work=_TABLE)
FOLDER_OF_RUNS = f"""{_START}import pathlib
from sklearn import metrics
names = {{file: file.stem.split("_seed") for file in pathlib.Path(path).iterdir()}}
d = pd.concat(pd.read_csv(file).assign(model=model, seed=seed) for file, (model, seed) in names.items())
{_TABLE}"""
SEQEVAL = """import sys
from seqeval.metrics import classification_report
sentences = [[line.split() for line in text.splitlines()] for text in open(sys.argv[1]).read().strip().split("\\n\\n")]
print(classification_report(*([[row[place] for row in rows] for rows in sentences] for place in (1, 2))))
"""
ANSWERS = scikit_learn(work=f"d['y_pred'] = d.response.str.extract(r'answer is (\\w+)')[0]\n{_REPORT}")
PICTURE = scikit_learn(
    work="metrics.ConfusionMatrixDisplay.from_predictions(d.y_true, d.y_pred).figure_.savefig(sys.argv[2], dpi=300)"
)
PROBABILITIES = """import sys, numpy as np
from sklearn import metrics
truth, scores = np.load(sys.argv[1]), np.load(sys.argv[2])
print(metrics.classification_report(truth, scores.argmax(axis=1)))
print(metrics.roc_auc_score(truth, scores, multi_class="ovr"))
"""
BARE_WINDOW = """import os
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event): os._exit(0)
app, window = QApplication([]), Window()
window.resize(1280, 720); window.show(); app.exec()
"""
PLOT_WINDOW = scikit_learn(
    work=f"""import os, matplotlib
matplotlib.use("QtAgg")
import matplotlib.pyplot as plt
{_REPORT}
figure = metrics.ConfusionMatrixDisplay.from_predictions(d.y_true, d.y_pred).figure_
figure.canvas.mpl_connect("draw_event", lambda event: os._exit(0))
plt.show()
"""
)

_POLARS = "import sys, polars as pl; path = sys.argv[1]\n"
_COUNT = ".group_by('y_true', 'y_pred').len().collect())"
COUNT_RECORDS = f"{_POLARS}print(pl.scan_ndjson(path){_COUNT}"
COUNT_TAGS = f"""{_POLARS}names = ["token", "y_true", "y_pred"]
print(pl.scan_csv(path, separator=" ", quote_char=None, has_header=False, new_columns=names){_COUNT}"""
COUNT_JOINED = f"{_POLARS}print(pl.scan_csv(path).join(pl.scan_csv(sys.argv[2]), on='id'){_COUNT}"
COUNT_GROUPS = f"{_POLARS}print(pl.scan_csv(path).group_by('site', 'y_true', 'y_pred').len().collect())"
COUNT_MODELS = f"""{_POLARS}d = pl.read_csv(path)
print([d.group_by("y_true", name).len() for name in d.columns[1:]])"""
COUNT_SETS = f"""{_POLARS}d = pl.read_csv(path).select(pl.col("y_true", "y_pred").str.split("|").list.unique())
d = d.with_columns(both=pl.col("y_true").list.set_intersection("y_pred"))
print([d[name].explode().value_counts() for name in d.columns])"""
COUNT_LISTS = "import collections, json, sys; print(collections.Counter(zip(*map(json.loads, open(sys.argv[1])))))"
