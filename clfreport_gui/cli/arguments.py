"""The command line's options."""

import argparse
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clfreport_gui import __version__
from clfreport_gui.goals import Goal
from clfreport_gui.messages import LANGUAGES, UserError, set_language, tr
from clfreport_gui.outputs.command import DELIMITER_NAMES
from clfreport_gui.pipeline.exporting.formats import (
    FORMATS,
    IMAGES,
    MOST_EXAMPLES,
    SUBJECTS,
    Export,
    format_of,
)
from clfreport_gui.pipeline.gathering import gathered, is_analysis
from clfreport_gui.request import (
    CELL_TITLES,
    DIRECTIONS,
    MAX_DIGITS,
    MEASURE_TITLES,
    ORDER_TITLES,
    PALETTE_TITLES,
    PLOTS,
    RANGES,
    SCORE_KINDS,
    SHAPES,
    TERM_TITLES,
    UNITS,
    Request,
    Source,
)
from clfreport_gui.schema import ReadOptions

if TYPE_CHECKING:
    from clfreport_gui.pipeline.checks import Check


@dataclass(frozen=True)
class Call:
    request: Request
    exports: list[tuple[Export, Path | None]]  # no path means standard output
    explain: str | None
    curve_class: str | None
    names_file: Path | None
    checks: Sequence["Check"] = ()
    tab: str | None = None
    language: str | None = None

    def with_names(self) -> Request:
        if self.names_file is None:
            return self.request
        from clfreport_gui.inputs.read.names import read_names

        return self.request.changed(target_names=read_names(Source.at(self.names_file)))


def _whole(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return whole_number


def _finite(text: str) -> float:
    if not re.fullmatch(r"[-+.\deE]+", text) or not math.isfinite(float(text)):
        raise argparse.ArgumentTypeError("must be a number")
    return float(text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\,=])", r"\1", text)


def _list(text: str) -> tuple[str, ...]:
    return tuple(_unescaped(item).strip() for item in re.findall(r"(?:\\.|[^,])+", text, re.DOTALL))


def _pair(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"((?:\\.|[^=\\])+)=(.*)", text, re.DOTALL)
    if not found:
        raise argparse.ArgumentTypeError("must be FROM=TO")
    return _unescaped(found[1]), found[2]


def _area(text: str) -> tuple[str, float]:
    label, size = _pair(text)
    return label, _finite(size)


def _share(text: str) -> float:
    return _finite(text[:-1]) / 100 if text.endswith("%") else _finite(text)


def _threshold(text: str) -> tuple[str, float]:
    model, _, value = text.rpartition("=")
    return model, _share(value)


def _direction(text: str) -> tuple[str, str]:
    model, _, direction = text.rpartition("=")
    if direction not in DIRECTIONS:
        raise argparse.ArgumentTypeError("must be high or low")
    return model, direction


def _goal(text: str) -> tuple[str, str]:
    model, _, goal = text.rpartition("=")
    try:
        return model, str(Goal.parse(goal))
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _metrics(text: str) -> tuple[str, ...]:
    from clfreport_gui.core.metrics import METRICS, OPTIONAL, SPECIALISED

    keys = [key.lower().replace("-", "_") for key in _list(text)]
    if unknown := [key for key in keys if key not in METRICS and key not in (*OPTIONAL, "accuracy", "all")]:
        raise argparse.ArgumentTypeError(f"no metric {unknown[0]!r}; choose from {', '.join(OPTIONAL)} or all")
    usual = (key for key in OPTIONAL if key in keys or ("all" in keys and key not in SPECIALISED))
    return (*usual, *(key for key in dict.fromkeys(keys) if key in METRICS and key not in OPTIONAL))


def _measures(text: str) -> tuple[str, ...]:
    keys = tuple(dict.fromkeys(key.lower().replace("-", "_") for key in _list(text)))
    if not keys or not set(keys) <= set(MEASURE_TITLES):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(MEASURE_TITLES)}")
    return keys


def _check(text: str) -> "Check":
    from clfreport_gui.pipeline.checks import Check

    try:
        return Check.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _delimiter(text: str) -> str:
    delimiter = {**DELIMITER_NAMES, "\\t": "\t"}.get(text, text)
    if set(delimiter) & set('"\r\n'):
        raise argparse.ArgumentTypeError("cannot be a quote or a line end")
    return delimiter


