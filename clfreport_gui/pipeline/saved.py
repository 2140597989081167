"""A saved analysis: versioned JSON with the files' relative paths, the resolved columns and every choice."""

import base64
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from clfreport_gui import __version__
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.versions import fingerprint_of
from clfreport_gui.messages import UserError, tr
from clfreport_gui.pipeline.decoding import choice_types, decoded
from clfreport_gui.pipeline.gathering import ANALYSIS_MARK
from clfreport_gui.request import DIRECTIONS, Request, Source
from clfreport_gui.schema import ReadOptions, Schema
from clfreport_gui.typed_matrix import TypedMatrix

VERSION = 1


@dataclass(frozen=True)
class Saved:
    request: Request
    tab: str | None = None  # of the window


@dataclass(frozen=True)
class _Stored:
    """A source as the file has it."""

    name: str
    options: ReadOptions
    path: str | None = None
    members: tuple[str, ...] = ()
    fingerprint: str | None = None
    text: str | None = None
    base64: str | None = None
    typed: TypedMatrix | None = None


def analysis_bytes(saved: Saved, folder: Path | None) -> bytes:
    """Paths are relative to `folder`, if there is one."""
    request = saved.request
    if request.view.images:
        request = request.changed(images=_written(Path(request.view.images), folder))
    document = {
        "format": ANALYSIS_MARK,
        "version": VERSION,
        "saved_by": __version__,
        "choices": request.choices(),
        "columns": request.schema and asdict(request.schema),
        "tab": saved.tab,
        "sources": [
            {key: own for key, own in asdict(_stored(source, folder)).items() if own} for source in request.sources
        ],
    }
    return json.dumps(document, ensure_ascii=False, indent=1).encode(errors="backslashreplace") + b"\n"


def _written(path: Path, folder: Path | None) -> str:
    path = path.parent.resolve() / path.name
    is_related = folder is not None and folder.resolve().anchor == path.anchor
    return (Path(os.path.relpath(path, folder.resolve())) if folder and is_related else path).as_posix()


def _located(written: str, folder: Path | None) -> Path:
    """What is not where it was is looked for beside the analysis."""
    home, written = folder or Path.cwd(), written.replace("\\", "/")
    path, beside = Path(os.path.normpath(home / written)), home / written.rpartition("/")[2]
    # Even looking at another computer's share would go to the network. Only a window's own caller may name one.
    if written.startswith(("//", "/??")) and path.anchor != home.anchor and folder:
        return beside
    if path.is_file() or path.is_dir():
        return path
    return beside if path.exists() or beside.exists() else path  # a device might never end


def _stored(source: Source, folder: Path | None) -> _Stored:
    stored = _Stored(source.name, source.options)
    if source.path is None:
        stored, data = (
            replace(stored, typed=source.opening if isinstance(source.opening, TypedMatrix) else None),
            source.data or b"",
        )
        try:
            return replace(stored, text=data.decode())
        except UnicodeDecodeError:
            return replace(stored, base64=base64.b64encode(data).decode())
    return replace(
        stored,
        path=_written(source.path, folder),
        members=tuple(member.relative_to(source.path).as_posix() for member in source.members),
        fingerprint=fingerprint_of(source),
    )


def read_analysis(source: Source) -> Saved:
    try:
        if source.path:
            limits.check_size(source.name, source.path.stat().st_size, limits.MAX_DOCUMENT_BYTES)
        document = json.loads(source.path.read_bytes() if source.path else source.data or b"")
        if document["format"] != ANALYSIS_MARK or decoded(int, document["version"], "version") < 1:
            raise ValueError("it is of another format")
        if document["version"] > VERSION:
            text = tr("{file} was saved by a newer version of the app. Update the app to open it.", file=source.name)
            raise UserError(text)
        return _from_document(document, source.path.resolve().parent if source.path else None)
    except OSError as error:
        raise UserError(tr("{file} cannot be opened ({cause}).", file=source.name, cause=error.strerror)) from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        text = tr(
            "{file} is damaged, or is no saved analysis ({cause}). Open its data instead.",
            file=source.name,
            cause=error,
        )
        raise UserError(text) from error


