"""Writes a file whole or not at all, and never over an input."""

import errno
import os
import shutil
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from clfreport_gui.messages import UserError, tr

_drafts: set[Path] = set()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = (
            tr("Make room on the disk, or choose another place.")
            if error.errno == errno.ENOSPC
            else tr("Check that its folder exists.")
            if error.errno == errno.ENOENT
            else tr("Close it in other programs, or choose another place.")
        )
        text = tr("{file} could not be written ({cause}).", file=path, cause=error.strerror or error)
        raise UserError(f"{text} {advice}") from error


def overwrites_input(path: Path) -> UserError:
    return UserError(tr("{file} is part of the input, which is never overwritten. Choose another name.", file=path))


def write_file(path: Path, pieces: Iterable[bytes], inputs: Sequence[Path]) -> None:
    with writing(path):
        target = path.resolve()
        for source in inputs:
            if source.exists() and (
                source.resolve() in target.parents or (target.exists() and target.samefile(source))
            ):
                raise overwrites_input(path)
        if path.is_char_device() or path.is_fifo():
            with path.open("wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(target, pieces)


def leave_no_drafts() -> None:
    """For a program's main thread: a signal that ends it takes any half-written file along."""

    def end(number: int, frame: object) -> None:
        for draft in list(_drafts):
            with suppress(OSError):
                draft.unlink()
        os._exit(128 + number)

    for name in ("SIGTERM", "SIGHUP", "SIGINT"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), end)


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    if target.exists():
        target.open("r+b").close()  # renaming would get past a read-only flag
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    _drafts.add(draft)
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
        _drafts.discard(draft)
