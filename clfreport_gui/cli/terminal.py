"""Messages and progress on standard error."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clfreport_gui.messages import Remedy, tr
from clfreport_gui.outputs.command import command_line, options_for
from clfreport_gui.progress import observed

_OPTIONS_OF_EDITORS = {
    "columns": "--true COL --pred COL",
    "reading": "--encoding, --delimiter, --[no-]quotes, --skip-lines, --[no-]header, --sheet, --shape",
    "labels": "--map FROM=TO",
    "answers": "--export rows, --answer-pattern REGEX, --map-pred ANSWER=LABEL, --exact-labels",
    "order": "--labels A,B,C",
}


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