def decoded_choices(choices: Any) -> dict[str, Any]:
    """Raises ValueError or LookupError for any that this version doesn't have."""
    from clfreport_gui.core.metrics import METRICS, OPTIONAL

    types = choice_types()
    found = {name: decoded(types[name], value, name) for name, value in dict(choices).items()}
    if unknown := [key for key in found.get("metrics", ()) if key not in METRICS and key not in OPTIONAL]:
        raise ValueError(f"no metric {unknown[0]!r}; choose from {', '.join(OPTIONAL)}")
    if any(direction not in DIRECTIONS for _, direction in found.get("score_direction", ())):
        raise ValueError("score_direction must be high or low")
    for text in found.get("tune_where", ()):
        Filter.parse(text)
    return found


def _from_document(document: dict[str, Any], folder: Path | None) -> Saved:
    sources = tuple(_source(own, folder) for own in decoded(tuple[_Stored, ...], document["sources"], "sources"))
    request = Request(sources).changed(**decoded_choices(document["choices"]))
    if not sources:
        raise ValueError("it names no data")
    if request.view.images:
        request = request.changed(images=str(_located(request.view.images, folder)))
    if schema := decoded(Schema | None, document.get("columns"), "columns"):
        places = [schema.truth, *schema.other_truths, *filter(None, [schema.weight])]
        places += [place for model in schema.models for place in (model.labels, model.scores) if place]
        joined = {schema.truth.file, *(join.file for join in schema.joins)}
        is_whole = (
            schema.models and all(own.labels or own.scores for own in schema.models) and max(joined) < len(sources)
        )
        if not (
            is_whole
            and len(schema.readings) == len(sources)
            and all(own.columns and own.file in joined for own in places)
        ):
            raise ValueError("its columns don't fit its files")
        request = request.pinning(schema)
    return Saved(request, decoded(str | None, document.get("tab"), "tab"))


def _source(stored: _Stored, folder: Path | None) -> Source:
    if stored.path is None:
        data = (stored.text or "").encode() if stored.base64 is None else base64.b64decode(stored.base64)
        return Source(stored.name, None, data, stored.options, opening=stored.typed or object())
    path = _located(stored.path, folder)
    if any(Path(member).anchor or ".." in Path(member).parts for member in stored.members):
        raise ValueError("a file lies outside its folder")
    members = tuple(path / member for member in stored.members)
    return Source(
        stored.name, path, options=stored.options, members=members, fingerprint=stored.fingerprint or "unknown"
    )


def relocated(request: Request, paths: Sequence[Path]) -> Request:
    """With these in place of the files that are missing or, if none is, of the first ones."""
    sources = list(request.sources)
    missing = [place for place, own in enumerate(sources) if own.path and not own.path.exists()]
    places = missing if len(paths) <= len(missing) else range(len(sources))
    if len(paths) > len(places):
        raise UserError(tr("More files are given than the analysis has."))
    for place, path in zip(places, paths, strict=False):
        old = sources[place]
        members = tuple(path / member.relative_to(old.path) for member in old.members if old.path)
        # Models are named after their files, so with several the saved names stay.
        name = old.name if len(sources) > 1 else path.name
        sources[place] = replace(old, name=name, path=path.absolute(), data=None, members=members, opening=object())
    for place in missing[len(paths) :] if paths else ():
        if (old_path := sources[place].path) and (beside := paths[0].absolute().with_name(old_path.name)).exists():
            sources[place] = replace(sources[place], path=beside)
    return request.changed(sources=tuple(sources))


def check_replaceable(path: Path) -> None:
    """What this version cannot read may hold what it could not write again."""
    if path.is_file() and path.stat().st_size:
        try:
            read_analysis(Source.at(path))
        except UserError as error:
            text = tr("{file} is not overwritten: it is newer, damaged or no analysis. Choose another name.", file=path)
            raise UserError(text) from error


def with_remembered(request: Request, remembered: dict[str, Any]) -> Request:
    """With choices and `readings` as the settings keep them."""
    try:
        choices = dict(remembered)
        readings = decoded(tuple[ReadOptions, ...], choices.pop("readings"), "readings")
        return request.changed(readings=readings, **decoded_choices(choices))
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(str(error)) from error