def _size(text: str) -> tuple[float, float]:
    found, (least, most) = re.fullmatch(r"(\d+\.?\d*)[x×,](\d+\.?\d*) ?(in|cm)?", text), RANGES["figure_size"]
    sides = [float(side) / (2.54 if found[3] == "cm" else 1) for side in found.groups()[:2]] if found else [0.0]
    if not all(least <= side <= most for side in sides):
        raise argparse.ArgumentTypeError(f"must be like 5x4 or 12x9cm, each side from {least} to {most} inches")
    return sides[0], sides[1]


def _font_size(text: str) -> float:
    if not RANGES["font_size"][0] <= _finite(text) <= RANGES["font_size"][1]:
        raise argparse.ArgumentTypeError("must be from {} to {}".format(*RANGES["font_size"]))
    return float(text)


class _ForFile(argparse.Action):
    """Reading options apply to every file or, after --for-file, to one."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None) -> None:
        value = self.const if self.nargs == 0 else values
        own = namespace.readings.setdefault(namespace.for_file, {})
        if self.dest in own:
            parser.error(f"{option} can be given once for each file")
        own[self.dest] = value


class _Once(argparse.Action):
    """A second value would silently replace the first."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None) -> None:
        if option and self.dest in namespace.given:
            parser.error(f"{option} can be given once")
        namespace.given.add(self.dest)
        setattr(namespace, self.dest, values)


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=program,
        usage="%(prog)s FILE [FILE ...] [options]",
        description="Print the classification report for a file of predictions. "
        "A COL is a name, a position from 1, or a pattern such as 'prob_*'.",
        epilog="Exit status: 0 with a report, 1 for input that has none, 2 for a wrong call, 3 for a failed check.",
    )
    parser.register("action", None, _Once)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file, a folder, a saved analysis, or - for standard input"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--language", choices=LANGUAGES, help="of notices, explanations and figures")

    add = parser.add_argument_group("columns (guessed unless given)").add_argument
    add("--true", metavar="COL", help="the true labels")
    add("--pred", metavar="COL", action="append", help="predicted labels; repeat it to compare models")
    add("--score", metavar="COL", action="append", help="scores; repeat it for each class, or '' for none")
    add("--weight", metavar="COL", help="sample weights, or '' for none")
    add("--count", metavar="COL", help="how many samples each row stands for")
    add("--id", metavar="COL", action="append", help="join the files on it, or '' for position; repeat it for several")
    add("--swap", action="store_true", help="exchange truth and prediction")

    add = parser.add_argument_group("report").add_argument
    add("--labels", metavar="A,B", type=_list, help="the classes to report, in order; write a comma as \\,")
    add("--target-names", metavar="A,B", help="their names, or a file with one name a line")
    add("--name", metavar="LABEL=NAME", dest="names", type=_pair, action="append", help="the name of one class")
    add("--digits", metavar="N", type=_whole(0, MAX_DIGITS), help="decimals shown (default 2)")
    add("--zero-division", choices=("0", "1", "nan"), help="the value of an undefined metric (default 0)")
    add(
        "--metrics",
        metavar="A,B",
        type=_metrics,
        help="add any of tp, fp, fn, tn, specificity, npv, balanced_accuracy, mcc, kappa, majority, or all; "
        "also lr_positive, lr_negative, f2, f0.5…; "
        "for ordered classes, kappa_linear, kappa_quadratic, mae, within_one",
    )
    add("--intervals", action="store_true", help="add 95%% intervals")
    add("--terms", choices=TERM_TITLES, help="a field's own words and usual columns (default: ml)")
    add("--percent", action=argparse.BooleanOptionalAction, help="write shares as percentages")
    add("--prevalence", metavar="P", type=_share, help="weigh the rows to this true share of the positive class")
    add("--area", metavar="LABEL=SIZE", type=_area, action="append", help="weigh by each predicted class's size")
    add("--explain", metavar="LABEL", help="work out a class's numbers, or a summary row's such as macro")

    add = parser.add_argument_group("rows").add_argument
    add(
        "--where",
        metavar="FILTER",
        action="append",
        help="such as 'age>=40' or 'site=a,b'; '' counts training rows too",
    )
    add("--distinct", action="store_true", help="count a row that repeats under its id once")
    add("--group-by", metavar="COL", action="append", help="add metrics by its values, or by COL:ranges or COL:40,60")
    add("--group", metavar="VALUE", help="report on one of those groups")

    add = parser.add_argument_group("models and runs").add_argument
    add("--model-column", metavar="COL", action="append", help="the column that names models, or '' for none")
    add("--run-column", metavar="COL", action="append", help="a column of folds or seeds, or '' for none")
    add("--run", metavar="NAME", help="report on one run, such as 'seed 0, fold 1'")
    add("--mean-sd", action="store_true", help="give the report as mean and sd over the runs")
    add("--measures", metavar="A,B", type=_measures, help=f"of the table of models: {', '.join(MEASURE_TITLES)}")
    add("--verdict-on", metavar="MEASURE", choices=MEASURE_TITLES, help="the one to test (default: the first of them)")
    add("--model", metavar="NAME", help="the model for the matrix, groups and rows (default: the first)")
    add("--baseline", metavar="NAME", help="the model to compare with (default: the first)")

    add = parser.add_argument_group("labels").add_argument
    add("--map", metavar="FROM=TO", dest="mapping", type=_pair, action="append", help="read one label as another")
    add("--map-true", metavar="FROM=TO", type=_pair, action="append", help="the same, in the truth alone")
    add("--map-pred", metavar="FROM=TO", type=_pair, action="append", help="the same, in the predictions alone")
    add("--ignore", metavar="LABEL", action="append", help="leave out the rows of a true class")
    add("--shift", metavar="N", type=int, help="add N to numbered predictions")
    add("--exact-labels", action="store_true", help="never take two spellings for one label")
    add("--skip-unpredicted", action="store_true", help="leave out rows with no prediction")
    add("--unit", choices=UNITS, help="what tags are scored as (default: entity)")
    add("--answer-pattern", metavar="REGEX", help="its first group is the label in a free-form answer")
    add("--known-only", action="store_true", help="a prediction that is no true label is invalid, and no class")
    add("--round", action="store_true", help="round the predictions to the truth's whole numbers")
    add("--label-separator", metavar="SEP", help="split cells into several labels, or '' not to")

    add = parser.add_argument_group("scores").add_argument
    add("--positive", metavar="LABEL", help="the positive class")
    add("--threshold", metavar="[MODEL=]X", type=_threshold, action="append", help="a score at or above it is positive")
    add(
        "--tune",
        metavar="[MODEL=]GOAL",
        type=_goal,
        action="append",
        help="find it: f1, youden, precision:P, recall:R or cost:FP:FN",
    )
    add("--tune-where", metavar="FILTER", action="append", help="the rows to tune on (default: those reported)")
    add("--tune-each-label", action="store_true", help="for multilabel data: a threshold for each label")
    add(
        "--score-direction",
        metavar="[MODEL=]high|low",
        type=_direction,
        action="append",
        help="which values of a measurement are positive",
    )
    add("--plot", choices=PLOTS, help="the curve that is exported as a figure (default: roc)")
    add("--score-kind", choices=SCORE_KINDS, help="overrule the guess")
    add("--curve-class", metavar="LABEL", help="the class whose curves are exported")

    add = parser.add_argument_group("reading (guessed unless given)").add_argument
    add("--sheet", action=_ForFile, help="by name, or position from 1")
    add("--encoding", action=_ForFile, help="such as gbk or shift_jis")
    add("--delimiter", action=_ForFile, type=_delimiter, help="a character, or tab, space or none")
    add("--skip-lines", metavar="N", action=_ForFile, type=_whole(0, 10**9), help="lines above the table")
    add("--header", action=_ForFile, nargs=0, const=True, help="the first row names the columns")
    add("--no-header", dest="header", action=_ForFile, nargs=0, const=False, help="the first row is a sample")
    add("--quotes", action=_ForFile, nargs=0, const=True, help="quotes enclose cells, as in standard CSV")
    add("--no-quotes", dest="quotes", action=_ForFile, nargs=0, const=False, help="quotes are plain characters")
    add("--shape", action=_ForFile, choices=SHAPES, help="a row for each sample, or a confusion matrix")
    add(
        "--for-file",
        metavar="N",
        action="store",
        type=_whole(1, 10**6),
        help="the reading options after it are for file N",
    )

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: by suffix, or text)")
    add("-o", "--output", metavar="FILE", type=Path, action="append", help="write here; an image gets the heatmap")
    add("--export", choices=SUBJECTS, metavar="WHAT", help=f"{', '.join(SUBJECTS)} (default: report)")
    add(
        "--require",
        metavar="CHECK",
        type=_check,
        action="append",
        help="such as 'macro_f1>=0.9' or 'recall[spam]>=0.8'",
    )
    add("--examples", metavar="N", type=_whole(0, MOST_EXAMPLES), default=0, help="mistakes to show in a web page")
    add("--images", metavar="FOLDER", type=os.path.abspath, help="where their image paths start")

    add = parser.add_argument_group("figures").add_argument
    add("--cells", choices=CELL_TITLES, help="the matrix as counts, or shares of the true class, the predicted or all")
    add("--order", choices=ORDER_TITLES, help="of the classes in the matrix")
    add("--title", metavar="TEXT")
    add("--x-title", metavar="TEXT")
    add("--y-title", metavar="TEXT")
    add("--palette", choices=PALETTE_TITLES)
    add("--transpose", action="store_true", help="true classes across")
    add("--margins", action="store_true", help="totals, recall and precision beside the heatmap")
    add("--no-colour-bar", dest="colour_bar", action="store_false", default=None)
    add("--font", metavar="NAME")
    add("--font-size", metavar="PT", type=_font_size, help="default 9")
    add("--figure-size", metavar="WxH", type=_size, help="in inches, or such as 12x9cm")
    add("--dpi", metavar="N", type=_whole(*map(int, RANGES["dpi"])), help="default 300")
    return parser


