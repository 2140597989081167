"""Guesses which file holds the truth, and which of its columns."""

from collections.abc import Sequence

from clfreport_gui.inputs.families import distributions, is_one_hot, paired_indicators
from clfreport_gui.inputs.headers import truth_in_file_name
from clfreport_gui.inputs.prediction_columns import label_candidates
from clfreport_gui.inputs.profile import (
    BEYOND_CHANCE,
    Column,
    Kind,
    Profile,
    agreement,
    association,
    is_named_after,
    overlap,
    profile,
)
from clfreport_gui.inputs.roles import Field

_MOST_CANDIDATES = 60
_BOOKKEEPING = frozenset({"fold", "kfold", "split", "repeat", "repetition", "seed", "batch", "model"})


def names_both(columns: Profile) -> bool:
    """Whether a table's headers name a truth and something to compare with it."""
    return any(column.hints.truth > 1 for column in columns) and any(column.hints.is_output for column in columns)


def truth_table(profiles: Sequence[Profile]) -> tuple[Profile, bool]:
    """The file that holds the truth, and whether anything says so."""

    def evidence(own: Profile) -> float:
        columns = own[:_MOST_CANDIDATES]
        named = max(column.hints.truth for column in columns) >= 4
        predicts = any(column.hints.prediction > 1 or column.hints.score for column in columns)
        has_labels = any(column.kind not in (Kind.FRACTION, Kind.VECTOR) for column in columns)
        return truth_in_file_name(own[0].table.name) + 4 * named - 3 * predicts - 20 * (not has_labels)

    if len(profiles) == 1 or all(map(names_both, profiles)):
        return profiles[0], True
    if names_both(profiles[0]) and not any(column.hints.truth >= 4 for own in profiles[1:] for column in own):
        return profiles[0], True
    ratings = [evidence(own) for own in profiles]
    return profiles[ratings.index(max(ratings))], ratings.count(max(ratings)) == 1


def guess_truth(free: Profile, others: Sequence[Profile], predictions: Sequence[Field]) -> Field | None:
    """Among the `free` columns of the truth's table. None if no reading is likely."""
    if not free:
        return None
    home = profile(free[0].table)
    if pair := paired_indicators(home):
        return pair[0]
    shares = distributions(free)
    if indicators := _indicator_truth(free, others, shares):
        return indicators
    in_scores = {column for field in shares for column in field.columns}
    candidates = [column for column in free if column not in in_scores and _could_be_truth(column, alone=not others)]
    unnamed = [column for column in candidates if not column.hints.truth][-_MOST_CANDIDATES:]
    candidates = [column for column in candidates if column.hints.truth or column in unnamed]
    partners = [field.first for field in predictions] or [
        column
        for own in [*others, free][: len(others) or 1]
        for column in label_candidates(own)
        if column not in in_scores
    ]
    hinted = [column for column in partners if column.hints.prediction]
    partners = (hinted or partners)[-_MOST_CANDIDATES:]
    scores = [c for own in (home, *others) for c in own if c.kind in (Kind.FRACTION, Kind.VECTOR)]
    class_words = {word for column in scores for word in column.hints.words}
    namesakes = {c.header for own in others for c in own if c.header and not c.is_unique and len(own) <= 3}
    outputs = hinted[-_MOST_CANDIDATES:] or [column for column in scores if column.hints.is_output][:3]
    if len(home[0].keys) <= 20 and (hinted or any(column.hints.truth for column in candidates)):
        outputs = []  # among a few rows, things go together by chance, so that is a last resort
    follows = {c: max((association(c, o) for o in outputs if o is not c), default=0.0) for c in candidates}
    # A column that the outputs decide entirely may be the prediction itself, so it sets no standard.
    standard = max((tie for c, tie in follows.items() if c.hints.truth > 1 and BEYOND_CHANCE < tie < 1), default=0.0)
    closest = max((tie for tie in follows.values() if tie < 1), default=0.0)

    marked = hinted + [column for column in scores if column.hints.is_output][:_MOST_CANDIDATES]
    outcomes = [c for c in candidates if any(is_named_after(output, c) for output in marked)]
    outcomes = [] if any(c.hints.truth > 2 and c.kind != Kind.FRACTION for c in candidates) else outcomes

    def is_feature(column: Column) -> bool:
        """Such as gold_member, when the outputs follow another column with a telling header far more closely."""
        if 0 < column.hints.truth < 2 and closest > 2 * BEYOND_CHANCE:
            return follows[column] < closest / 2
        return not column.hints.surely_truth and follows[column] < standard * (0.8 if column.hints.rest else 0.4)

    def rating(column: Column) -> float:
        fit = max((_fit(column, other) for other in partners if other is not column), default=0.0)
        if marked and not hinted and not others and not column.hints.truth and column.kind != Kind.TEXT:
            fit = 0.0  # among features, small numbers are shared by chance
        for_scores = bool(scores) * (len(column.vocabulary) == 2) + 2 * (len(class_words & set(column.vocabulary)) > 1)
        return (
            column.hints.truth
            + max(fit, for_scores)
            + 1.4 * (not hinted and follows[column] == closest > 2 * BEYOND_CHANCE)
            - 3 * is_feature(column)
            + 4 * (column.header in namesakes)  # a submission's column is named after the outcome
            + 6 * (column in outcomes)
            + 0.001 * (column.kind == Kind.TEXT)  # names read better than their codes
            - 5 * (column.is_unique and not column.hints.truth and (len(column.keys) > 5 or bool(others)))
            - 4 * (column.kind == Kind.FRACTION)
            - 2 * (column.hints.model and not column.hints.truth)
            - 3 * bool(column.hints.words & _BOOKKEEPING and not column.hints.truth)
            - 9 * (column.hints.prediction > 0)
            + (0.01 * column.place / len(home) if (others or hinted) and not column.hints.truth else 0)
        )

    if not others and not any(column.hints.truth > 1 for column in candidates):
        # So few rows may be labelled that the sample has none of them.
        blank = [column for column in free if column.kind == Kind.EMPTY and column.hints.truth > 2]
        if blank and hinted:
            return Field.of(max(blank, key=lambda column: column.hints.truth))
    best = max(candidates, key=rating, default=None)
    if best is None or best.hints.truth or not best.header or best.header in namesakes or best in outcomes:
        return Field.of(best) if best else None
    # With no header to go by, a column has to stand out from the others that could be the truth.
    rivals = [c for c in candidates if c is not best and not c.hints.is_output and overlap(c, best) > 0.6]
    rivals = [c for c in rivals if (c not in partners or hinted or others) and not c.hints.words & _BOOKKEEPING]
    agrees = max((agreement(best, other) for other in partners if other is not best), default=0.0)
    shares_labels = any(overlap(best, other) > 0.2 for other in partners if other is not best)
    if (rivals and agrees < BEYOND_CHANCE) or (
        best.is_unique and len(best.keys) > 5 and agrees < BEYOND_CHANCE and not others
    ):
        return None
    return Field.of(best) if shares_labels or not hinted or len(candidates) == 1 else None


