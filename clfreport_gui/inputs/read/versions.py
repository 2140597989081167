"""The files behind a source, and whether they have changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.formats import ANALYSIS, IMAGE_SUFFIXES
from clfreport_gui.request import Source

_NO_DATA = (*ANALYSIS.suffixes, *IMAGE_SUFFIXES)
_HASHED_BYTES, _PLACES = 32 << 20, 64


class Version(NamedTuple):
    path: Path
    size: int
    time: int


def files_of(source: Source) -> Iterator[Path]:
    if source.members or not (source.path and source.path.is_dir()):
        yield from filter(Path.is_file, source.paths)
        return
    # A data set's images can be very many, so they are passed over by their names alone.
    for folder, inner, names in os.walk(source.path):
        inner[:] = [name for name in inner if name[0] not in "._"]
        kept = (
            name for name in names if name[0] not in "._" and name[:2] != "~$" and not name.lower().endswith(_NO_DATA)
        )
        yield from filter(Path.is_file, (Path(folder, name) for name in kept))


def versions_of(source: Source) -> frozenset[Version]:
    found = set()
    with suppress(OSError):  # a file can go at any moment
        for path in islice(files_of(source), limits.MAX_FILES + 1):
            status = path.stat()
            found.add(Version(path, status.st_size, status.st_mtime_ns))
    return frozenset(found)


def ends_a_line(version: Version) -> bool:
    with suppress(OSError), version.path.open("rb") as file:
        file.seek(max(version.size - 1, 0))
        return file.read(1) == b"\n"
    return False


def fingerprint_of(source: Source) -> str:
    """Of the sizes and the contents, which a copy keeps. Past 32 MB, of pieces from all over."""
    import hashlib

    versions, digest = sorted(versions_of(source), key=lambda own: own.path.as_posix()), hashlib.sha256()
    piece = max(_HASHED_BYTES // _PLACES // max(len(versions), 1), 64)
    for path, size, _ in versions:
        digest.update(f"{path.relative_to(source.path or path).as_posix()} {size} ".encode(errors="replace"))
        with path.open("rb") as file:
            for start in range(0, size, max(piece, size // _PLACES)):
                file.seek(start)
                digest.update(file.read(piece))
    return digest.hexdigest()[:32]
