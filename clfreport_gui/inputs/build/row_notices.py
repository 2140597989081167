"""Messages about particular rows. Each counts them, and names their first few lines."""

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.build.labels import Gap, Label
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.read.cells import is_missing, tidy
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, Question, Remedy, UserError, edit_labels, listing, quoted, shorten, tr, trn

_KINDS = {
    Gap.MISSING: "no-truth",
    Gap.PADDING: "padding",
    Gap.IGNORED: "ignored",
    Gap.HEADER: "repeated-header",
    Gap.TOTAL: "subtotal",
}


class RowNotices:
    """Masks are over the rows of the truth's table."""

    def __init__(self, loaded: Loaded, notices: list[Notice]) -> None:
        self._loaded, self._notices = loaded, notices
        self._base = loaded.roles.truth.table

    def _where(self, mask: Array, table: Table | None = None) -> tuple[int, str]:
        table = table or self._base
        rows = np.flatnonzero(mask)
        first = self._loaded.rows_in(table, rows[:6])
        assert first is not None
        lines = listing(table.lines(first))
        if len(self._loaded.tables) > 1:
            return len(rows), trn(
                "line {lines} of {file}", "lines {lines} of {file}", len(rows), lines=lines, file=table.name
            )
        return len(rows), trn("line {lines}", "lines {lines}", len(rows), lines=lines)

    def _add(self, kind: str, count: int, text: str, *remedies: Remedy) -> None:
        if count:
            self._notices.append(Notice(kind, text, remedies))

    def no_truth(self, gap: Gap, mask: Array) -> None:
        count, where = self._where(mask)
        texts = {
            Gap.MISSING: trn(
                "{count} row has no true label and is left out ({where}).",
                "{count} rows have no true label and are left out ({where}).",
                count,
                where=where,
            ),
            Gap.PADDING: trn(
                "{count} row has the padding label -100 and is left out ({where}).",
                "{count} rows have the padding label -100 and are left out ({where}).",
                count,
                where=where,
            ),
            Gap.IGNORED: trn(
                "{count} row is of an ignored class and is left out ({where}).",
                "{count} rows are of an ignored class and are left out ({where}).",
                count,
                where=where,
            ),
            Gap.HEADER: trn(
                "{count} row repeats the header and is left out ({where}).",
                "{count} rows repeat the header and are left out ({where}).",
                count,
                where=where,
            ),
            Gap.TOTAL: trn(
                "{count} row is a subtotal and is left out ({where}).",
                "{count} rows are subtotals and are left out ({where}).",
                count,
                where=where,
            ),
        }
        self._add(_KINDS[gap], count, texts[gap], *([edit_labels()] if gap is Gap.IGNORED else []))

    def unpredicted(self, mask: Array, model: str | None, left_out: bool) -> None:
        count, where = self._where(mask)
        remedies = [Remedy(tr("Count them as misses"), {"skip_unpredicted": False})]
        if left_out:
            text = trn(
                "{count} row has no prediction and is left out ({where}).",
                "{count} rows have no prediction and are left out ({where}).",
                count,
                where=where,
            )
        else:
            text = trn(
                "{count} row has no prediction and counts as a miss ({where}).",
                "{count} rows have no prediction and count as misses ({where}).",
                count,
                where=where,
            )
            remedies = [Remedy(tr("Show rows"), {"model": model}, "unpredicted")] * (not self._loaded.multilabel)
            remedies.append(Remedy(tr("Leave them out"), {"skip_unpredicted": True}))
        self._add("no-prediction", count, f"{model}: {text}" if model else text, *remedies)

    def unmeasured(self, mask: Array, field: Field, *, is_wanted: bool) -> None:
        """Words in many cells, such as "Undetermined", are results. Leaving those out would bias the report."""
        (count, where), column = self._where(mask), field.title
        rows = self._loaded.rows_in(field.table, np.flatnonzero(mask)[:1000])
        assert rows is not None
        cells = field.table.take(rows[rows >= 0], field.places)[0].to_pylist() if (rows >= 0).any() else []
        words = [cell for cell in map(tidy, cells) if not is_missing(cell)]
        if len(words) * count > max(0.05 * len(mask), 2) * len(rows) and not is_wanted:
            text = tr(
                "Column “{column}” has cells such as {cells}, which are no numbers ({where}). "
                "If they are results, write a number or a limit such as >40 for each.",
                column=column,
                cells=quoted(dict.fromkeys(words), 3),
                where=where,
            )
            raise Question(text, Remedy(tr("Leave them out"), {"skip_unpredicted": True}))
        where += tr("; ") + quoted(dict.fromkeys(words), 3) if words else ""
        text = trn(
            "{count} row has no value in “{column}” and is left out ({where}).",
            "{count} rows have no value in “{column}” and are left out ({where}).",
            count,
            column=shorten(column),
            where=where,
        )
        self._add("no-measurement", count, text)

    def ignored_predictions(self, mask: Array) -> None:
        count, where = self._where(mask)
        text = trn(
            "{count} row is predicted as an ignored class and counts as a miss ({where}).",
            "{count} rows are predicted as an ignored class and count as misses ({where}).",
            count,
            where=where,
        )
        self._add("ignored", count, text, edit_labels())

    def respelled(self, field: Field, mask: Array, spelling: str, label: Label) -> None:
        count, where = self._where(mask, field.table)
        label = label if isinstance(label, str) else spelling
        text = trn(
            "{count} label is spelled another way: “{spelling}” is taken as “{label}” ({where}).",
            "{count} labels are spelled another way: “{spelling}” is taken as “{label}”, and so on ({where}).",
            count,
            spelling=shorten(spelling),
            label=shorten(label),
            where=where,
        )
        kind = "letter-case" if tidy(spelling).casefold() == label.casefold() else "respelled-labels"
        self._add(kind, count, text, Remedy(tr("Keep them apart"), {"exact_labels": True}))

    def truths_disagree(self, other: Field, row: int) -> UserError:
        def described(field: Field) -> str:
            rows = self._loaded.rows_in(field.table, np.array([row]))
            assert rows is not None
            return tr(
                "line {line} of {file} has “{cell}”",
                line=field.table.lines(rows)[0],
                file=field.table.name,
                cell=shorten(field.table.cell(int(rows[0]), field.first.place)),
            )

        return UserError(
            tr(
                "The files disagree about the truth: {first}, but {second}. Models can be compared only on the "
                "same samples; give the files the same order, or an id column.",
                first=described(self._loaded.roles.truth),
                second=described(other),
            )
        )
