"""`clfreport`: arguments, through the pipeline, to a terminal or files."""

import gc
import io
import locale
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from clfreport_gui.cli.arguments import Call, parse
from clfreport_gui.cli.terminal import describe, progress_line
from clfreport_gui.messages import UserError, set_language, tr
from clfreport_gui.request import Source


def run() -> NoReturn:
    """The installed command. It is over too soon for collecting garbage or unloading libraries to pay."""
    gc.disable()
    status = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Starting BLAS's threads takes longer than anything that we ask of it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    set_language(os.environ.get("LANGUAGE") or locale.getlocale()[0] or "en")
    try:
        _run(parse(arguments))
    except UserError as error:
        print(f"clfreport: {describe(str(error), error.remedies)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _run(call: Call) -> None:
    from clfreport_gui.inputs.read.names import read_names
    from clfreport_gui.pipeline.analysis import analyse
    from clfreport_gui.pipeline.browsing.lookups import class_code, explanation_text
    from clfreport_gui.pipeline.exporting.exports import export, render

    request = call.request
    if call.names_file:
        request = request.changed(target_names=read_names(Source.at(call.names_file)))
    with progress_line():
        analysis = analyse(request)
    for notice in analysis.notices:
        print(tr("Notice: {text}", text=describe(notice.text, notice.remedies)), file=sys.stderr)
    code = None if call.curve_class is None else class_code(analysis, call.curve_class)
    explanation = None if call.explain is None else explanation_text(analysis, call.explain)
    for what, path in call.exports:
        with progress_line():
            if path:
                export(analysis, replace(what, code=code), path, call.names_file)
            else:
                sys.stdout.buffer.writelines(render(analysis, replace(what, code=code)))
                sys.stdout.buffer.flush()
    if explanation:
        # Beside JSON or CSV, prose on standard output would spoil them for the program that reads them.
        plain = all(path or what.format == "text" for what, path in call.exports)
        print(f"\n{explanation}", file=sys.stdout if plain else sys.stderr, flush=True)
