"""Starts the window."""

import os
import sys

from clfreport_gui import __version__, system


def main() -> int:
    if sys.argv[1:] in (["-h"], ["--help"], ["--version"]):
        print(f"clfreport-gui {__version__}")
        print("usage: clfreport-gui [FILE ...]\n       clfreport-gui --add-to-menu | --remove-from-menu  (Linux)")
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

    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
