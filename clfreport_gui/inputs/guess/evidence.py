"""The one table by which every claim about a file is weighed. Words add weight and never veto."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from clfreport_gui.inputs.guess.claims import Counting, Crosstab, Layout, Lengths, Sheet, Splitting
from clfreport_gui.inputs.guess.keys import Joining
from clfreport_gui.inputs.guess.pairing import Pairing
from clfreport_gui.messages import mark

LIKELY = 7.0  # a reading with less is not reported
MARGIN = 2.0  # a rival within this is asked about
ENOUGH = 5.0  # for a further model, a score, a count, a key or a separator
NEARLY = 3.5  # what falls short of enough, but not of this, is named to the user

_Claim = TypeVar("_Claim")


@dataclass(frozen=True)
class Evidence(Generic[_Claim]):
    about: type[_Claim]
    weight: float
    name: str
    test: Callable[[_Claim], float]
    of_output: bool = False  # it bears on an output whatever is thought of the truth

    @property
    def is_shown(self) -> bool:
        """Whether the user is given it as a reason."""
        return self.about in (Pairing, Crosstab) and self.weight > 0


EVIDENCE: list[Evidence[Any]] = [
    Evidence(Layout, 4, "the header names roles", lambda c: c.named_columns),
    Evidence(Layout, 3, "the first rows suit this layout", lambda c: c.table.origin.fit),
    Evidence(Sheet, 4, "it holds the test results, or the last", lambda c: c.is_final),
    Evidence(Lengths, 5, "the files are equally long", lambda c: c.are_equal),
    Evidence(Lengths, -8, "a header is one of the other file's labels", lambda c: c.header_is_a_label),
    Evidence(Crosstab, 9, mark("the counts form a square of classes"), lambda c: c.table.origin.fit),
    Evidence(Crosstab, 3, mark("its captions or margins name the axes"), lambda c: c.axes_agree),
    Evidence(Pairing, 4, mark("the truth's header says so"), lambda c: c.truth_word),
    Evidence(Pairing, 3, mark("the other column is marked as a model's"), lambda c: c.output_word, of_output=True),
    Evidence(Pairing, 3, mark("both headers name their roles"), lambda c: c.both_named),
    Evidence(Pairing, 2.5, mark("one is named after the other"), lambda c: c.same_subject, of_output=True),
    Evidence(Pairing, 3, mark("the names of the files say so"), lambda c: c.file_names_agree),
    Evidence(Pairing, 7, mark("they are in files that were opened together"), lambda c: c.is_apart),
    Evidence(Pairing, 2, mark("they have the same classes"), lambda c: c.fits_classes, of_output=True),
    Evidence(Pairing, 2, mark("those classes are words"), lambda c: c.shares_words, of_output=True),
    Evidence(Pairing, 4, mark("they agree beyond chance"), lambda c: c.agreement, of_output=True),
    Evidence(Pairing, 5, mark("nothing else could be compared"), lambda c: c.is_alone),
    Evidence(Pairing, -3.5, "nothing marks the output among other columns", lambda c: c.is_unmarked),
    Evidence(Pairing, -4, "the truth's header names something else", lambda c: c.truth_is_other),
    Evidence(Pairing, -3, "the output's header names something else", lambda c: c.output_is_other, of_output=True),
    Evidence(Pairing, -5, "the output is named after another column", lambda c: c.names_another, of_output=True),
    Evidence(Pairing, -3, "the output follows another column, and not this one", lambda c: c.is_outdone),
    Evidence(
        Pairing, -5, "another output follows the truth, and this one doesn't", lambda c: c.is_unrelated, of_output=True
    ),
    Evidence(Pairing, -13, "the truth is itself derived from an output", lambda c: c.is_derived),
    Evidence(Pairing, -3, "their values hardly recur", lambda c: c.is_unique),
    Evidence(Pairing, -8, "they are measurements, close but seldom equal", lambda c: c.is_continuous),
    Evidence(Counting, 4, "its header speaks of a count", lambda c: c.word),
    Evidence(Counting, 3, "no two rows are alike", lambda c: c.is_grouped),
    Evidence(Counting, 0.5, "its numbers are too large to number the rows", lambda c: c.is_large),
    Evidence(Counting, -6, "other columns tell of single samples", lambda c: c.is_of_samples),
    Evidence(Joining, 2, "the columns have one name", lambda c: c.are_namesakes),
    Evidence(Joining, 3, "they are called ids", lambda c: c.are_ids),
    Evidence(Joining, 2, "their values don't recur", lambda c: c.are_unique),
    Evidence(Joining, 3, "they hold the same values", lambda c: c.share_values),
    Evidence(Joining, -9, "one only numbers its rows", lambda c: c.only_number_rows),
    Evidence(Splitting, 3, "pieces recur in another order", lambda c: c.has_other_orders),
    Evidence(Splitting, 2.5, "pieces recur in other combinations", lambda c: c.has_other_combinations),
    Evidence(Splitting, 2.5, "pieces also stand alone", lambda c: c.has_lone_pieces),
    Evidence(Splitting, 2.5, "many pieces come both first and later", lambda c: c.has_moving_pieces),
    Evidence(Splitting, -2, "single labels often have spaces", lambda c: c.separator == " "),
]


@dataclass(frozen=True)
class Verdict:
    """What each row of the table gave a claim."""

    points: tuple[tuple[Evidence[Any], float], ...]

    @property
    def total(self) -> float:
        return round(sum(points for _, points in self.points), 6)

    @property
    def of_output(self) -> float:
        return round(sum(points for row, points in self.points if row.of_output), 6)


def weigh(claim: object) -> Verdict:
    return Verdict(
        tuple((row, row.weight * float(row.test(claim))) for row in EVIDENCE if isinstance(claim, row.about))
    )
