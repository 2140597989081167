"""Text in any encoding, as UTF-8."""

import codecs
import io
import re
from collections.abc import Iterator

import pyarrow as pa

from clfreport_gui.inputs.read.store import Store, spooled
from clfreport_gui.messages import UserError, file_settings, tr
from clfreport_gui.progress import advance

# Labels have too few distinct characters to tell more encodings apart. Any other can be chosen.
_RECOGNISED = ["utf_16", "gb18030", "cp1252"]
_STEP = 4 << 20


def as_utf8(store: Store, encoding: str | None) -> tuple[Store, str]:
    """The text in UTF-8 with LF in its line ends, and the encoding that it had."""
    try:
        encoding = codecs.lookup(encoding or _encoding_of(store)).name
        b"a".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zlib
    except (LookupError, UnicodeError):
        raise UserError(tr("“{name}” is not a known text encoding.", name=encoding), file_settings()) from None
    head = store.read(0, 1 << 16)
    only_cr = b"\r" in head and head.count(b"\r") > 2 * head.count(b"\n")
    if encoding != "utf-8" or only_cr:
        store = spooled(store.name, _recoded(store, encoding, only_cr))
    if b"\0" in store.read(0, 4096):
        raise _not_text(store.name)
    return store, encoding


def _encoding_of(store: Store) -> str:
    """Text is UTF-8 unless some of it is not. The library is given those lines, wherever they stand.

    Given a whole file, it takes short UTF-8 labels such as "é" for GBK, and a late "ä" too.
    """
    if not (foreign := next(filter(None, store.scanned(_foreign_lines)), None)):
        return "utf-8"
    import charset_normalizer

    match = charset_normalizer.from_bytes(foreign, cp_isolation=_RECOGNISED, threshold=10).best()
    if match is None:
        raise _not_text(store.name)
    return match.encoding


def _foreign_lines(piece: bytes) -> bytes:
    lines = b"" if is_utf8(piece) else re.sub(rb"(?<![^\n])[\x01-\x09\x0b-\x7f]*+\n", b"", piece)
    return lines[: len(lines) & ~1] if lines.endswith(b"\n") else lines  # UTF-16 comes in pairs


def is_utf8(data: bytes) -> bool:
    offsets = pa.py_buffer(bytes(8) + len(data).to_bytes(8, "little"))
    try:  # Arrow checks several times faster than Python decodes
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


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


def _recoded(store: Store, encoding: str, only_cr: bool) -> Iterator[bytes]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=only_cr)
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
