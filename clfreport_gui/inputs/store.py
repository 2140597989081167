"""A source's bytes, readable at any offset: unpacked if compressed, and as UTF-8 if text."""

import codecs
import io
import re
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import charset_normalizer

from clfreport_gui.inputs import limits
from clfreport_gui.messages import UserError, file_settings, tr
from clfreport_gui.progress import advance
from clfreport_gui.request import Source

# Smaller files are held in memory, so their rows stay on show whatever happens to the file.
_MOST_HELD = 32 << 20
_STEP = 4 << 20
_GUESSED_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_EVIDENCE_BYTES = 1 << 16
_BREAK = re.compile(rb'[\n,"]')


class Store:
    def __init__(self, name: str, content: Path | bytes | IO[bytes]) -> None:
        self.name = name
        self._content = content
        self._lock = threading.Lock()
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

    def read_lines(self, offset: int, least: int, end: int) -> bytes:
        """At least so many bytes, on to the end of their last line, but not past `end`."""
        with self.open() as file:
            file.seek(offset + least)
            rest = len(file.readline(limits.MAX_LINE_BYTES + 1))
            limits.check_line(self.name, rest)
            file.seek(offset)
            return file.read(min(least + rest, end - offset))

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
    return _spooled(source.name, _unpacked(store)) if packed else store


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


def _spooled(name: str, pieces: Iterable[bytes]) -> Store:
    file = tempfile.SpooledTemporaryFile(_MOST_HELD)  # noqa: SIM115 - it lives as long as the store
    try:
        for piece in pieces:
            file.write(piece)
            limits.check_size(name, file.tell(), limits.MAX_EXPANDED_BYTES)
    except BaseException:
        file.close()
        raise
    store = Store(name, file)
    weakref.finalize(store, file.close)
    return store


def as_utf8(store: Store, encoding: str | None) -> tuple[Store, str]:
    """The text in UTF-8 with no bare CR line ends, and the encoding it had."""
    try:
        encoding = codecs.lookup(encoding or _guess_encoding(store)).name
        b"a".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zlib
    except (LookupError, UnicodeError):
        raise UserError(tr("“{name}” is not a known text encoding.", name=encoding), file_settings()) from None
    head = store.read(0, _EVIDENCE_BYTES)
    if encoding != "utf-8" or head.count(b"\r") > 2 * head.count(b"\n"):
        store = _spooled(store.name, _recoded(store, encoding))
    if b"\0" in store.read(0, 4096):
        raise _not_text(store.name)
    return store, encoding


def _guess_encoding(store: Store) -> str:
    # Encodings agree on ASCII, so the evidence is the first stretch that has more.
    step = max(_EVIDENCE_BYTES, store.size // 64)
    stretches = (_stretch(store, offset) for offset in range(0, store.size, step))
    evidence = next((stretch for stretch in stretches if not stretch.isascii()), b"")
    matches = charset_normalizer.from_bytes(
        evidence, cp_isolation=_GUESSED_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise _not_text(store.name)
    return next((match for match in matches if match.encoding == "utf_8"), matches[0]).encoding


def _stretch(store: Store, offset: int) -> bytes:
    """From one break between words to another, so that no character is cut."""
    data = store.read(offset, 2 * _EVIDENCE_BYTES)
    start = _BREAK.search(data) if offset else None
    stop = _BREAK.search(data, _EVIDENCE_BYTES)
    return data[start.end() if start else 0 : stop.end() + data.startswith(codecs.BOM_UTF16_LE) if stop else None]


def _not_text(name: str) -> UserError:
    return UserError(
        tr(
            "{file} is not text or any other format of predictions. Save the labels as CSV or, "
            "if it is text, choose its encoding.",
            file=name,
        ),
        file_settings(),
    )


def wrong_encoding(name: str, line: int, encoding: str) -> UserError:
    return UserError(
        tr(
            "{file} is not {encoding} text near line {line}. Choose its encoding.",
            file=name,
            encoding=encoding.upper(),
            line=line,
        ),
        file_settings(),
    )


def _recoded(store: Store, encoding: str) -> Iterator[bytes]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    for offset in range(0, store.size, _STEP):
        advance(offset / store.size)
        try:
            piece = decoder.decode(store.read(offset, _STEP), offset + _STEP >= store.size).encode()
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise wrong_encoding(store.name, line + before.count(b"\n"), encoding) from error
        line += piece.count(b"\n")
        yield piece
