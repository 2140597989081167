"""What the files mean, as plain data. It is all that `build` is told."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None  # " " is any run of spaces; "" is one label a line
    skip_lines: int | None = None
    header: bool | None = None
    quotes: bool | None = None  # False takes them for plain characters
    shape: str | None = None  # "rows" or "matrix"


@dataclass(frozen=True)
class Place:
    """One column of a file, or a column for each class."""

    file: int
    columns: tuple[str, ...]


@dataclass(frozen=True)
class ModelSchema:
    labels: Place | None
    scores: Place | None


@dataclass(frozen=True)
class Join:
    """How a file's rows find the truth's. Each key is a column of the truth's file and one of this."""

    file: int
    keys: tuple[tuple[str, str], ...]  # none pairs them by position


@dataclass(frozen=True)
class Design:
    """The columns of the truth's file that lay out an experiment."""

    models: tuple[str, ...] = ()
    folds: tuple[str, ...] = ()
    repeats: tuple[str, ...] = ()  # seeds and repeats
    parts: tuple[str, ...] = ()  # stacked datasets, tasks or splits, in which ids may start afresh
    id: str | None = None
    sentence: str | None = None  # where the rows are tokens
    split: str | None = None  # the filter that leaves training rows out

    @property
    def runs(self) -> tuple[str, ...]:
        return (*self.repeats, *self.folds)


@dataclass(frozen=True)
class Schema:
    readings: tuple[ReadOptions, ...]  # the sheet, dialect, header and shape of each file
    truth: Place
    models: tuple[ModelSchema, ...]
    joins: tuple[Join, ...] = ()
    other_truths: tuple[Place, ...] = ()  # in the other files, which have to agree with `truth`
    weight: Place | None = None
    counted: bool = False  # the weights are numbers of identical samples
    label_separator: str | None = None
    design: Design = Design()
    rounded: bool = False
    truth_across: bool = False  # of a matrix

    def columns_of(self, file: int) -> set[str]:
        """Those that the file at this place has to have."""
        outputs = (place for model in self.models for place in (model.labels, model.scores))
        places = (self.truth, *self.other_truths, self.weight, *outputs)
        names = {name for place in places if place and place.file == file for name in place.columns}
        names |= {own for join in self.joins if join.file == file for _, own in join.keys}
        if file == self.truth.file:
            design = self.design
            names |= {own for join in self.joins for own, _ in join.keys}
            names |= {*design.models, *design.runs, *design.parts, *filter(None, (design.id, design.sentence))}
        return names
