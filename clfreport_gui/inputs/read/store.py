"""A source's bytes, readable at any offset, and unpacked if compressed."""

import io
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

import numpy as np

from clfreport_gui.inputs.read import limits
from clfreport_gui.messages import UserError, tr
from clfreport_gui.progress import advance, side_by_side
from clfreport_gui.request import Source

# Smaller files are held in memory, so their rows stay on show whatever happens to the file.
_MOST_HELD = 32 << 20
_STEP = 4 << 20
_T = TypeVar("_T")


class Store:
    def __init__(self, name: str, content: Path | bytes | IO[bytes]) -> None:
        self.name = name
        self._content = content
        self._lock = threading.Lock()
        self._line_ends = [0]  # before each step
        if isinstance(content, Path):
            self._version = _version(content)
            self.size = self._version[0]
        else:
            self.size = len(content) if isinstance(content, bytes) else content.tell()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self._content, bytes):
            yield io.BytesIO(self._content)
        elif isinstance(self._content, Path):
            if not self._content.exists() or _version(self._content) != self._version:
                raise UserError(tr("{file} has changed since it was opened. Reload it.", file=self.name))
            with self._content.open("rb") as file:
                yield file
        else:
            with self._lock:
                self._content.seek(0)
                yield self._content

    def read(self, offset: int, length: int) -> bytes:
        with self.open() as file:
            file.seek(offset)
            return file.read(length)

    def spans(self, offset: int, least: int) -> Iterator[tuple[int, int]]:
        while offset < self.size:
            advance()
            with self.open() as file:
                file.seek(offset + least)
                length = min(least + len(file.readline(limits.MAX_DOCUMENT_BYTES)), self.size - offset)
            yield offset, length
            offset += length

    def pieces(self, offset: int = 0, least: int = _STEP) -> Iterator[bytes]:
        """The rest of the text, in runs of whole lines."""
        return (self.read(*span) for span in self.spans(offset, least))

    def scanned(self, work: Callable[[bytes], _T], offset: int = 0) -> Iterator[_T]:
        """What `work` makes of each of those runs, several at a time."""
        if self.size <= _STEP:
            return map(work, self.pieces(offset))
        return side_by_side(lambda span: work(self.read(*span)), self.spans(offset, _STEP))

    def after_lines(self, offset: int, lines: int) -> int:
        with self.open() as file:
            file.seek(offset)
            for _ in range(lines):
                if not file.readline():
                    break
            return file.tell()

    def line_at(self, offset: int) -> int:
        """Lines are counted only when someone asks for one."""

        def line_ends(start: int, length: int) -> int:
            return int(np.count_nonzero(np.frombuffer(self.read(start, length), np.uint8) == ord("\n")))

        steps, known = offset // _STEP, list(self._line_ends)
        for step in range(len(known) - 1, steps):
            advance()
            known.append(known[-1] + line_ends(step * _STEP, _STEP))
        self._line_ends = known
        return known[steps] + line_ends(steps * _STEP, offset % _STEP) + 1

    def whole(self) -> bytes:
        limits.check_size(self.name, self.size, limits.MAX_DOCUMENT_BYTES)
        return self.read(0, self.size)


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def damaged(name: str, cause: object) -> UserError:
    return UserError(tr("{file} is damaged or cut short ({cause}). Save or copy it again.", file=name, cause=cause))


def open_store(source: Source) -> Store:
    if source.path is None:
        store = Store(source.name, source.data or b"")
    elif source.path.stat().st_size > _MOST_HELD:
        store = Store(source.name, source.path)
    else:
        store = Store(source.name, source.path.read_bytes())
    start = store.read(0, 32)
    if start.startswith(b"version https://git-lfs"):
        raise UserError(tr("{file} is only a Git LFS pointer. Fetch the data with “git lfs pull”.", file=source.name))
    packed = start.startswith(b"\x1f\x8b") or (start.startswith(b"PK") and source.name.lower().endswith(".zip"))
    return spooled(source.name, _unpacked(store)) if packed else store


def _packed_file(name: str, packed: IO[bytes]) -> IO[bytes] | io.BufferedIOBase:
    import gzip

    if not name.lower().endswith(".zip"):
        return gzip.GzipFile(fileobj=packed)
    archive = zipfile.ZipFile(packed)
    members = [item for item in archive.infolist() if not item.is_dir() and not item.filename.startswith("__MACOSX")]
    if len(members) != 1 or members[0].flag_bits & 1:
        raise UserError(tr("{file} is locked, or holds several files. Unpack it first.", file=name))
    return archive.open(members[0])


def _unpacked(store: Store) -> Iterator[bytes]:
    lines = unbroken = 0
    try:
        with store.open() as packed, _packed_file(store.name, packed) as file:
            while piece := file.read(_STEP):
                advance(packed.tell() / store.size)
                ends = piece.count(b"\n") or piece.count(b"\r")
                lines, unbroken = lines + ends, 0 if ends else unbroken + len(piece)
                limits.check_shape(store.name, rows=lines)
                limits.check_size(store.name, unbroken, limits.MAX_DOCUMENT_BYTES)
                yield piece
    except (EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(store.name, error) from error


def spooled(name: str, pieces: Iterable[bytes]) -> Store:
    file = tempfile.SpooledTemporaryFile(_MOST_HELD)  # noqa: SIM115 - it lives as long as the store
    try:
        for piece in pieces:
            try:
                file.write(piece)
                file.flush()
            except OSError as error:
                text = tr(
                    "{file} has to be unpacked first, and the temporary folder {folder} cannot take it ({cause}). "
                    "Make room there, or set TMPDIR to another.",
                    file=name,
                    folder=tempfile.tempdir or "",
                    cause=error.strerror or error,
                )
                raise UserError(text) from error
            limits.check_size(name, file.tell(), limits.MAX_EXPANDED_BYTES)
    except BaseException:
        with suppress(OSError):
            file.close()
        raise
    store = Store(name, file)
    weakref.finalize(store, file.close)
    return store
