"""Writes a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from clfreport_gui.messages import UserError, tr


def write_file(path: Path, pieces: Iterable[bytes], inputs: Sequence[Path]) -> None:
    try:
        target = path.resolve()
        for source in inputs:
            if source.exists() and (
                source.resolve() in target.parents or (target.exists() and target.samefile(source))
            ):
                raise UserError(
                    tr("{file} is part of the input, which is never overwritten. Choose another name.", file=path)
                )
        if path.is_char_device() or path.is_fifo():
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(target, pieces)
    except OSError as error:
        raise UserError(
            tr(
                "{file} could not be written ({cause}). Close it in other programs, or choose another place.",
                file=path,
                cause=error.strerror or error,
            )
        ) from error


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    if target.exists():
        target.open("r+b").close()  # renaming would get past a read-only flag
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
