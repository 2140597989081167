"""What is measured."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks import peers
from benchmarks.data import WORDS, Inputs
from benchmarks.timing import Row, Run, call, ours, peer, window
from clfreport_gui.pipeline.analysis import Analysis, analyse
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.request import FigureStyle, Request, Source

MILLION = 1_000_000
SKLEARN, PYCM = "pandas + scikit-learn", "pandas + PyCM"


def analysed(path: object, cache: Cache | None = None) -> Analysis:
    return analyse(Request((Source.at(path),)), cache)


def in_window(run: Run, reading: str = "loading") -> Run:
    return Run(run.readings[reading], run.megabytes)


def report(inputs: Inputs) -> Iterator[Row]:
    for title, rows in {"1,000": 1000, "1M": MILLION}.items():
        path = inputs.labels(rows)
        own = ours(path)
        yield Row(f"{title} rows, text labels", own, SKLEARN, peer(peers.scikit_learn(), path))
        yield Row("", own, PYCM, peer(peers.PYCM, path))
    path = inputs.labels(10 * MILLION)
    own = ours(path)
    yield Row("10M rows, text labels", own, PYCM, peer(peers.PYCM, path))
    yield Row("", own, "polars, counts only", peer(peers.POLARS, path))
    opened = window("opened", path, repeats=3)
    yield Row("The same in a running window", in_window(opened, "loading the report"), "our command line", own)
    yield Row("The same, until the heatmap is painted too", in_window(opened), "our command line", own)
    path = inputs.labels(10 * MILLION, 1000, text=False)
    yield Row("10M rows, 1,000 integer classes", ours(path), SKLEARN, peer(peers.scikit_learn(), path))


def _real_files(inputs: Inputs) -> Iterator[tuple[str, Callable[[int], list[object]], int, str]]:
    """What it is, the arguments for so many rows, how many, and a program that only reads and counts them."""
    yield "JSON Lines, 2M records with text", lambda rows: [inputs.records(rows)], 2 * MILLION, peers.COUNT_RECORDS
    yield "CSV, 2M rows with quoted line breaks", lambda rows: [inputs.reviews(rows)], 2 * MILLION, peers.POLARS
    yield "CoNLL, 5M tokens with quotes, as entities", lambda rows: [inputs.tagged(rows)], 5 * MILLION, peers.COUNT_TAGS
    yield "Two lists of 5M labels, each on a line", lambda rows: [inputs.printed(rows)], 5 * MILLION, peers.COUNT_LISTS
    yield (
        "Multilabel, 500,000 rows, 5,000 labels",
        lambda rows: [inputs.label_sets(rows, 5000)],
        500_000,
        peers.COUNT_SETS,
    )
    yield "50 models, 500,000 rows", lambda rows: [inputs.wide(rows, 50)], 500_000, peers.COUNT_MODELS
    yield (
        "5,000 groups, 2M rows",
        lambda rows: [inputs.sites(rows, 5000), "--group-by=site"],
        2 * MILLION,
        peers.COUNT_GROUPS,
    )
    yield "A join on 5M text ids", inputs.joined, 5 * MILLION, peers.COUNT_JOINED


def real(inputs: Inputs) -> Iterator[Row]:
    for title, arguments, rows, program in _real_files(inputs):
        words, name = arguments(rows), "polars" if "polars" in program else "json + Counter"
        yield Row(title, ours(*words), f"{name}, counts only", peer(program, *words))


def scaling(inputs: Inputs) -> Iterator[Row]:
    """Ten times the rows may take eleven times as long, which is a speed of 0.09."""
    works = [own[:3] for own in _real_files(inputs)]
    export = "--export=rows", f"--output={inputs.folder / 'rows.csv'}"
    works.append(("Exporting 1M joined rows", lambda rows: [*inputs.joined(rows), *export], MILLION))
    works.append(("100M rows", lambda rows: [inputs.labels(rows)], 100 * MILLION))
    for title, arguments, rows in works:
        yield Row(title, ours(*arguments(rows)), "ours, on a tenth", ours(*arguments(rows // 10)))


def python(inputs: Inputs) -> Iterator[Row]:
    from sklearn import metrics

    from clfreport_gui import classification_report

    for title, rows, names in (
        ("1M integer", MILLION, range(10)),
        ("1M text", MILLION, WORDS),
        ("200", 200, range(10)),
    ):
        sides = [np.array(names)[codes] for codes in inputs.codes(rows, 10)]
        own, other = (call(partial(work, *sides)) for work in (classification_report, metrics.classification_report))
        yield Row(f"`classification_report`, {title} labels", own, "scikit-learn, in process", other)


def formats(inputs: Inputs) -> Iterator[Row]:
    sizes = dict.fromkeys(["csv.gz", "utf16.txt", "parquet", "parts", "feather", "npz"], 5 * MILLION)
    for suffix, rows in (
        sizes | {"json": MILLION, "jsonl": MILLION, "xlsx": 200_000, "xls": 65_000, "ods": 50_000}
    ).items():
        path = inputs.converted(rows, suffix)
        yield Row(f"{suffix}, {rows:,} rows", ours(path), SKLEARN, peer(peers.scikit_learn(suffix), path))


def shapes(inputs: Inputs) -> Iterator[Row]:
    path = inputs.indicators(MILLION, 20)
    yield Row("Multilabel, 1M rows, 20 labels", ours(path), SKLEARN, peer(peers.MULTILABEL, path))
    path = inputs.labels(2 * MILLION, text=False, extra="fold")
    yield Row("Ten groups, 2M rows", ours(path, "--group-by", "fold"), SKLEARN, peer(peers.GROUPS, path))
    path = inputs.labels(2 * MILLION, text=False, extra="model")
    yield Row("Two models compared, 2M rows", ours(path), f"{SKLEARN}, reports only", peer(peers.MODELS, path))


def experiments(inputs: Inputs) -> Iterator[Row]:
    path = inputs.experiment(50, 10, 10_000)
    other = peer(peers.EXPERIMENT, path)
    yield Row("50 models × 10 seeds × 10,000 rows, to the table", ours(path, "--export", "models"), SKLEARN, other)
    yield Row("The same with 49 verdicts", ours(path, "--export", "comparison"), f"{SKLEARN}, the table only", other)
    cache, names = Cache(), (f"model_{number}" for number in range(1, 50))
    request = analysed(path, cache).request

    def verdicts(baseline: str | None) -> object:
        return analyse(request.changed(baseline=baseline), cache).comparison.differences("accuracy")

    verdicts(None)
    yield Row("49 verdicts against another baseline, in process", call(lambda: verdicts(next(names))))
    path = inputs.experiment(50, 10, 10_000, as_folder=True)
    yield Row(
        "The table from a folder of 500 files",
        ours(path, "--export", "models"),
        SKLEARN,
        peer(peers.FOLDER_OF_RUNS, path),
    )


def language(inputs: Inputs) -> Iterator[Row]:
    path = inputs.tagged(MILLION)
    yield Row("1M tokens to the entity report", ours(path), "seqeval", peer(peers.SEQEVAL, path))
    path = inputs.answers(100_000)
    yield Row("100,000 answers of 1 KB", ours(path), f"{SKLEARN}, one pattern", peer(peers.ANSWERS, path))


def heatmap(inputs: Inputs) -> Iterator[Row]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from sklearn.metrics import ConfusionMatrixDisplay

    from clfreport_gui.core.formatting import Numbers
    from clfreport_gui.outputs.figures import new_figure
    from clfreport_gui.outputs.heatmap import draw_heatmap
    from clfreport_gui.outputs.heatmap_grid import Grid
    from clfreport_gui.outputs.palette import LIGHT

    def drawn(draw: Callable[[object], object]) -> Run:
        def work() -> None:
            canvas = FigureCanvasAgg(new_figure(8, 6, 100, LIGHT))
            draw(canvas.figure)
            canvas.draw()

        return call(work)

    matrix = analysed(inputs.labels(100_000, 100)).matrix
    display = ConfusionMatrixDisplay(matrix.dense(matrix.amounts).astype(int), display_labels=matrix.row_names)
    own = drawn(lambda f: draw_heatmap(f.add_subplot(), Grid(matrix, "count", Numbers(), FigureStyle()), LIGHT))
    other = drawn(lambda f: display.plot(ax=f.add_subplot()))
    yield Row("Drawing a 100-class heatmap, in process", own, "ConfusionMatrixDisplay", other)
    path, image = inputs.labels(1000), inputs.folder / "heatmap.png"
    yield Row("1,000 rows to a PNG", ours(path, "-o", image), SKLEARN, peer(peers.PICTURE, path, image))


def scores(inputs: Inputs) -> Iterator[Row]:
    import rapidstats.metrics

    from clfreport_gui.core.ranking import Ranking

    path = inputs.scores(10 * MILLION)
    own = ours(path, "--format", "json", "--intervals")
    yield Row(
        "10M scores to report, AUC with its interval, and AP", own, f"{SKLEARN}, no interval", peer(peers.SCORES, path)
    )
    predictions = analysed(path).predictions
    truth, values = predictions.truth == 1, predictions.models[0].scores.values
    other = call(
        lambda: (rapidstats.metrics.roc_auc(truth, values), rapidstats.metrics.average_precision(truth, values))
    )
    yield Row("AUC and AP alone, in process", call(lambda: Ranking.of(values, truth, None).areas), "rapidstats", other)

    def step(rows: int) -> Run:
        cache = Cache()
        request = analysed(inputs.scores(rows), cache).request
        return call(lambda: analyse(request.changed(threshold=(("", inputs.random.random()),)), cache))

    yield Row("A threshold step at 10M rows, in process", step(10 * MILLION), "ours at 1,000 rows", step(1000))
    paths = inputs.probabilities(50_000, 1000)
    own = ours(*paths, "--format", "json")
    yield Row("50,000 × 1,000 probabilities (381 MB), with AUC", own, "scikit-learn", peer(peers.PROBABILITIES, *paths))


def intervals(inputs: Inputs) -> Iterator[Row]:
    from scipy.stats import bootstrap

    from clfreport_gui.core.bootstrap import DRAWS
    from clfreport_gui.core.intervals import build_intervals

    def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
        cells = np.bincount(10 * truth + predicted, minlength=100).reshape(10, 10)
        return np.mean(2 * np.diag(cells) / (cells.sum(axis=0) + cells.sum(axis=1)))

    result, few = analysed(inputs.labels(MILLION)).result, 40
    columns = result.evaluation.predictions.truth, result.evaluation.predicted
    own = call(lambda: build_intervals(result.report.counts, tuple(range(10)), "0", result.report.columns))
    options = {"paired": True, "vectorized": False, "n_resamples": few, "batch": 1, "method": "percentile"}
    other = Run(call(lambda: bootstrap(columns, macro_f1, **options)).seconds * DRAWS / few)
    yield Row("2,000 draws on 1M rows, in process", own, f"scipy's bootstrap, scaled up from {few} draws", other)
    yield Row("Intervals for 1M rows in 1,000 classes", ours(inputs.labels(MILLION, 1000), "--intervals"))


def launch(inputs: Inputs) -> Iterator[Row]:
    path = inputs.labels(1000)
    yield Row("Launch to visible window", window("visible", repeats=5), "a bare Qt window", peer(peers.BARE_WINDOW))
    own, other = window("painted", path, repeats=5), peer(peers.PLOT_WINDOW, path)
    yield Row("Launch to the report's grid", window("laid_out", path, repeats=5), "scikit-learn's plot window", other)
    yield Row("Launch to painted report and heatmap", own, "scikit-learn's plot window", other)
    yield Row("Longest pause during that launch", Run(own.readings["pause"]))


def responsiveness(inputs: Inputs) -> Iterator[Row]:
    path = inputs.labels(10 * MILLION)
    large, small = window("explore", path).readings, window("options", inputs.labels(1000)).readings
    yield Row(
        "The slowest change of option at 10M rows", Run(large["options"]), "ours at 1,000 rows", Run(small["options"])
    )
    yield Row("Sorting 10M rows", Run(large["sorting"]))
    yield Row("Exporting 10M rows", Run(large["exporting"]))
    works = "first", "loading", "sorting", "filtering", "Ctrl+A", "exporting", "zooming"
    longest = max(large[f"pause {work}"] for work in works)
    yield Row("Longest pause loading, sorting, filtering, zooming or exporting 10M rows", Run(longest))
    dragging = window("threshold", inputs.scores(10 * MILLION)).readings["pause dragging"]
    yield Row("Longest pause at 10M rows: dragging the threshold", Run(dragging))
    scrolling = window("gallery", inputs.images(100_000)).readings["pause scrolling"]
    yield Row("Longest pause scrolling 100,000 images", Run(scrolling))
    many = window("many_classes", inputs.labels(MILLION, 20_000))
    yield Row("1M rows in 20,000 classes, in the window", in_window(many))
    yield Row(
        "Longest pause there", Run(max(many.readings[f"pause {work}"] for work in ("loading", "zooming", "ordering")))
    )
    memory = window("fifty_files", inputs.labels(MILLION), inputs.scores(MILLION)).readings
    yield Row("Memory after opening 10 and 50 files", f"{memory['10']:.0f} MB and {memory['50']:.0f} MB")
    quits = [window("quit_early", path, delay) for delay in np.linspace(0, 1, 20)]
    yield Row("Quitting during a load", f"{len(quits)} clean exits of 20")


def huge(inputs: Inputs) -> Iterator[Row]:
    path = inputs.labels(100 * MILLION)
    run = window("last_row", path)
    yield Row("100M rows in the window", in_window(run))
    yield Row(f"Scrolling to its last row, line {run.readings['last line']:,}", Run(run.readings["last row"]))


GROUPS = {
    group.__name__: group
    for group in (
        report,
        real,
        scaling,
        python,
        formats,
        shapes,
        experiments,
        language,
        heatmap,
        scores,
        intervals,
        launch,
        responsiveness,
        huge,
    )
}