def _could_be_truth(column: Column, *, alone: bool) -> bool:
    hints = column.hints
    other_role = hints.score or hints.id or hints.count or hints.sample_weight or (alone and hints.prediction > 1)
    return column.kind not in (Kind.EMPTY, Kind.VECTOR) and (not other_role or len(column.table.names) == 1)


def _fit(truth: Column, prediction: Column) -> float:
    if truth.is_unique and prediction.is_unique and truth.table is not prediction.table:
        return 0.0  # two columns of ids
    if prediction.hints.truth > truth.hints.truth:
        return 3 * overlap(truth, prediction)
    return 4 * overlap(truth, prediction) + 2 * agreement(truth, prediction)


def _indicator_truth(free: Profile, others: Sequence[Profile], shares: Sequence[Field]) -> Field | None:
    """A 0/1 column for each class, where no single column is named as the truth."""
    if any(column.hints.truth > 1 and not column.hints.rest for column in free):
        return None
    indicators = [column for column in free if column.is_indicator and column.hints.prediction < 2]
    if not others:
        return next((field for field in shares if is_one_hot(field) and field.first.hints.truth), None)
    outputs = [c for c in others[0] if (c.is_indicator or c.kind == Kind.FRACTION) and not c.hints.id]
    matched = [column for column in indicators if column.name in {output.name for output in outputs}]
    if len(matched) > 1:
        return Field(tuple(matched))
    fits = len(outputs) == len(indicators) or any(column.kind in (Kind.VECTOR, Kind.SETS) for column in others[0])
    one_hot = any(field.columns == tuple(indicators) for field in shares)
    return Field(tuple(indicators)) if len(indicators) > 1 and (fits or one_hot) else None


def other_truths(others: Sequence[Profile], truth: Field, taken: set[Column]) -> list[Field]:
    """Prediction files often carry their own copy of the truth."""
    found = []
    for own in filter(names_both, others if truth.is_plain else ()):
        named = [column for column in own if column.hints.truth > 1 and column not in taken]
        best = max(named, key=lambda column: column.hints.truth + 4 * overlap(column, truth.first), default=None)
        if best is None:
            continue
        # Beside a score alone, "label" may well be the prediction.
        surely = best.hints.truth >= 4 or any(column.hints.prediction for column in own)
        same_layout = best.header == truth.first.header and names_both(profile(truth.table))
        if same_layout or (surely and overlap(best, truth.first)):
            found.append(Field.of(best))
    return found
