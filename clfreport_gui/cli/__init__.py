"""`clfreport`: arguments, through the pipeline, to a terminal or files."""

import gc
import io
import locale
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from clfreport_gui.cli.arguments import Call, parse
from clfreport_gui.cli.terminal import describe, is_standard_input, progress_line, tell, write_out
from clfreport_gui.messages import UserError, set_language, tr
from clfreport_gui.outputs.files import leave_no_drafts, overwrites_input
from clfreport_gui.pipeline.exporting.formats import IMAGES


def run() -> NoReturn:
    """The installed command. It is over too soon for collecting garbage or unloading libraries to pay."""
    gc.disable()
    leave_no_drafts()
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Starting BLAS's threads takes longer than anything that we ask of it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    set_language(os.environ.get("LANGUAGE") or locale.getlocale()[0] or "en")
    try:
        return _run(parse(arguments))
    except UserError as error:
        tell(f"clfreport: {describe(str(error), error.remedies)}")
        return 1
    except KeyboardInterrupt:
        return 130


def _run(call: Call) -> int:
    from clfreport_gui.inputs.shape.counted import OnlyShares
    from clfreport_gui.pipeline.analysis import analyse
    from clfreport_gui.pipeline.browsing.lookups import class_code, explanation_text
    from clfreport_gui.pipeline.exporting.exports import export, export_shares, render

    for _, path in call.exports:
        if path and is_standard_input(path):
            raise overwrites_input(path)
    try:
        with progress_line():
            analysis = analyse(call.with_names())
    except OnlyShares as shares:
        if call.checks or not all(
            path and what.subject == "matrix" and what.format in IMAGES for what, path in call.exports
        ):
            raise
        for what, path in call.exports:
            export_shares(shares, call.request, what.format, path or Path())
        return 0
    for notice in analysis.notices:
        tell(tr("Notice: {text}", text=describe(notice.text, notice.remedies)))
    code = None if call.curve_class is None else class_code(analysis, call.curve_class)
    explanation = None if call.explain is None else explanation_text(analysis, call.explain)
    for what, path in call.exports:
        with progress_line():
            if path:
                export(analysis, replace(what, code=code, tab=call.tab), path, call.names_file)
            else:
                write_out(render(analysis, replace(what, code=code)))
    # Beside JSON or CSV, prose on standard output would spoil them for the program that reads them.
    if explanation and all(path or what.format == "text" for what, path in call.exports):
        write_out([f"\n{explanation}\n".encode()])
    elif explanation:
        tell(f"\n{explanation}")
    failures = [text for check in call.checks if (text := check.failure(analysis))]
    for text in failures:
        tell(f"clfreport: {describe(text, ())}")
    return 3 if failures else 0
