"""What `evaluate` returns."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clfreport_gui import system
from clfreport_gui.api.keywords import choices_of
from clfreport_gui.messages import UserError, untranslated
from clfreport_gui.outputs.report_sheets import report_sheet
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import exports
from clfreport_gui.pipeline.exporting.formats import FORMATS, IMAGES, SUBJECTS, Export, format_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Report:
    """Printed, it is the command line's text. In a notebook it shows its tables and heatmap."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each class and average, unrounded. With several models, the index starts with the model."""
        import pandas as pd

        with untranslated():
            frames = {own.name: _frame(report_sheet(own)) for own in self._analysis.results}
        return next(iter(frames.values())) if len(frames) == 1 else pd.concat(frames, names=["model"])

    @property
    def confusion(self) -> "pd.DataFrame":
        """True classes down and predictions across. For multilabel data, the columns are tp, fp, fn and tn."""
        import pandas as pd

        matrix = self._analysis.matrix
        amounts = matrix.dense(matrix.amounts)
        index = pd.Index(matrix.row_names, name="label" if matrix.multilabel else "true")
        columns = (
            pd.Index([own.lower() for own in matrix.column_names])
            if matrix.multilabel
            else pd.Index(matrix.column_names, name="predicted")
        )
        return pd.DataFrame(
            amounts if self._analysis.result.report.counts.weighted else amounts.astype(int), index, columns
        )

    @property
    def notices(self) -> list[str]:
        """What was left out, reinterpreted or is in doubt."""
        return [notice.text for notice in self._analysis.notices]

    def to_dict(self) -> dict[str, Any]:
        """The command line's JSON."""
        document: dict[str, Any] = json.loads(self._rendered("json"))
        return document

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws the heatmap on `ax`, or on a new figure. `style` takes the figure's options, such as `title`."""
        from clfreport_gui.pipeline.exporting.figures import heatmap_on

        def new_figure(**looks: Any) -> "Figure":
            from matplotlib import pyplot  # noqa: TID251 - the caller's notebook, or plt.show(), finds it there

            return pyplot.figure(**looks)

        return heatmap_on(self._styled(style), ax or new_figure)

    def save(self, path: "str | os.PathLike[str]", export: str | None = None, **style: Any) -> None:
        """Writes the format that the suffix names. `export` is as `--export`, and `style` as for `plot`."""
        if (file_format := format_of(Path(path).suffix)) is None:
            raise ValueError(f"The suffix names no format. Use one of {', '.join(own for own, _ in FORMATS.values())}.")
        analysis = self._styled(style)
        subject = export or (
            ("curves" if analysis.request.view.plot else "matrix") if file_format in IMAGES else "report"
        )
        if file_format not in SUBJECTS.get(subject, ()):
            subjects = ", ".join(key for key, own in SUBJECTS.items() if file_format in own)
            raise ValueError(f"As {file_format}, export one of {subjects}.")
        exports.export(analysis, Export(subject, file_format), Path(path))

    def show(self) -> None:
        """Opens the window on this report, in a process of its own, and returns at once."""
        if problem := system.why_no_window():
            raise UserError(problem)
        # A notebook's backend for matplotlib means nothing there, and the package may be on no path but ours.
        variables = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        start = "import sys; sys.path.append(sys.argv.pop(1)); from clfreport_gui.__main__ import main; main()"
        window = subprocess.Popen(
            [sys.executable, "-P", "-c", start, str(Path(__file__).parents[2]), "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=variables,
            start_new_session=True,  # so that it outlives the caller, and an interrupt of the kernel
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
            | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        threading.Thread(target=window.wait, daemon=True).start()
        assert window.stdin
        with window.stdin as pipe:
            pipe.write(exports.saved_bytes(self._analysis, None))

    def _styled(self, style: dict[str, Any]) -> Analysis:
        request = self._analysis.request
        if unknown := style.keys() - {*request.look, *vars(request.figure), "plot"}:
            raise TypeError(
                f"{min(unknown)!r} is no option of a figure. Choose from {', '.join(request.look)}, or a title."
            )
        return replace(self._analysis, request=request.changed(**choices_of(style)))

    def _rendered(self, file_format: str) -> str:
        return b"".join(exports.render(self._analysis, Export("report", file_format))).decode()

    def __repr__(self) -> str:
        return self._rendered("text")

    def _repr_html_(self) -> str:
        return exports.notebook_html(self._analysis)


def _frame(sheet: Sheet) -> "pd.DataFrame":
    import pandas as pd

    flat = sheet.flat()
    frame = pd.DataFrame(
        [row[1:] for row in flat.rows], [row[0] for row in flat.rows], [own.key for own in flat.headings[1:]], float
    )
    return frame.rename_axis("class")
