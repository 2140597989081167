"""Checks an .xls file's records. calamine sizes its memory by them, and aborts the program if that doesn't fit."""

import io
import struct

import olefile

_CELLS = frozenset({0x06, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E})  # each starts with its row and column
_SIZE, _MERGED, _STRINGS = 0x200, 0xE5, 0xFC
_ROWS, _COLUMNS = 1 << 16, 256


def check_records(data: bytes) -> None:
    """Raises ValueError or OSError for what the format does not allow."""
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            names = [name for name in ("Workbook", "Book") if file.exists(name)]
            stream = file.openstream(names[0]).read() if names else b""
    except (IndexError, OverflowError, struct.error) as error:
        raise ValueError(error) from error
    offset, header = 0, struct.Struct("<4H").unpack_from
    while offset + 16 <= len(stream):
        kind, length, _, column = header(stream, offset)
        if kind == 0x2F:  # what follows is encrypted, which calamine reports
            return
        if (
            column >= _COLUMNS
            if kind in _CELLS
            else not _is_possible(kind, stream[offset + 4 : offset + 4 + length], len(stream))
        ):
            raise ValueError("a cell lies outside the sheet")
        offset += 4 + length


def _is_possible(kind: int, record: bytes, size: int) -> bool:
    if kind == _SIZE and len(record) == 14:
        first_row, last_row, first_column, last_column = struct.unpack_from("<IIHH", record)
        return bool(first_row <= last_row <= _ROWS and first_column <= last_column <= _COLUMNS + 1)
    if kind == _STRINGS and len(record) >= 8:
        return int.from_bytes(record[4:8], "little") <= size
    return kind != _MERGED or not any(record[9::8])
