"""The rows behind the numbers: which to list, in what order, and their cells as text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa

from clfreport_gui.core.drill import outcome_places, rows_of
from clfreport_gui.core.metrics import OUTCOMES
from clfreport_gui.core.predictions import Array, Labels, is_right, positions
from clfreport_gui.core.selection import Selection
from clfreport_gui.inputs.build.labels import ordered
from clfreport_gui.inputs.guess.facts import Column
from clfreport_gui.inputs.guess.fields import Field, reference
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts, to_numpy
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import tr, untranslated
from clfreport_gui.outputs.delimited import FORMULA_START, PLAIN_NUMBER, delimited
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.browsing.spans import marked, token_column
from clfreport_gui.progress import advance, chunks

WORST_FIRST = "worst first"  # an order: the most confident mistakes, then the least confident hits
_EXPORT_CELLS = 4_000_000
_MOST_ORDERED_AS_LABELS = 20_000


@dataclass(frozen=True)
class RowQuery:
    selection: Selection = field(default_factory=Selection)
    mistakes_only: bool = False
    search: str = ""
    sort_by: str | None = None  # a column's key
    descending: bool = False


@dataclass(frozen=True, eq=False)
class RowColumn:
    """Either a column of a file, or one that `cells` and `rank` work out for some rows."""

    key: str
    title: str
    numeric: bool = False
    source: Column | None = None
    cells: Callable[[Array], pa.Array] | None = None
    rank: Callable[[Array], Array] | None = None
    filter_name: str | None = None  # what a filter calls it


class RowList:
    """Making one goes through every row, so the window does it on a worker."""

    def __init__(self, analysis: Analysis, query: RowQuery) -> None:
        self.analysis, self.query = analysis, query
        self._loaded, self._predictions = analysis.dataset.loaded, analysis.predictions
        self._evaluation = analysis.result.evaluation
        self.columns = self._columns()
        with plain_errors(analysis.title):
            self._rows = self._sorted(self._chosen())

    def __len__(self) -> int:
        return len(self._predictions if self._rows is None else self._rows)

    def _chosen(self) -> Array | None:
        """None stands for every row in order, which takes no memory."""
        truth, selection = self._predictions.truth, self.query.selection
        predicted, listed = self._evaluation.predicted, self.analysis.result.report.codes
        mask = rows_of(selection, truth, predicted, listed, len(self._predictions.classes))
        if selection.change and (comparison := self.analysis.comparison):
            pair = comparison.pair_of(self.analysis.result.name)
            is_compared = pair and pair.second is self.analysis.result.breakdown
            mask = pair.changed_rows(selection.change) if pair and is_compared else np.zeros(truth.shape[0], bool)
        mask = selection.rows.mask if selection.rows else mask
        if self.query.search:
            found = np.any(
                [self._loaded.aligned(t, t.containing(self.query.search), False) for t in self._loaded.tables], axis=0
            )
            found = found if self._predictions.rows is None else found[self._predictions.rows]
            mask = found if mask is None else mask & found
        if self.query.mistakes_only:
            if selection.code is None:
                wrong = ~is_right(truth, predicted)
            else:
                wrong = outcome_places(truth, predicted, selection.code) % 3 != 0  # FP and FN
            mask = wrong if mask is None else mask & wrong
        return None if mask is None else positions(mask)

    def _sorted(self, rows: Array | None) -> Array | None:
        worst = RowColumn(WORST_FIRST, "", rank=self._surprises)
        column = next((column for column in (*self.columns, worst) if column.key == self.query.sort_by), None)
        if column is None:
            return rows
        rows = np.arange(len(self._predictions), dtype=np.int32) if rows is None else rows
        ranks = column.rank(rows) if column.rank else self._source_ranks(column, rows)
        advance()
        ranks = ranks.view(np.int8) if ranks.dtype == bool else ranks
        return rows[np.argsort(-ranks if self.query.descending else ranks, kind="stable")]

    def _surprises(self, rows: Array) -> Array:
        right, scoring = (
            is_right(self._predictions.truth[rows], self._evaluation.predicted[rows]),
            self._evaluation.scoring,
        )
        if scoring is None:
            return right
        sure = self._confidences(rows)
        if scoring.scores.is_binary and not scoring.is_probability:  # by how far it lies past the threshold
            cut = scoring.scores.turned(self._evaluation.threshold or 0.0)
            sure -= np.where(self._evaluation.predicted[rows] == self._predictions.positive, cut, -cut)
        turn = np.arctan(np.nan_to_num(sure))
        return np.asarray(np.where(right, 4 + turn, -turn))

    def rows_at(self, part: slice) -> Array:
        return np.arange(*part.indices(len(self))) if self._rows is None else self._rows[part]

    def _source_ranks(self, column: RowColumn, rows: Array) -> Array:
        import pyarrow.compute as pc

        assert column.source
        table, place = column.source.table, column.source.place
        if place in table.vectors:
            return rows
        if column.numeric:
            ranks = table.numbers((place,))[:, 0]
        else:
            codes, values = table.distinct(place)
            if len(values) > _MOST_ORDERED_AS_LABELS:
                ranks = to_numpy(pc.rank(values)).astype(np.int32)[codes]
            else:
                place_of = {value: rank for rank, value in enumerate(ordered(values.to_pylist()))}
                ranks = np.array([place_of[value] for value in values.to_pylist()], np.int32)[codes]
        return ranks[self._table_rows(table, rows)]

    def _table_rows(self, table: Table, rows: Array) -> Array:
        found = self._loaded.rows_in(table, self._predictions.source_rows(rows))
        assert found is not None
        return found

    def _columns(self) -> list[RowColumn]:
        loaded, evaluation = self._loaded, self._evaluation
        base, say = loaded.roles.truth.table, self.analysis.terms.say
        roles = loaded.roles.models[evaluation.model.place]

        def from_file(column: Column) -> RowColumn:
            title = tr("(index)") if column.is_index and not column.header else Field.of(column).shown(loaded.tables)
            name = None if column.place in column.table.vectors else reference(Field.of(column), loaded.tables)
            return RowColumn(f"{column.table.name}:{column.name}", title, column.is_numeric, column, filter_name=name)

        columns = [
            self._line_column(base),
            RowColumn(
                "result",
                tr("Result"),
                cells=partial(self._results, list(self.result_texts())),
                rank=self._result_places,
            ),
        ]
        sides = (
            ("true", say("True"), self._predictions.truth, loaded.roles.truth),
            ("predicted", say("Predicted"), evaluation.predicted, None if evaluation.from_scores else roles.labels),
        )
        renamed = self.analysis.request.labelling.mapping or self.analysis.request.labelling.shift
        renamed = renamed or self.analysis.result.report.names != self.analysis.result.report.labels
        renamed = renamed or evaluation.entities is not None
        for key, title, labels, own in sides:
            is_reworded = key == "predicted" and (evaluation.model.has_answers or loaded.roles.rounded)
            if own and own.is_plain and not (renamed or is_reworded):
                columns.append(from_file(own.first))
            else:
                numeric = loaded.roles.truth.is_plain and loaded.roles.truth.first.is_numeric and not renamed
                columns.append(replace(self._label_column(key, title, labels), numeric=numeric))
        if roles.labels and evaluation.model.has_answers:
            columns.append(from_file(roles.labels.first))
        if entities := evaluation.entities:
            words = token_column(loaded)
            for key, title, spans in (
                ("true spans", tr("True spans"), entities.true),
                ("predicted spans", tr("Predicted spans"), entities.predicted),
            ):
                texts = partial(marked, entities, spans, self._predictions.classes, words)
                columns.append(RowColumn(key, title, cells=texts, rank=np.asarray))
        if evaluation.scoring and evaluation.scoring.scores.is_measurement:
            columns.append(from_file(roles.scores.first if roles.scores else roles.field.first))
        elif evaluation.scoring:
            columns.append(
                RowColumn("confidence", tr("Confidence"), True, None, self._confidence_cells, self._confidences)
            )
        shown = {column.key for column in columns}
        columns += [column for column in map(from_file, loaded.columns) if column.key not in shown]
        return columns + [self._line_column(table) for table in loaded.tables if table is not base]

    def _line_column(self, table: Table) -> RowColumn:
        def cells(rows: Array) -> pa.Array:
            return _with_gaps(self._table_rows(table, rows), lambda found: [from_numpy(table.lines(found))])[0]

        title = tr("Line") if table is self._loaded.roles.truth.table else tr("Line in {file}", file=table.name)
        return RowColumn(f"line:{table.name}", title, True, None, cells, lambda rows: self._table_rows(table, rows))

    def _label_column(self, key: str, title: str, labels: Labels) -> RowColumn:
        texts, size = list(self.analysis.result.report.all_names), len(self._predictions.classes)
        if self._predictions.background:
            texts[size - 2 : size] = tr("(wrong boundary)"), tr("(spurious)") if key == "true" else tr("(missed)")
        names = from_texts(texts)

        def cells(rows: Array) -> pa.Array:
            import pyarrow.compute as pc

            if labels.ndim == 1:
                return names.take(from_numpy(labels[rows]))
            sets = labels[rows]
            lists = pa.LargeListArray.from_arrays(
                from_numpy(sets.indptr.astype(np.int64)), names.take(from_numpy(sets.indices))
            )
            return pc.binary_join(lists, from_texts([", "])[0])

        def rank(rows: Array) -> Array:
            return np.asarray(labels[rows] if labels.ndim == 1 else labels[rows] @ -(0.5 ** np.arange(labels.shape[1])))

        return RowColumn(key, title, cells=cells, rank=rank)

    def _result_places(self, rows: Array) -> Array:
        truth, predicted = self._predictions.truth[rows], self._evaluation.predicted[rows]
        code = self.query.selection.code
        return is_right(truth, predicted).view(np.int8) if code is None else outcome_places(truth, predicted, code)

    def result_texts(self) -> dict[str, bool]:
        """What the result column can say, and whether that is good."""
        if self.query.selection.code is None:
            return {self.analysis.terms.say("Wrong"): False, self.analysis.terms.say("Right"): True}
        return {key.upper(): key in ("tp", "tn") for key in OUTCOMES}

    def _results(self, texts: list[str], rows: Array) -> pa.Array:
        return from_texts(texts).take(from_numpy(self._result_places(rows)))

    def _confidences(self, rows: Array) -> Array:
        assert self._evaluation.scoring
        return self._evaluation.scoring.confidence(self._evaluation.predicted, rows)

    def _confidence_cells(self, rows: Array) -> pa.Array:
        return from_texts(["" if value != value else f"{value:.4f}" for value in self._confidences(rows).tolist()])

    def cells(self, part: slice, columns: Sequence[RowColumn] | None = None) -> list[pa.Array]:
        """The text of the listed rows `part`, by column."""
        columns = columns or self.columns
        rows = self.rows_at(part)
        found = {column: column.cells(rows) for column in columns if column.cells}
        with plain_errors(self.analysis.title):
            for table in self._loaded.tables:
                if own := {c: c.source.place for c in columns if c.source and c.source.table is table}:
                    take = partial(table.take, columns=list(own.values()))
                    found.update(zip(own, _with_gaps(self._table_rows(table, rows), take), strict=True))
        return [found[column] for column in columns]

    def _pieces(self, part: slice, columns: Sequence[RowColumn]) -> Iterator[list[pa.Array]]:
        """Text that is safe to open in a spreadsheet, some rows at a time."""
        start, stop, _ = part.indices(len(self))
        for piece in chunks(stop - start, max(1, _EXPORT_CELLS // len(columns))):
            advance(piece.start / (stop - start))
            yield [_guarded(array) for array in self.cells(slice(start + piece.start, start + piece.stop), columns)]

    def csv(self) -> Iterator[bytes]:
        with untranslated():
            columns = self._columns()
        yield delimited([[column.title for column in columns]], ",").encode()
        for arrays in self._pieces(slice(None), columns):
            yield _joined(arrays, ",")

    def copied(self, part: slice, columns: Sequence[RowColumn]) -> str:
        titled = len(columns) > 1 and part.stop - part.start > 1
        titles = delimited([[column.title for column in columns]] * titled, "\t")
        return (titles + b"".join(_joined(arrays, "\t") for arrays in self._pieces(part, columns)).decode())[:-2]


def short_number(cell: str) -> str:
    """For the eye: a float that was saved with all 17 digits."""
    found = re.fullmatch(r"-?(\d+)\.\d{7,}(e-?\d+)?", cell.strip())
    return f"{float(cell):.{max(len(found[1]) + 2, 4)}g}" if found else cell


def _joined(arrays: list[pa.Array], delimiter: str) -> bytes:
    """With quotes only if some cell needs them: Arrow quotes all or nothing."""
    import pyarrow.csv

    def written(quoting: str) -> bytes:
        sink = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter, eol="\r\n", quoting_style=quoting)
        pyarrow.csv.write_csv(pa.record_batch(arrays, [""] * len(arrays)), sink, options)
        return bytes(sink.getvalue().to_pybytes())

    try:
        return written("none")
    except pa.ArrowInvalid:
        return written("needed")


def _with_gaps(rows: Array, read: Callable[[Array], list[pa.Array]]) -> list[pa.Array]:
    """Text for `rows`, blank where a joined file lacks the row."""
    present = rows >= 0
    arrays = [array.cast(pa.large_string()) for array in read(rows[present] if present.any() else np.zeros(1, int))]
    if present.all():
        return arrays
    places = from_numpy(np.where(present, np.cumsum(present), 0))
    return [pa.concat_arrays([from_texts([""]), array]).take(places) for array in arrays]


def _guarded(text: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    risky = pc.match_substring_regex(text, FORMULA_START)
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, PLAIN_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)
