"""Regenerates the screenshots in resources/screenshots from the real window and the bundled examples."""

import os
import tempfile

from environment import ROOT, rerun_inside

if __name__ == "__main__":
    rerun_inside()

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from clfreport_gui.core.selection import Selection
from clfreport_gui.examples import EXAMPLES
from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.shell.main_window import MainWindow
from clfreport_gui.qt.shell.tasks import Task

FOLDER = ROOT / "resources" / "screenshots"


def settle(window: MainWindow) -> None:
    """Runs the event loop until nothing has been under way for a while."""
    quiet = 0
    while quiet < 5:
        loop = QEventLoop()
        QTimer.singleShot(40, loop.quit)
        loop.exec()
        drawn = all(view.is_up_to_date for view in window.findChildren(FigureView) if view.isVisible())
        quiet = (
            quiet + 1
            if drawn and not window.builder.isActive() and not any(task.running for task in window.findChildren(Task))
            else 0
        )


def take(name: str, example: str, *, tab: str = "matrix", cell: tuple[str, str] | None = None, **look: str) -> None:
    """`cell` is the label and the metric to select; `look` may give the theme and the language."""
    window = MainWindow()
    for key, value in ({"theme": "light", "language": "en"} | look).items():
        window.set_preference(key, value)
    window.resize(1200, 700)
    window.show()
    window.opener.open_example(next(item for item in EXAMPLES if item.file == example))
    settle(window)
    if cell:
        code = window.session.shown.predictions.classes.index(cell[0])
        window.session.select(Selection(code=code, metric=cell[1]))
    window.workspace.tabs.setCurrentWidget(getattr(window.workspace, tab))
    settle(window)
    window.grab().save(str(FOLDER / f"{name}.png"))
    window.close()


def main() -> None:
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}
    FOLDER.mkdir(exist_ok=True)
    app = QApplication([])
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        take("report", "land-cover.csv", cell=("grass", "recall"))
        take("report-zh", "land-cover.csv", cell=("grass", "recall"), language="zh_CN")
        take("samples", "shapes.csv")
        take("precision", "dogs.csv", cell=("dog", "precision"))
        take("curves", "spam-filters.csv", tab="curves", theme="dark")
        take("diagnosis", "diagnosis.csv", tab="curves")
        take("compare", "cross-validation.csv", tab="compare")
    app.quit()


if __name__ == "__main__":
    main()
