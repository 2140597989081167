"""The parts of files' paths that differ, as columns: `knn/seed_0/fold1.csv` gives a model, a seed and a fold."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.cells import common_start

_NUMBERED = re.compile(r"([A-Za-z]+?|[⺀-鿿]+?)(?<![a-z][A-Z])[_\- =]?(\d+)")
_WORD = re.compile(r"[^_\-. ]+")
_RUNS_IN_PATHS = {"split": "split", "s": "seed", "version": "run"}
_SETTING = re.compile(r"([^\W\d_][^=,]*)=([^=,]*)")
_TIME = re.compile(r"\d{4}-?\d\d-?\d\d(?:[_T -]?\d\d[-:]?\d\d(?:[-:]?\d\d)?)?|\d{9,}")
_STAGES = ("training", "validation", "held out")


def is_spark_part(path: str) -> bool:
    return PurePosixPath(path).name.startswith("part-")


def path_columns(paths: Sequence[str]) -> dict[str, list[str]]:
    """Each column's value for each path. The paths are relative, with forward slashes."""
    found = [_parts(path) for path in paths]
    columns: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for own in found for key in own):
        values = [own.get(key, "") for own in found]
        if isinstance(key, str):
            if len(set(values)) > 1 or f"{key}=" in paths[0]:
                columns[key] = values
        elif len(set(values)) > 1 and not any(_follows(values, other) for other in columns.values()):
            values = _without_shared_words(values)
            name = _name_for(values)
            columns[name if name not in columns else f"{name} {len(columns) + 1}"] = values
    return columns


def names_runs(paths: Sequence[str]) -> bool:
    """Whether each path has a fold or a seed, and not all the same one."""
    return any(hints(name).says("fold", "repeat") and all(values) for name, values in path_columns(paths).items())


def lacking_a_fold(paths: Sequence[str]) -> set[str]:
    """Beside files for each fold, one without is their sum or a summary."""
    folds = (values for name, values in path_columns(paths).items() if hints(name).only("fold"))
    return {
        path
        for values in folds
        if 2 * sum(map(bool, values)) > len(values)
        for path, value in zip(paths, values, strict=True)
        if not value
    }


def _parts(path: str) -> dict[str | int, str]:
    """What has no name of its own is known by its depth."""
    *folders, file = path.split("/")
    stem = "" if is_spark_part(file) else re.sub(r"(\.[A-Za-z]\w{0,7})?(\.gz|\.zip)?$", "", file, count=1)
    parts: dict[str | int, str] = {}

    def run(match: re.Match[str]) -> str:
        word = match[1].lower()
        if not hints(word).only("fold", "repeat") and word not in _RUNS_IN_PATHS:
            return match[0]
        parts[_RUNS_IN_PATHS.get(word, word)] = match[2].lstrip("0") or "0"
        return ""

    def stage(match: re.Match[str]) -> str:
        if "split" in parts or not hints(match[0].replace("集", "")).only(*_STAGES):
            return match[0]
        parts["split"] = match[0]
        return ""

    for depth, piece in reversed([*enumerate(folders), (-1, stem)]):
        if depth >= 0 and 0 < len(settings := _SETTING.findall(piece)) == piece.count("="):
            parts |= {key: "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in settings}
        else:
            rest = _WORD.sub(stage, _NUMBERED.sub(run, piece))
            rest = rest if rest == piece else _TIME.sub("", rest)  # when a run began says nothing more
            parts[depth] = re.sub(r"([_\-. ])[_\-. ]+", r"\1", rest).strip("_-. ,")
    return dict(
        sorted(
            parts.items(), key=lambda item: path.lower().find(item[1].lower() if isinstance(item[0], int) else item[0])
        )
    )


def _follows(values: Sequence[str], other: Sequence[str]) -> bool:
    """As the file's name does in knn/knn_predictions.csv."""
    return len(set(zip(values, other, strict=True))) == len(set(other)) == len(set(values))


def _without_shared_words(values: Sequence[str]) -> list[str]:
    start = re.sub(r"[^_\-. ]*$", "", common_start(values))
    end = re.sub(r"[^_\-. ]*$", "", common_start([value[len(start) :][::-1] for value in values]))
    short = [value[len(start) : len(value) - len(end)] for value in values]
    return list(values) if all(map(str.isdigit, short)) and hints(start).says("model") else short


def _name_for(values: Sequence[str]) -> str:
    if len({re.sub(r"\d+", "", value) for value in values}) == 1 and not hints(values[0]).says("model"):
        return "part"
    return "model" if any(hints(value).says("model") for value in set(values)) else "source"
