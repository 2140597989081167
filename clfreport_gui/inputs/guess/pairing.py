"""The claim that one column is a model's output for another, with the measures by which it is judged."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

import numpy as np

from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of, kappa, overlap, separation
from clfreport_gui.inputs.guess.families import OUTPUT_WORDS, adds_up, families_of, is_numbered, named_share, stacked
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.lexicon import SCORE_WORDS, Hints, hints
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.inputs.shape.namings import class_key

_FULL_AGREEMENT = 0.6  # a kappa. More says no more about what the columns are.


def truth_word(words: Hints) -> float:
    """`true` says more than `label`, and either says less of `gold_member` or `class_size`."""
    if words.says("prediction", *SCORE_WORDS) or (words.says("output", "model") and not words.says("truth")):
        return 0.0
    if words.says("tested for") and words.only("tested for", "filler"):
        return 0.5
    strength = 1.0 if words.says("truth") else 0.5 if words.says("outcome") else 0.0
    if words.subject and words.says("everyday") and not words.says("outcome"):
        strength /= 2
    return strength / 2 if words.subject else strength


def _is_other(column: Column) -> bool:
    """Whether its header gives it a job that is neither truth nor output."""
    words = column.hints
    is_flag = words.says("flag") and column.is_indicator and not words.only("truth")
    is_weight = words.only("count", "weight", "sample weight") and words.words != ("0",)
    is_token = column.table.origin.format == "tagged" and (words.says("token") or "feature" in words.words)
    is_bookkeeping = column.is_from_path or is_token or (words.says("bookkeeping") and not words.says("truth"))
    return column.is_id or is_flag or is_weight or is_bookkeeping


def _tells_samples_apart(column: Column) -> bool:
    """As a name or a text does. Numbers that follow the first column under a header are a feature, such as income."""
    is_measured = column.kind == Kind.FRACTION or (column.is_numeric and bool(column.header) and column.place > 0)
    return column.uniqueness > 0.9 and not is_measured


@dataclass(frozen=True, eq=False)
class Pairing:
    """`output` is a model's labels, or its scores, for `truth`."""

    truth: Field
    output: Field
    is_scores: bool
    chosen: Collection[Field] = ()
    best_agreements: Mapping[Field, float] = field(default_factory=dict)  # of each output, with any likely truth
    leaders: Mapping[Field, "Pairing"] = field(default_factory=dict)  # of each truth: the output that agrees best

    @property
    def is_apart(self) -> bool:
        return self.truth.table is not self.output.table

    @cached_property
    def truth_word(self) -> float:
        return 1.0 if self.truth in self.chosen else truth_word(self.truth.hints)

    @cached_property
    def mark(self) -> float:
        """How surely the output is marked as one, whatever the truth is."""
        words, output = self.output.hints, self.output
        if output in self.chosen or words.says("prediction"):
            return 1.0
        if self.is_scores:
            is_own = words.says("score") and (not words.subject or words.says("model"))
            is_probability = words.says("probability") and (
                output.first.kind != Kind.WHOLE or output.first.in_unit_range
            )
            if is_own or is_probability or words.says("logit", "confidence") or adds_up(output.columns):
                return 1.0
        elif output.is_plain and not words.says("truth") and families_of(output.table).deciders(output.first):
            return 1.0
        return 0.5 * (words.says(*OUTPUT_WORDS) and not words.says("truth"))

    @property
    def output_word(self) -> float:
        """Beside `true_label`, a plain `label` may be the prediction."""
        is_lesser = not self.is_scores and self.truth_word == 1 and truth_word(self.output.hints) == 0.5
        return self.mark or 0.5 * (is_lesser and not self.output.hints.says("truth"))

    @property
    def both_named(self) -> float:
        """Scores that don't suit the classes are of something else, but labels may only need mapping."""
        is_vague = bool(self.truth.hints.subject) and not self.same_subject and self.truth not in self.chosen
        truth = 0.5 if is_vague and self.truth_word else min(1.0, 2 * self.truth_word)
        return truth * self.output_word * (self.fits_classes if self.is_scores else 1)

    @property
    def truth_is_other(self) -> float:
        words = self.truth.hints
        if self.truth in self.chosen or (words.says("truth") and not words.says("prediction", *SCORE_WORDS)):
            return 0.0
        is_output = words.says("prediction", "model", *SCORE_WORDS) or (words.says("output") and self.mark < 1)
        return is_output or (len(self.truth.columns) == 1 and _is_other(self.truth.first)) * (
            0.5 if self.truth_word else 1
        )

    @property
    def output_is_other(self) -> float:
        words = self.output.hints
        if self.output in self.chosen or len(self.output.columns) > 1:
            return 0.0
        # A score can be that of the class "true", but not of the true class.
        is_truth = words.says("truth") and (words.says("outcome") if self.is_scores else not words.says("prediction"))
        is_hedged = not self.is_scores and self.mark and not words.says("flag")  # as in pred_fold_1
        return is_truth or _is_other(self.output.first) * (0.5 if is_hedged else 1)

    @property
    def same_subject(self) -> float:
        """As churn and predicted_churn, or a submission's column and the outcome that it is named after."""
        if self.is_apart and self.truth.first.header == self.output.first.header != "":
            return 1 - self.truth_is_other
        if len(self.output.columns) > 1 and not self.truth.is_plain:
            return float(any(names in self.output.namings for names in self.truth.namings))
        subject = self.truth.hints.subject if self.is_scores or not self.truth_is_other else frozenset()
        return float(bool(subject) and subject <= self.output.hints.subject and self.output.hints.says(*OUTPUT_WORDS))

    @property
    def names_another(self) -> float:
        """As pred_coarse is for true_coarse, and svm_prob for svm_pred."""
        subject, of_model = self.output.hints.subject, self.truth.hints.says(*OUTPUT_WORDS)
        if not subject or self.same_subject:
            return 0.0
        peers = (c for c in columns_of(self.truth.table)[:500] if frozenset() < c.hints.subject <= subject)
        peers = (c for c in peers if c not in (*self.output.columns, *self.truth.columns) and c.kind != Kind.FRACTION)
        if of_model:
            return float(any(c.hints.says(*OUTPUT_WORDS) for c in peers))
        is_bare = self.mark == 1 and not self.truth_word  # as price is for pred_price
        return float(any(truth_word(c.hints) or (is_bare and not c.hints.names_a_role) for c in peers))

    @property
    def file_names_agree(self) -> float:
        def side(table: Table) -> int:
            words = hints(PurePath(table.name.removesuffix(".gz")).stem)
            is_output = words.says("prediction", "model", *SCORE_WORDS) and not words.says("truth")
            return -1 if is_output else words.says("truth", "outcome") or -words.says("output")

        return (side(self.truth.table) - side(self.output.table)) / 2 if self.is_apart else 0.0

    @cached_property
    def _class_keys(self) -> set[str]:
        return set(map(class_key, self.truth.classes if len(self.truth.columns) > 1 else self.truth.first.vocabulary))

    @cached_property
    def fits_classes(self) -> float:
        """Labels share the truth's values. Scores are as many as it has classes, or one for two."""
        truth, output = self.truth, self.output
        if len(output.columns) > 1:
            is_enough = len(output.columns) >= len(self._class_keys) and (
                adds_up(output.columns) or is_numbered(output)
            )
            return float(is_enough or not truth.is_plain or named_share(output, self._class_keys) > 0.5)
        if not output.is_plain:
            is_stored = any(own.first.place in own.table.vectors for own in (truth, output))
            return (
                1.0
                if self.is_scores or is_stored or not truth.is_plain
                else min(1.0, 2 * overlap(truth.first, output.first))
            )
        if self.is_scores:
            is_enough = len(self._class_keys) <= 2 or (
                truth.hints.says(*OUTPUT_WORDS) and output.hints.says(*SCORE_WORDS)
            )
            return float(truth.is_plain and is_enough and (output.first.in_unit_range or self.mark > 0))
        if len(truth.columns) > 1 or truth.first.place in truth.table.vectors:
            is_named = not self._class_keys.isdisjoint(map(class_key, output.first.vocabulary))
            is_one_hot = len(truth.columns) == 1 or adds_up(truth.columns)
            return float(is_named or (self.is_apart and is_one_hot and not output.first.is_id))
        if truth.first.kind == Kind.EMPTY:  # so few rows may be labelled that the sample has none
            return 1.0
        return min(1.0, 2 * overlap(truth.first, output.first))

    @cached_property
    def shares_words(self) -> float:
        """Small numbers, and yes and no, are shared by chance. Other words are not."""
        if not (self.is_scores or self.fits_classes):
            return 0.0
        words = {key for key in self._class_keys if not key.lstrip("-").isdigit()} - {"yes", "no", "y", "n"}
        if len(self.output.columns) > 1:
            return named_share(self.output, self._class_keys) * bool(words)
        return 0.0 if self.is_scores or not words or self.truth.first.is_numeric else self.fits_classes

    @cached_property
    def agreement(self) -> float:
        return float(np.clip(self._kappa() / _FULL_AGREEMENT, 0, 1)) if self.fits_classes and not self.is_apart else 0.0

    def _kappa(self) -> float:
        truth, output = self.truth, self.output
        if len(truth.columns) > 1:
            pairs = zip(truth.columns[:8], output.columns, strict=False)
            return float(np.mean([Pairing(Field.of(a), Field.of(b), self.is_scores)._kappa() for a, b in pairs]))
        if not self.is_scores:
            return kappa(truth.first.codes, output.first.codes)
        if len(truth.first.vocabulary) == 2 and len(output.columns) <= 2:
            apart, fewest = separation(truth.first, output.columns[-1].numbers)
            return apart - fewest**-0.5 if fewest else 0.0
        if len(output.columns) == 1:
            return 0.0
        codes = {class_key(key): hash(key) for key in truth.first.vocabulary}
        winners = stacked(output.columns).argmax(axis=1)
        namings = [list(map(class_key, names)) for names in output.namings[-2:]]
        namings.append([*sorted(codes, key=lambda key: (len(key) * key.isdigit(), key)), *[""] * len(output.columns)])
        return max(kappa(truth.first.codes, np.array([codes.get(key, 1) for key in keys])[winners]) for keys in namings)

    @property
    def is_outdone(self) -> float:
        """The output goes with another column, and with this truth no more than by chance."""
        best = 0.0 if self.truth in self.chosen else self.best_agreements.get(self.output, 0.0)
        return float(np.clip(2 * best - 0.2, 0, 1) * np.clip(2 - 5 * self.agreement / max(best, 0.1), 0, 1))

    @property
    def is_beyond_chance(self) -> bool:
        return bool(self.agreement * _FULL_AGREEMENT > 1.5 * len(self.truth.first.cells) ** -0.5)

    @property
    def is_unrelated(self) -> bool:
        """Another output goes with the truth, and this one with neither. A baseline is constant, or named alike."""
        leader, words = self.leaders.get(self.truth), self.output.hints
        if leader is None or self.is_beyond_chance or self.output in self.chosen or not self.output.is_plain:
            return False
        other = leader.output.hints
        is_named_alike = bool(words.subject and set(words.words) & set(other.words)) or (
            words.says("model") and leader.mark < 1
        )
        if is_named_alike or len(self.output.first.vocabulary) < 2:
            return False
        labels, scores = (leader, self) if self.is_scores else (self, leader)
        if scores.is_scores and not labels.is_scores:  # they may be one model's, which is right too seldom to tell
            return separation(labels.output.first, scores.output.columns[-1].numbers)[0] < 0.95
        return True

    @property
    def is_derived(self) -> float:
        """The truth is no more than the outcome of some scores, or a copy of a column that is no prediction."""
        truth, output = self.truth, self.output
        if truth in self.chosen or truth.first.kind in (Kind.SETS, Kind.VECTOR):
            return 0.0
        is_copy = not self.is_scores and all(
            a.keys == b.keys for a, b in zip(truth.columns, output.columns, strict=False)
        )
        if is_copy and not self.is_apart:
            return float(bool(output.first.header) and not self.mark and len(truth.first.keys) >= 30)
        decided = [bool(families_of(truth.table).deciders(column)) for column in truth.columns[:8]]
        if sum(decided) < len(decided) / (1 if self.truth.hints.says("truth") else 2):
            return 0.0
        return 0.65 if self.truth_word == 1 else 1.0  # under such a header, the model may be perfect

    @property
    def is_unique(self) -> float:
        is_too_short = len(self.truth.first.cells) < 3 and (
            self.output_word or (self.is_alone and self.output.is_plain)
        )
        if self.truth in self.chosen or not self.truth.is_plain or is_too_short:
            return 0.0
        return max(0.0, 2 * self.truth.first.uniqueness - 1) * (1 - self.agreement)

    @cached_property
    def is_continuous(self) -> float:
        """Many numbers that rise and fall together, and are seldom equal."""
        truth, output = self.truth.first, self.output.first
        if self.is_apart or not (self.output.is_plain and truth.is_numeric and output.is_numeric):
            return 0.0
        known = np.isfinite(truth.numbers) & np.isfinite(output.numbers)
        first, second = truth.numbers[known].clip(-1e100, 1e100), output.numbers[known].clip(-1e100, 1e100)
        if len(truth.vocabulary) < 20 or np.mean(first == second) > 0.15 or not (np.ptp(first) and np.ptp(second)):
            return 0.0
        return float(np.corrcoef(first, second)[0, 1] > 0.5)

    @cached_property
    def is_alone(self) -> float:
        """The two are all that the table has, but for ids, text and a confidence."""
        if self.is_apart or not self.fits_classes:
            return 0.0
        used = {*self.truth.columns, *self.output.columns}
        rest = [c for c in columns_of(self.truth.table)[:100] if c not in used and not c.is_id]
        if self.mark == 1:  # predictions often come with features and no truth, so that says little
            return 0.2 * all(
                c.kind == Kind.FRACTION or (overlap(c, self.truth.first) < 0.6 and not truth_word(c.hints))
                for c in rest
            )
        if self.output.first.header and len(self.output.first.cells) >= 30 and not (self.mark or self.is_beyond_chance):
            return 0.0  # a class and a feature
        others = [c for c in rest if (len(c.vocabulary) > 1 or c.hints.names_a_role) and not _tells_samples_apart(c)]
        others = [c for c in others if c.hints.says(*OUTPUT_WORDS) or not _is_other(c)]
        is_confidence = (c.kind == Kind.FRACTION and (not c.header or c.hints.says("confidence")) for c in others)
        return self.fits_classes * (not others if self.is_scores else all(is_confidence))

    @property
    def is_unmarked(self) -> float:
        return float(bool(self.output.first.header) and not (self.output_word or self.is_apart or self.is_alone))