def parse(arguments: Sequence[str] | None, program: str = "clfreport") -> Call:
    parser = _parser(program)
    words = _with_negative_values(sys.argv[1:] if arguments is None else arguments)
    options = parser.parse_intermixed_args(words, argparse.Namespace(readings={}, given=set()))
    if options.language:
        set_language(options.language)
    if program != "clfreport" and (
        options.output or options.require or options.explain or options.export or options.format
    ):
        parser.error("-o, --format, --export, --explain and --require are for clfreport")
    options.files = [name for pattern in options.files for name in _expanded(pattern)]
    for own in ([*(options.threshold or ()), *(options.tune or ())], options.area or (), options.score_direction or ()):
        if len(dict(own)) < len(own):
            parser.error("a model can be given one --threshold or --tune and one direction, and a class one --area")
    if "" in (options.tune_where or ()):
        parser.error("--tune-where needs a filter")
    if max(place or 0 for place in [None, *options.readings]) > len(options.files) or options.files.count("-") > 1:
        parser.error("--for-file must be one of the files' positions, and - can be given once")
    exports = [(_export(parser, options, path), path) for path in options.output or [None]]
    names: str | None = options.target_names
    names_file = None
    if names and (re.search(r"\.(txt|csv|names)$", names) or ("," not in names and Path(names[:255]).is_file())):
        names_file, names = Path(names), None
    options.target_names = names and _list(names)
    given = {name: getattr(options, name) for name in Request().choices()}
    choices = {name: tuple(x) if isinstance(x, list) else x for name, x in given.items() if x is not None}
    sources = tuple(
        replace(
            Source(tr("standard input"), data=sys.stdin.buffer.read()) if name == "-" else Source.at(name),
            options=ReadOptions(**options.readings.get(None, {}) | options.readings.get(place, {})),
        )
        for place, name in enumerate(options.files, 1)
    )
    request, tab = Request(gathered(sources)), None
    if is_analysis(sources[0]):
        from clfreport_gui.pipeline.saved import read_analysis, relocated

        saved = read_analysis(sources[0])
        request, tab = relocated(saved.request, [Path(name) for name in options.files[1:]]), saved.tab
        request = request.changed(readings=[replace(own, **options.readings.get(None, {})) for own in request.readings])
        choices = {
            name: value for name, value in choices.items() if value is not False or name in ("percent", "colour_bar")
        }
        if choices.keys() & {"threshold", "tune"}:
            choices = {"threshold": (), "tune": ()} | choices
    request = request.changed(**choices)
    if request.scope.group is not None and not request.scope.group_by:
        parser.error("--group needs --group-by")
    checks = options.require or ()
    return Call(request, exports, options.explain, options.curve_class, names_file, checks, tab, options.language)


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    if not re.search(r"[*?]", pattern) or os.path.lexists(pattern):
        return [pattern]
    import glob

    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207 - the pattern may be absolute


def _with_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take the value in `--labels -1,1` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _export(parser: argparse.ArgumentParser, options: argparse.Namespace, path: Path | None) -> Export:
    default = "text" if "text" in SUBJECTS[options.export or "report"] else "csv"
    file_format = options.format or (format_of(path.suffix) if path else default)
    if file_format is None:
        parser.error(
            f"the suffix of {path} names no format; use --format, or {', '.join(s for s, _ in FORMATS.values())}"
        )
    if path is None and file_format in ("png", "pdf", "xlsx", "docx") and sys.stdout.isatty():
        parser.error(f"{file_format} cannot be shown in a terminal; add -o FILE")
    groups_only = file_format == "csv" and options.group_by and options.group is None
    picture = "curves" if options.plot else "matrix"
    subject = options.export or (picture if file_format in IMAGES else "groups" if groups_only else "report")
    if file_format not in SUBJECTS[subject]:
        parser.error(f"{subject} can be exported as {', '.join(SUBJECTS[subject])}")
    return Export(subject, file_format, examples=options.examples)
