"""Finds the columns that name models, runs and splits in a long table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from clfreport_gui.core.tags import are_tags
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.guess.facts import Column, Kind, overlap
from clfreport_gui.inputs.guess.fields import Field, require
from clfreport_gui.inputs.guess.recurrence import keys_of, named, samples_of
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.cells import tidy
from clfreport_gui.inputs.read.table import HEAD_ROWS
from clfreport_gui.messages import Notice, Question, Remedy, quoted, tr
from clfreport_gui.request import RoleChoices
from clfreport_gui.schema import Design

_MOST_TRIED = 4
_MOST_PARTS = 50


class Experiment:
    def __init__(self, truth: Field, outputs: Sequence[Field], spare: Sequence[Column], choices: RoleChoices) -> None:
        self._truth, self._table, self._outputs, self._choices = truth.first, truth.table, outputs, choices
        self._spare = [column for column in spare if column.table is self._table][-300:]
        self.notices: list[Notice] = []

    def design(self, *, counted: bool) -> Design:
        models, runs = self._chosen(self._choices.model_column), self._chosen(self._choices.run_column)
        free = [column for column in self._spare if column not in (*(models or ()), *(runs or ()))]
        sentence = self._sentence(free)
        free = [column for column in free if column is not sentence]
        varied = [column for column in free if _has_few_values(column, counted)]
        if runs is None:
            runs = [column for column in varied if _is_fold(column) or _is_about(column, "repeat")]
        parts = [column for column in varied if column not in runs and _is_about(column, "parts")]
        splits = [column for column in free if _may_be_split(column)]
        hopeful = [column for column in varied if column not in (*runs, *parts, *splits)]
        ids = [column for column in free if column.is_id and not _is_about(column, "method", "fold", "repeat", "parts")]
        own_id = max(ids, key=lambda column: (not column.is_index, len(column.vocabulary)), default=None)
        hopeful = (
            [] if models is not None else [c for c in hopeful if c is not own_id and self._may_name_models(c, own_id)]
        )
        hopeful = sorted(hopeful, key=lambda column: not _says_models(column))[:_MOST_TRIED]
        if runs and not (hopeful or models) and own_id and (np.diff(own_id.numbers) > 0).all():
            own_id = None  # it only numbers the rows, and ids are slow to read
        self._load([*(models or ()), *runs, *hopeful], [*parts, *splits], None if counted else own_id)
        if not self._choices.run_column and runs and keys_of(self._table, _names(runs)).count > limits.MAX_RUNS:
            runs = []
        design = Design(
            models=_names(models or ()),
            folds=_names([column for column in runs if _is_fold(column)]),
            repeats=_names([column for column in runs if not _is_fold(column)]),
            parts=_names(parts),
            id=own_id.name if own_id and not counted else None,
            sentence=sentence.name if sentence else None,
            split=next(filter(None, map(_split_filter, splits)), None),
        )
        if hopeful:
            design = replace(design, models=self._models(design, hopeful, counted))
        self._note_pooled([c for c in (*parts, *hopeful) if c.name not in design.models], design)
        return design

    def _sentence(self, columns: Sequence[Column]) -> Column | None:
        """Its values come in runs of rows."""
        if made := [column for column in columns if column.is_from_path and column.name == "sentence"]:
            return made[0]
        if not are_tags({cell.strip() for cell in self._truth.cells} - {""}):
            return None
        goes_on = any(cell.startswith("I") for cell in self._truth.cells)
        named = [
            c for c in columns if (c.hints.says("sentence") or (c.is_id and goes_on)) and not c.hints.says("token")
        ]
        lasting = [
            c for c in named if 3 * np.count_nonzero(np.diff(c.codes[:HEAD_ROWS])) <= 2 * len(c.codes[:HEAD_ROWS])
        ]
        return max(lasting, key=lambda c: (c.hints.says("sentence"), len(c.vocabulary)), default=None)

    def _chosen(self, names: Sequence[str]) -> list[Column] | None:
        return [require(name, [self._table]).first for name in dict.fromkeys(names) if name] if names else None

    def _load(self, columns: Sequence[Column], others: Sequence[Column], own_id: Column | None) -> None:
        """If the file has to be read for these, then all that the report needs is read in the same pass."""
        if columns:
            plain = [field.first for field in self._outputs if field.table is self._table and field.is_plain]
            labels = [self._truth, *columns, *others, *(column for column in plain if column.kind != Kind.FRACTION)]
            places = [column.place for column in labels if column.place not in self._table.vectors]
            self._table.load(labels=places, distinct=[own_id.place] if own_id else [])

    def _may_name_models(self, column: Column, own_id: Column | None) -> bool:
        """From the sample alone, so that an ordinary file costs nothing."""
        if _says_models(column):
            return column.is_from_path or column.kind != Kind.TEXT or overlap(column, self._truth) < 0.9
        if own_id and own_id.hints.says("group"):  # a patient's two eyes are not two models
            return False
        sizes, codes = column.vocabulary.values(), column.codes
        if column.hints.says("group", "fold", "repeat") or 3 * min(sizes) < max(sizes) - HEAD_ROWS:
            return False
        if overlap(column, self._truth) > 0.5 and not column.is_from_path:
            return False
        head, count = codes[:HEAD_ROWS], len(sizes)
        is_in_blocks = int(np.count_nonzero(np.diff(codes))) <= max(count, len(codes) // 8)
        is_in_turn = np.array_equal(head[count:], head[:-count]) and len(set(head[:count])) == min(count, len(head))
        return is_in_blocks or is_in_turn or (own_id is not None and own_id.uniqueness < 0.9)

    def _models(self, design: Design, hopeful: Sequence[Column], counted: bool) -> tuple[str, ...]:
        found: tuple[str, ...] = ()
        for names in () if counted else (*combinations(_names(hopeful), 1), *combinations(_names(hopeful), 2)):
            if found and keys_of(self._table, names).count <= keys_of(self._table, found).count:
                continue
            samples = samples_of(self._truth, replace(design, models=names))
            is_sure = samples.is_sure or all(map(_holds_model_names, named(self._table, names)))
            if is_sure and samples.is_shared and all(samples.recur_under(keys_of(self._table, (n,))) for n in names):
                found = names
                if samples.by_id:
                    break
        if found:
            self._note_models(named(self._table, found))
            return found
        column = hopeful[0]
        if column.is_from_path and _holds_model_names(column):
            return (column.name,)
        if _says_models(column) and not self._has_each_sample_once(design):
            text = tr(
                "Does “{column}” of {file} ({values}) name models to compare, or parts of one model's results?",
                column=column.name,
                file=self._table.name,
                values=quoted(dict.fromkeys(column.cells), 3),
            )
            raise Question(text, Remedy(tr("Compare them as models"), {"model_column": (column.name,)}), _pool())
        return ()

    def _has_each_sample_once(self, design: Design) -> bool:
        if design.id is None or (column := named(self._table, [design.id])[0]).is_index:
            return False
        return len(self._table.distinct(column.place)[1]) > 0.9 * len(self._table)

    def _note_models(self, columns: Sequence[Column]) -> None:
        if not all(map(_says_models, columns)):
            text = tr(
                "The same samples recur under each value of {columns}, so those are compared as models.",
                columns=quoted(_names(columns)),
            )
            self.notices.append(Notice("models-in-rows", text, (_pool(),)))

    def _note_pooled(self, columns: Sequence[Column], design: Design) -> None:
        split = Filter.parse(design.split).column if design.split else None
        for column in columns:
            is_stacked = column.name in design.parts or _says_models(column)
            if is_stacked and column.name != split and len(column.vocabulary) <= _MOST_PARTS:
                values = quoted(dict.fromkeys(column.cells))
                text = tr(
                    "Rows of every “{column}” ({values}) are counted together.", column=column.name, values=values
                )
                remedy = Remedy(tr("Group by it"), {"group_by": (column.name,)})
                self.notices.append(Notice("pooled-rows", text, (remedy,)))


def _pool() -> Remedy:
    return Remedy(tr("Count them together"), {"model_column": ("",), "model": None, "baseline": None})


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def _has_few_values(column: Column, counted: bool) -> bool:
    most = min(limits.MAX_RUNS, len(column.cells) // (1 if column.is_from_path else 2 if counted else 3))
    return column.kind in (Kind.WHOLE, Kind.TEXT, Kind.FRACTION) and 1 < len(column.vocabulary) <= most


def _is_about(column: Column, *sections: str) -> bool:
    """By its header, or by values such as Fold1."""
    if column.hints.says(*sections) and column.hints.only(*sections, "qualifier"):
        return True
    is_numbered = (
        column.kind == Kind.TEXT and len(column.vocabulary) <= limits.MAX_RUNS and column.cells[0][-1:].isdigit()
    )
    return is_numbered and all(hints(re.sub(r"\d+", " ", cell)).only(*sections) for cell in set(column.cells))


def _is_fold(column: Column) -> bool:
    return _is_about(column, "fold") or (column.hints.words == ("split",) and column.kind == Kind.WHOLE)


def _says_models(column: Column) -> bool:
    if column.is_from_path or _is_about(column, "method"):
        return column.name != "part" and (column.kind == Kind.TEXT or not column.is_from_path)
    return column.kind == Kind.TEXT and all(hints(cell).says("model") for cell in set(column.cells))


def _holds_model_names(column: Column) -> bool:
    return 2 * sum(hints(cell).says("model") for cell in set(column.cells)) >= len(column.vocabulary)


def _is_stage(text: str, section: str) -> bool:
    words = hints(text.replace("集", ""))
    return words.says(section) and all(
        word.isdigit() or hints(word).only(section, "filler", "parts") for word in words.words
    )


def _may_be_split(column: Column) -> bool:
    if column.is_indicator:
        return _is_stage(column.header, "training") or _is_stage(column.header, "held out")
    values = set(column.cells)
    if column.kind != Kind.TEXT or len(values) > 12 or not any(_is_stage(value, "training") for value in values):
        return False
    stages = "training", "validation", "held out"
    return _is_about(column, "parts") or all(hints(value.replace("集", "")).says(*stages) for value in values if value)


def _split_filter(column: Column) -> str | None:
    """Keeps the test rows, else the validation rows, else whatever is not for training."""
    if column.is_indicator:
        wanted = "0" if _is_stage(column.header, "training") else "1"
        cell = next((cell for cell, key in zip(column.cells, column.keys, strict=True) if key == wanted), None)
        return str(Filter(column.name, "=", (tidy(cell),))) if cell and len(column.vocabulary) > 1 else None
    values = list(dict.fromkeys(map(tidy, column.table.labels(column.place).values)))
    for section in ("held out", "validation"):
        if kept := tuple(value for value in values if _is_stage(value, section)):
            return str(Filter(column.name, "=", kept))
    training = tuple(value for value in values if _is_stage(value, "training"))
    return (
        str(Filter(column.name, "!=", training)) if _is_about(column, "parts") and len(values) > len(training) else None
    )
