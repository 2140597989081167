"""The standard streams: output, messages and progress."""

import errno
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from clfreport_gui.messages import Remedy, UserError, tr
from clfreport_gui.outputs.command import command_line, options_for
from clfreport_gui.progress import observed

_OPTIONS_OF_EDITORS = {
    "columns": "--true COL --pred COL",
    "reading": "--encoding, --delimiter, --[no-]quotes, --skip-lines, --[no-]header, --sheet, --shape",
    "labels": "--map FROM=TO",
    "answers": "--export rows, --answer-pattern REGEX, --map-pred ANSWER=LABEL, --exact-labels",
    "locate": "clfreport ANALYSIS.clfreport FILE",
    "figure": "-o FILE.png",
    "order": "--labels A,B,C",
}


def tell(text: str) -> None:
    with suppress(OSError):  # there is nowhere else to say it
        print(text, file=sys.stderr)


def write_out(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except OSError as error:
        with suppress(OSError):  # or Python would fail again on what is left in the buffer
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has what it wanted. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise UserError(tr("The output could not be written ({cause}).", cause=error.strerror or error)) from error


def is_standard_input(path: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        return path.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    return False


def describe(text: str, remedies: Sequence[Remedy]) -> str:
    """The text, with the options that do what the window's buttons do."""
    from clfreport_gui.outputs.text import printable

    lines = [printable(text)]
    for remedy in remedies:
        options = _OPTIONS_OF_EDITORS.get(remedy.opens) if remedy.opens else command_line(options_for(remedy.changes))
        if options:
            lines.append(f"  {remedy.title.rstrip('…')}: {printable(options)}")
    return "\n".join(lines)


@contextmanager
def progress_line() -> Iterator[None]:
    """Shows how far long work has come, if a person is watching."""
    due, shown = time.monotonic() + 0.4, False

    def show(fraction: float | None) -> None:
        nonlocal due, shown
        if fraction is not None and time.monotonic() > due and sys.stderr.isatty():
            due, shown = time.monotonic() + 0.1, True
            print(f"\r{tr('Working…')} {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        with observed(show):
            yield
    finally:
        if shown:
            print(f"\r{'':20}\r", end="", file=sys.stderr, flush=True)
