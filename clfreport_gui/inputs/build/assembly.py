"""Turns loaded columns into `Predictions`, and accounts for every row that is left out or reinterpreted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from clfreport_gui.core.predictions import (
    Array,
    Labels,
    Model,
    Predictions,
    Scores,
    code_type,
    is_right,
    one_per_row,
    positions,
)
from clfreport_gui.core.tags import Tagging, are_tags
from clfreport_gui.inputs.build import scores as score_rules
from clfreport_gui.inputs.build.answers import Found
from clfreport_gui.inputs.build.directions import direction_notices, oriented
from clfreport_gui.inputs.build.filtering import ChosenRows
from clfreport_gui.inputs.build.joins import ABSENT
from clfreport_gui.inputs.build.label_checks import check_are_classes, check_in_common, nothing_to_score
from clfreport_gui.inputs.build.labels import (
    Gap,
    Label,
    look_alike_notices,
    match_labels,
    ordered,
    shift_notices,
)
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.build.rewording import (
    answers_notice,
    by_sign,
    read_answers,
    rounded,
    signs_notice,
    true_labels,
)
from clfreport_gui.inputs.build.row_notices import RowNotices
from clfreport_gui.inputs.build.runs import absent_models, by_model, with_runs
from clfreport_gui.inputs.build.sentences import stray_tag_notices, tagging_of, with_sentences
from clfreport_gui.inputs.build.stray_rows import stray_cells
from clfreport_gui.inputs.build.weights import check_weights
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.guess.models import ModelFields
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import Coded
from clfreport_gui.inputs.read.cells import loose_key, tidy
from clfreport_gui.messages import Notice, UserError, choose_columns, tr
from clfreport_gui.request import LabelOptions

_GAP_CODES = {Gap.MISSING: -1, Gap.PADDING: -2, Gap.IGNORED: -3, Gap.HEADER: -4, Gap.TOTAL: -5}


@dataclass(frozen=True, eq=False)
class Dataset:
    loaded: Loaded
    predictions: Predictions  # every row that counts
    parts: tuple[Predictions, ...]  # the same, model by model where a column names the models
    tagging: Tagging | None  # where the labels mark entities
    filtered: int  # rows that the user's choices, or the split, leave out
    spellings: Sequence[str]  # every label before the user's mapping, for the labels editor
    notices: tuple[Notice, ...]


def assemble(loaded: Loaded, options: LabelOptions, chosen: ChosenRows) -> Dataset:
    return _Assembly(loaded, options).dataset(chosen)


class _Assembly:
    def __init__(self, loaded: Loaded, options: LabelOptions) -> None:
        self.loaded, self.roles, self.options = loaded, loaded.roles, options
        self.notices: list[Notice] = []
        self.row_notices = RowNotices(loaded, self.notices)
        truth = loaded.labels[self.roles.truth].values
        values = {field: labels.values for field, labels in loaded.labels.items() if field != self.roles.truth}
        self.answers: dict[Field, list[Found]] = {}
        reworded = self._reworded()
        check_are_classes(loaded, reworded)
        values |= reworded
        if self.answers:  # the choices about single answers are made already
            raw = {value.strip() for field in self.answers for value in loaded.labels[field].values} - set(truth)
            kept = {
                key: tuple(own for own in getattr(options, key) if own[0].strip() not in raw)
                for key in ("mapping", "map_pred")
            }
            options = replace(options, mapping=kept["mapping"], map_pred=kept["map_pred"])
        fields, strays = list(values), stray_cells(loaded)
        self.matrices: dict[Field, Array] = {}
        for model in self.roles.models:
            if model.scores:
                try:
                    matrix = score_rules.read_scores(model.scores)
                    named = [value for value in truth if tidy(value) not in strays]
                    labels, notices = score_rules.column_labels(
                        model.scores, matrix.shape[1], named, options, model.labels
                    )
                except UserError as error:
                    self._do_without_scores(model, error)
                else:
                    self.matrices[model.scores], values[model.scores] = matrix, labels
                    self.notices += notices
        self.matching = match_labels(truth, list(values.values()), options, strays)
        check_in_common(loaded, self.matching, fields, self.answers)
        self.labels_of = dict(zip(values, self.matching.predicted, strict=True))
        self.labels_of[self.roles.truth] = self.matching.truth
        self.classes = self._ordered_classes()
        self.code_of: dict[Label, int] = {label: code for code, label in enumerate(self.classes)}
        self.code_of.update(_GAP_CODES.items())

    def _reworded(self) -> dict[Field, Sequence[str]]:
        """The labels of the predictions that are answers, or are to be rounded."""
        truth, found = self.loaded.labels[self.roles.truth], dict[Field, Sequence[str]]()
        if not isinstance(truth, Coded) or len(truth.values) > limits.MAX_CLASSES:
            return found
        labels, signs = true_labels(truth, self.options), {}
        for field in (model.labels for model in self.roles.models if model.labels):
            if isinstance(cells := self.loaded.labels[field], Coded):
                if self.roles.rounded:
                    found[field] = rounded(cells.values, labels)
                elif (signed := by_sign(cells.values, truth.values, self.options)) is not None:
                    found[field], signs[field.title] = signed, list(zip(cells.values, signed, strict=True))
                elif (answers := read_answers(cells, labels, self.options)) is not None:
                    self.answers[field], found[field] = answers, [own.label or "" for own in answers]
        self.notices += [signs_notice(signs)] if signs else []
        return found

    def _ordered_classes(self) -> tuple[str, ...]:
        labels = self.matching.true_labels | self.matching.predicted_labels
        if self.loaded.multilabel and len(self.roles.truth.columns) > 1:  # indicator columns keep their order
            listed = [label for label in self.matching.truth if isinstance(label, str)]
            return tuple(dict.fromkeys([*listed, *ordered(labels)]))
        return tuple(ordered(labels))

    def _do_without_scores(self, model: ModelFields, error: UserError) -> None:
        if model.labels is None:
            raise error
        self.notices.append(Notice("unused-scores", tr("The scores are not used. {cause}", cause=error)))

    def dataset(self, chosen: ChosenRows) -> Dataset:
        truth = self._codes(self.roles.truth, gaps=True)
        keep = self._rows_with_truth(truth, chosen.mask)
        self._check_other_truths(truth)
        self._note_spellings(self.roles.truth, keep)
        names = _model_names(self.roles.models, len(self.loaded.tables))
        predicted = [
            self._codes(model.labels) if model.labels else self._winners(model, keep) for model in self.roles.models
        ]
        for model, name, codes in zip(self.roles.models, names, predicted, strict=True):
            keep = self._account_for_gaps(model, name, codes, keep)
        rows = None
        if keep is not None:
            if not keep.any():
                raise nothing_to_score(self.loaded)
            rows, truth = positions(keep), truth[keep]
            predicted = [None if codes is None else codes[keep] for codes in predicted]
        models = [
            self._model(roles, name, codes, rows)
            for roles, name, codes in zip(self.roles.models, names, predicted, strict=True)
        ]
        models = [
            replace(
                model,
                place=place,
                has_answers=self.roles.models[place].labels in self.answers,
                strays=self._strays(place, rows),
            )
            for place, model in enumerate(models)
        ]
        meant = self._positive(models)
        positive = 1 if meant is None and len(self.classes) == 2 and not self.loaded.multilabel else meant
        if positive is not None:
            models = [_with_binary_scores(model, positive) for model in models]
        predictions = Predictions(
            self.classes, truth, tuple(models), self._weights(rows), self.roles.counted, positive, rows
        )
        predictions = replace(predictions, is_positive_meant=meant is not None)
        is_tagged = are_tags(self.matching.true_labels) and not self.loaded.multilabel
        predictions = with_sentences(with_runs(predictions, self.loaded), self.loaded, is_tagged=is_tagged)
        tagging = tagging_of(predictions, self.matching.true_labels)
        notices = [*self.loaded.notices, *chosen.notices, *self.matching.notices, *self.notices]
        notices += stray_tag_notices(self.matching.true_labels)
        notices += look_alike_notices(self.matching, self.options)
        if not self.loaded.multilabel:
            notices += shift_notices(self.matching)
        filtered = 0 if chosen.mask is None else len(chosen.mask) - int(np.count_nonzero(chosen.mask))
        parts = tuple(oriented(own, self.options) for own in by_model(predictions, self.loaded, self.options))
        notices += direction_notices(parts, self.roles, self.options)
        notices += absent_models(predictions, parts, self.loaded)
        return Dataset(self.loaded, predictions, parts, tagging, filtered, self.matching.spellings, tuple(notices))

    def _lookup(self, field: Field) -> Array:
        return np.array([self.code_of[label] for label in self.labels_of[field]], code_type(len(self.classes)))

    def _codes(self, field: Field, *, gaps: bool = False) -> Labels:
        """For each of the truth's rows. A row with no class gets its gap's code, or else "no prediction"."""
        found, lookup, size = self.loaded.labels[field], self._lookup(field), len(self.classes)
        if isinstance(found, Coded):
            codes = found.recode(lookup if gaps else np.where(lookup < 0, size, lookup).astype(lookup.dtype))
            return self.loaded.aligned(field.table, codes, _GAP_CODES[Gap.MISSING] if gaps else size)
        members = found.members @ one_per_row(lookup, size)
        if (join := self.loaded.joins[field.table]) is not None:
            members = one_per_row(join, members.shape[0]) @ members
        members.sum_duplicates()
        members.data[:] = 1
        return members

    def _rows_with_truth(self, truth: Labels, keep: Array | None) -> Array | None:
        gaps = [gap for gap in Gap if gap in self.matching.truth]
        if self.loaded.multilabel or not gaps:
            return keep
        for gap in gaps:
            if (rows := (truth == _GAP_CODES[gap]) & (True if keep is None else keep)).any():
                self.row_notices.no_truth(gap, rows)
        return np.asarray((truth >= 0) & (True if keep is None else keep))

    def _strays(self, place: int, rows: Array | None) -> Array | None:
        """Predictions of labels that are left out all count as none, but MCC has to tell them apart."""
        field = self.roles.models[place].labels
        cells = self.loaded.labels.get(field) if field else None
        if not (field and isinstance(cells, Coded) and Gap.IGNORED in self.labels_of[field]):
            return None
        code_of: dict[str, int] = {}
        lookup = [
            code_of.setdefault(loose_key(tidy(value)), len(code_of) + 1) if label is Gap.IGNORED else 0
            for value, label in zip(cells.values, self.labels_of[field], strict=True)
        ]
        strays = self.loaded.aligned(field.table, cells.recode(np.array(lookup, code_type(len(code_of)))), 0)
        return strays if rows is None else strays[rows]

    def _check_other_truths(self, truth: Labels) -> None:
        for field in self.roles.other_truths:
            differs = ~is_right(truth, self._codes(field, gaps=not self.loaded.multilabel))
            if (join := self.loaded.joins[field.table]) is not None:
                differs &= join != ABSENT
            if differs.any():
                raise self.row_notices.truths_disagree(field, int(np.argmax(differs)))

    def _note_spellings(self, field: Field, keep: Array | None) -> None:
        cells = self.loaded.labels[field]
        if isinstance(cells, Coded) and any(
            stray := [tidy(value) in self.matching.respelled for value in cells.values]
        ):
            rows, first = self.loaded.aligned(field.table, cells.recode(np.array(stray)), False), stray.index(True)
            self.row_notices.respelled(
                field, rows if keep is None else rows & keep, cells.values[first], self.labels_of[field][first]
            )

    def _account_for_gaps(
        self, model: ModelFields, name: str, codes: Labels | None, keep: Array | None
    ) -> Array | None:
        """Notes the rows whose prediction is missing or respelled, and returns the rows still to keep."""

        def among_kept(mask: Array) -> Array:
            return mask if keep is None else mask & keep

        field, join = model.field, self.loaded.joins[model.field.table]
        unpredicted = None if join is None else join == ABSENT
        cells, several = self.loaded.labels.get(field), len(self.roles.models) > 1
        if isinstance(cells, Coded) and field in self.answers:
            places = self.loaded.aligned(field.table, cells.recode(), -1)
            self.notices.append(
                answers_notice(name if several else None, self.answers[field], places[among_kept(places >= 0)])
            )
        if isinstance(cells, Coded):

            def rows_where(chosen: list[bool]) -> Array:
                return self.loaded.aligned(field.table, cells.recode(np.array(chosen)), False)

            labels = self.labels_of[field]
            self._note_spellings(field, keep)
            if Gap.IGNORED in labels:
                self.row_notices.ignored_predictions(among_kept(rows_where([x is Gap.IGNORED for x in labels])))
            if Gap.MISSING in labels:
                blank = rows_where([label is Gap.MISSING for label in labels])
                unpredicted = blank if unpredicted is None else blank | unpredicted
        elif model.labels is None and (unscored := self._unscored(field)) is not None:
            unpredicted = self.loaded.aligned(field.table, unscored, True)
            if self._is_measurement(field):  # a patient who was not measured is no miss
                self.row_notices.unmeasured(among_kept(unpredicted), field, is_wanted=self.options.skip_unpredicted)
                return among_kept(~unpredicted)
        if unpredicted is None or not among_kept(unpredicted).any():
            return keep
        if field not in self.answers or self.options.skip_unpredicted:
            self.row_notices.unpredicted(
                among_kept(unpredicted), name if several else None, self.options.skip_unpredicted
            )
        return among_kept(~unpredicted) if self.options.skip_unpredicted else keep

    def _is_measurement(self, field: Field) -> bool:
        values = self.matrices[field]
        is_single = values.shape[1] == 1 and len(self.classes) == 2 and not np.isnan(values).all()
        return is_single and score_rules.kind_of(field, values[:, 0], self.options) == "other"

    def _unscored(self, field: Field) -> Array | None:
        """The rows of the field's table that lack a score, if any do."""
        values = self.matrices[field]
        return np.asarray(np.isnan(values.min(axis=1))) if np.isnan(values.min()) else None

    def _model(self, roles: ModelFields, name: str, predicted: Labels | None, rows: Array | None) -> Model:
        if roles.scores not in self.matrices or roles.scores is None:
            return Model(name, predicted)
        try:
            return Model(name, predicted, self._scores(roles.scores, predicted, rows))
        except UserError as error:
            self._do_without_scores(roles, error)
            return Model(name, predicted)

    def _winners(self, model: ModelFields, keep: Array | None) -> Array | None:
        """Ignoring a class must not hand the rows that it wins to the runner-up, so those are decided here."""
        field = model.field
        if self.loaded.multilabel or self.matrices[field].shape[1] == 1 or Gap.IGNORED not in self.labels_of[field]:
            return None
        lookup = self._lookup(field)
        kind = score_rules.kind_of(field, self.matrices[field], self.options)
        values, codes = score_rules.merged_columns(self.matrices[field], lookup, kind, multilabel=False)
        best = np.array(codes, lookup.dtype)[values.argmax(axis=1)]
        lost = self.matrices[field][:, lookup < 0].max(axis=1) > values.max(axis=1)
        best[lost | np.isnan(values.min(axis=1))] = len(self.classes)
        lost = self.loaded.aligned(field.table, lost, False)
        self.row_notices.ignored_predictions(lost if keep is None else lost & keep)
        self.notices.append(
            Notice("derived-predictions", tr("Predictions come from the scores: the class with the highest score."))
        )
        return self.loaded.aligned(field.table, best, len(self.classes))

    def _scores(self, field: Field, predicted: Labels | None, rows: Array | None) -> Scores:
        values, multilabel = self.matrices[field], self.loaded.multilabel
        source_rows, blank = self.loaded.rows_in(field.table, rows), self._unscored(field)
        # A row with no prediction need not have a score, and one with no score has no place on a curve.
        has_gaps = predicted is not None and not multilabel and predicted.max() == len(self.classes)
        scored: Array | None = None
        if source_rows is not None or has_gaps or blank is not None:
            source_rows = np.arange(len(values)) if source_rows is None else source_rows
            keep = source_rows != ABSENT
            keep &= predicted < len(self.classes) if has_gaps and predicted is not None else True
            keep &= True if blank is None else ~blank[source_rows]
            values, predicted = values[source_rows[keep]], None if predicted is None else predicted[keep]
            scored = None if keep.all() else keep
        if not len(values):
            text = tr("Column “{column}” of {file} has no predictions.", column=field.title, file=field.table.name)
            raise UserError(text, choose_columns())
        if values.shape[1] > 1:
            found = score_rules.class_scores(field, values, self._lookup(field), self.options, multilabel=multilabel)
        elif multilabel:
            raise UserError(
                tr("Multilabel data needs a score for each label, and “{column}” is one.", column=field.title)
            )
        else:
            found = score_rules.single_scores(field, values[:, 0], self.classes, predicted, self.options)
        return replace(found, scored=scored)

    def _positive(self, models: Sequence[Model]) -> int | None:
        if len(self.classes) != 2 or self.loaded.multilabel:
            if self.options.positive is not None:
                text = tr("Only data with two classes has a positive class, so that choice is not used.")
                self.notices.append(Notice("positive-class", text))
            return None
        scores = [model.scores for model in models if model.scores]
        known = [own.classes[1] for own in scores if own.is_binary and own.kind != "confidence"]
        positive, notices = score_rules.choose_positive(
            self.classes, known[0] if known else None, self.options, matters=bool(scores)
        )
        is_measured = all(own.kind == "other" for own in scores)  # they are shown as themselves, either way
        self.notices += [own for own in notices if not (is_measured and own.kind == "turned-scores")]
        return positive

    def _weights(self, rows: Array | None) -> Array | None:
        if (field := self.roles.weight) is None:
            return None
        weights, source_rows = field.table.numbers(field.places[:1])[:, 0], self.loaded.rows_in(field.table, rows)
        if source_rows is not None:
            weights = np.append(weights, np.nan)[source_rows]
        check_weights(field, weights, source_rows, self.roles.counted)
        return weights


def _with_binary_scores(model: Model, positive: int) -> Model:
    if model.scores is None or len(model.scores.classes) == 1:
        return model
    return replace(model, scores=replace(score_rules.for_positive(model.scores, positive), scored=model.scores.scored))


def _model_names(models: Sequence[ModelFields], tables: int) -> list[str]:
    """The column's name or, for a file that holds one model, the file's."""
    per_table = Counter(model.field.table for model in models)
    names: list[str] = []
    for model in models:
        table, title = model.field.table, model.field.title
        stem = PurePath(table.name).stem
        if tables > 1 and (len(per_table) > 1 or not model.field.first.header):
            title = stem if per_table[table] == 1 else f"{stem}: {title}"
        names.append(title if title not in names else f"{title} ({len(names) + 1})")
    return names
