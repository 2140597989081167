"""Generated inputs. Each is written when first asked for."""

import gzip
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

WORDS = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
_BATCH = 2_000_000


class Inputs:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random = folder, np.random.default_rng(seed)
        self.labels, self.scores, self.converted = map(cache, (self._labels, self._scores, self._converted))

    def codes(self, rows: int, classes: int, truth: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Right four times in five, and otherwise anything."""
        truth = self.random.integers(0, classes, rows) if truth is None else truth
        return truth, np.where(self.random.random(rows) < 0.8, truth, self.random.integers(0, classes, rows))

    def _write(self, name: str, batches: Iterator[dict[str, object]]) -> Path:
        path = self.folder / name
        with path.open("wb") as file:
            for place, batch in enumerate(batches):
                if not place:
                    file.write(",".join(batch).encode() + b"\n")
                pa.csv.write_csv(pa.table(batch), file, pa.csv.WriteOptions(include_header=False, quoting_style="none"))
        return path

    def _labels(self, rows: int, classes: int = 10, *, text: bool = True, extra: str = "") -> Path:
        """id, y_true, y_pred; `extra` adds a "note", a second "model" or a "fold"."""
        names = pa.array(WORDS if classes == 10 else [f"class_{number}" for number in range(classes)])

        def labels(codes: np.ndarray) -> object:
            return names.take(codes) if text else codes

        def batch(start: int, size: int) -> dict[str, object]:
            truth, predicted = self.codes(size, classes)
            columns = {"id": np.arange(start, start + size), "y_true": labels(truth), "y_pred": labels(predicted)}
            if extra == "note":
                notes = pa.array([" ".join(self.random.choice(WORDS, 80)) for _ in range(5000)])
                columns["note"] = notes.take(self.random.integers(0, len(notes), size))
            elif extra == "model":
                columns["second_pred"] = labels(self.codes(size, classes, truth)[1])
            elif extra == "fold":
                columns["fold"] = self.random.integers(0, 10, size)
            return columns

        batches = (batch(start, min(_BATCH, rows - start)) for start in range(0, rows, _BATCH))
        return self._write(f"labels-{rows}-{classes}-{text}{extra}.csv", batches)

    def experiment(self, models: int, runs: int, rows: int, *, as_folder: bool = False) -> Path:
        """Every model and seed on one test set: a long table, or a file for each run."""
        truth, pairs = self.codes(rows, 10)[0], [(f"model_{n}", seed) for n in range(models) for seed in range(runs)]

        def run() -> dict[str, object]:
            return {"id": np.arange(rows), "y_true": truth, "y_pred": self.codes(rows, 10, truth)[1]}

        if not as_folder:
            named = ({"model": pa.repeat(model, rows), "seed": np.full(rows, seed)} | run() for model, seed in pairs)
            return self._write("experiment.csv", named)
        (self.folder / "runs").mkdir(exist_ok=True)
        for model, seed in pairs:
            self._write(f"runs/{model}_seed{seed}.csv", iter([run()]))
        return self.folder / "runs"

    def tagged(self, tokens: int) -> Path:
        """CoNLL columns, in sentences of twenty tokens. One token in eight is a quote."""
        tags = np.array(["O"] * 8 + [f"{prefix}-{kind}" for prefix in "BI" for kind in ("PER", "LOC", "ORG", "MISC")])
        truth, predicted = (tags[codes] for codes in self.codes(tokens, len(tags)))
        rows = zip(self.random.choice([*WORDS, "的", "é", ",", "#", '"', '"'], tokens), truth, predicted, strict=True)
        path = self.folder / f"tagged-{tokens}.conll"
        path.write_text(
            "".join(" ".join(row) + ("\n" if (place + 1) % 20 else "\n\n") for place, row in enumerate(rows))
        )
        return path

    def answers(self, rows: int) -> Path:
        """Each is about 1 KB, and no two are alike."""
        labels, prose = (
            np.array(["negative", "neutral", "positive"]),
            [*WORDS, "the", "review", "says", "that", "it", "is"],
        )
        texts = [" ".join(self.random.choice(prose, 190)) for _ in range(1000)]
        truth, predicted = (labels[codes] for codes in self.codes(rows, 3))
        said = [f"Case {n}: {texts[n % 1000]}. The answer is {label}." for n, label in enumerate(predicted)]
        return self._write("answers.csv", iter([{"y_true": truth, "response": said}]))

    def reviews(self, rows: int) -> Path:
        """About 270 MB for two million rows, with commas, quotes and line breaks in the text."""
        pieces, shares = [*WORDS, "so,", '"good"', "\n", "很好"], [*[0.087] * 10, 0.06, 0.01, 0.04, 0.02]
        texts = pa.array([" ".join(self.random.choice(pieces, 20, p=shares)) for _ in range(5000)])
        truth, predicted = (pa.array(WORDS).take(codes) for codes in self.codes(rows, 10))
        text, path = texts.take(self.random.integers(0, len(texts), rows)), self.folder / f"reviews-{rows}.csv"
        pa.table({"text": text, "y_true": truth, "y_pred": predicted}).to_pandas().to_csv(path)
        return path

    def _prose(self, count: int) -> pa.Array:
        pieces = [*WORDS, "so,", '"good"', "\n", "很好", "🙂", "café"]
        texts = pa.array([" ".join(self.random.choice(pieces, 18)) for _ in range(5000)])
        return texts.take(self.random.integers(0, len(texts), count))

    def records(self, rows: int) -> Path:
        """JSON Lines with text in several scripts, and keys that are not used."""
        import polars as pl

        truth, predicted = (pa.array(WORDS).take(codes) for codes in self.codes(rows, 10))
        columns = {"id": np.arange(rows), "text": self._prose(rows), "y_true": truth, "y_pred": predicted}
        pl.from_arrow(pa.table(columns | {"latency": self.random.random(rows).round(3)})).write_ndjson(
            path := self.folder / f"records-{rows}.jsonl"
        )
        return path

    def printed(self, rows: int) -> Path:
        truth, predicted = self.codes(rows, 10)
        (path := self.folder / f"lists-{rows}.txt").write_text(f"{truth.tolist()}\n{predicted.tolist()}\n")
        return path

    def label_sets(self, rows: int, labels: int) -> Path:
        """Three labels or so in each cell."""
        import pyarrow.compute as pc

        names, ends = pa.array([f"topic_{n}" for n in range(labels)]), np.cumsum([0, *self.random.integers(1, 6, rows)])
        sides = (pa.ListArray.from_arrays(ends, names.take(codes)) for codes in self.codes(ends[-1], labels))
        truth, predicted = (pc.binary_join(side, "|") for side in sides)
        return self._write(f"sets-{rows}.csv", iter([{"id": np.arange(rows), "y_true": truth, "y_pred": predicted}]))

    def wide(self, rows: int, models: int) -> Path:
        truth, names = self.codes(rows, 10)[0], pa.array(WORDS)
        columns = {f"pred_{n}": names.take(self.codes(rows, 10, truth)[1]) for n in range(models)}
        return self._write(f"wide-{rows}.csv", iter([{"y_true": names.take(truth), **columns}]))

    def sites(self, rows: int, groups: int) -> Path:
        truth, predicted = (pa.array(WORDS).take(codes) for codes in self.codes(rows, 10))
        site = pa.array([f"站点{n}" for n in range(groups)]).take(self.random.integers(0, groups, rows))
        return self._write(f"sites-{rows}.csv", iter([{"site": site, "y_true": truth, "y_pred": predicted}]))

    def images(self, rows: int) -> Path:
        """Each row has its own file, a link to one of a hundred photo-sized JPEGs."""
        from PIL import Image

        (folder := self.folder / "images").mkdir(exist_ok=True)
        for row in range(rows):
            (path := folder / f"{row}.jpg").unlink(missing_ok=True)
            if row < 100:
                Image.fromarray(self.random.integers(0, 256, (48, 64, 3), np.uint8)).resize((640, 480)).save(path)
            else:
                path.hardlink_to(folder / f"{row % 100}.jpg")
        truth, predicted = self.codes(rows, 10)
        paths = [f"images/{row}.jpg" for row in range(rows)]
        return self._write("images.csv", iter([{"image": paths, "y_true": truth, "y_pred": predicted}]))

    def _scores(self, rows: int) -> Path:
        truth = self.random.integers(0, 2, rows)
        scores = 1 / (1 + np.exp(-self.random.normal(2 * truth - 1, 1.4)))
        return self._write(f"scores-{rows}.csv", iter([{"y_true": truth, "score": scores.astype(np.float32)}]))

    def probabilities(self, rows: int, classes: int) -> list[Path]:
        truth, values = self.random.integers(0, classes, rows), self.random.random((rows, classes))
        values[np.arange(rows), truth] += self.random.random(rows)
        paths = [self.folder / "y_true.npy", self.folder / "probabilities.npy"]
        np.save(paths[0], truth)
        np.save(paths[1], values / values.sum(axis=1, keepdims=True))
        return paths

    def joined(self, rows: int) -> list[Path]:
        table, order = pa.csv.read_csv(self.labels(rows)), self.random.permutation(rows)
        table = table.set_column(0, "id", pa.array([f"img_{n * 0x9E3779B1 % 16**10:010x}.jpg" for n in range(rows)]))
        sides = {"solution": table.select(["id", "y_true"]), "submission": table.select(["id", "y_pred"]).take(order)}
        return [
            self._write(f"{name}-{rows}.csv", iter([dict(zip(t.column_names, t.columns, strict=True))]))
            for name, t in sides.items()
        ]

    def indicators(self, rows: int, labels: int) -> Path:
        truth = self.random.random((rows, labels)) < 0.2
        sides = {"true": truth, "pred": truth ^ (self.random.random(truth.shape) < 0.05)}
        columns = {
            f"{side}_c{k}": values[:, k].astype(np.int8) for side, values in sides.items() for k in range(labels)
        }
        return self._write("indicators.csv", iter([columns]))

    def _converted(self, rows: int, suffix: str) -> Path:
        """A thousand integer classes, where scikit-learn is at its fastest, in another format."""
        source, path = self.labels(rows, 1000, text=False), self.folder / f"converted-{rows}.{suffix}"
        frame = pa.csv.read_csv(source).to_pandas()
        if suffix == "csv.gz":
            with source.open("rb") as plain, gzip.open(path, "wb", 1) as packed:
                shutil.copyfileobj(plain, packed)
        elif suffix == "utf16.txt":
            path.write_text(source.read_text().replace(",", "\t"), "utf-16")
        elif suffix == "parts":
            path.mkdir()
            for place, start in enumerate(range(0, rows, rows // 20)):
                frame[start : start + rows // 20].to_parquet(path / f"part-{place:05}.parquet", index=False)
        elif suffix in ("json", "jsonl"):
            frame.to_json(path, orient="records", lines=suffix == "jsonl")
        elif suffix == "npz":
            np.savez(path, y_true=frame.y_true, y_pred=frame.y_pred)
        elif suffix == "xls":
            _write_xls(frame, path)
        elif suffix in ("xlsx", "ods"):
            frame.to_excel(path, index=False, engine="odf" if suffix == "ods" else None)
        else:
            getattr(frame, f"to_{suffix}")(path)
        return path


def _write_xls(frame: object, path: Path) -> None:
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("predictions")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)
