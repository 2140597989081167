"""Starts the window."""

import os
import sys
from functools import partial
from typing import TYPE_CHECKING

from clfreport_gui import __version__, system
from clfreport_gui.messages import UserError

if TYPE_CHECKING:
    from clfreport_gui.qt.shell.main_window import MainWindow


def main() -> int:
    if sys.argv[1:] in (["-h"], ["--help"], ["--version"]):
        print(f"clfreport-gui {__version__}")
        print("usage: clfreport-gui [FILE ...] [the options of clfreport, except those for output]")
        print("       clfreport-gui --add-to-menu | --remove-from-menu  (Linux)")
        return 0
    if sys.argv[1:] in (["--add-to-menu"], ["--remove-from-menu"]):
        from clfreport_gui import desktop

        print(desktop.add() if sys.argv[1] == "--add-to-menu" else desktop.remove())
        return 0
    if problem := system.why_no_window():
        print(problem, file=sys.stderr)
        return 1
    # Starting BLAS's threads takes longer than anything that we ask of it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from clfreport_gui.qt.shell.application import run

    if not any(word.startswith("-") or "*" in word for word in sys.argv[1:]):
        return run(lambda window: window.opener.open_paths(sys.argv[1:]))
    from clfreport_gui.cli.arguments import parse

    try:
        call = parse(sys.argv[1:], "clfreport-gui")
        request = call.with_names()
    except UserError as error:
        return run(partial(_refuse, error))
    return run(lambda window: window.session.restore(request, call.tab), call.language)


def _refuse(error: UserError, window: "MainWindow") -> None:
    window.show_error(error)


if __name__ == "__main__":
    sys.exit(main())
