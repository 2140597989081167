"""Help and About."""

from html import escape

from PySide6.QtWidgets import QMessageBox, QTextBrowser, QWidget

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.core.metrics import METRICS, SUMMARIES
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.dialog import Button, Dialog


def show_guide(parent: QWidget) -> None:
    sections = {
        tr("Getting around"): {
            tr("Explain"): tr("Select any number in the report to see how it is worked out, and the rows behind it."),
            tr("Heatmap"): tr(
                "True classes run down and predictions across. Blue is right and orange is wrong, each on its own "
                "scale. Click a cell for its rows. Scroll or press + and - to zoom, drag to move, press 0 to reset."
            ),
            tr("Rename"): tr("Double-click a class in the report, or press F2."),
            tr("Compare"): tr("Drop another file of predictions on the report."),
        },
        tr("For each class"): {tr(metric.title): tr(metric.description) for metric in METRICS.values()},
        tr("Overall"): {tr(summary.title): tr(summary.description) for summary in SUMMARIES.values()},
    }
    page = QTextBrowser()
    page.setAccessibleName(tr("What the numbers mean"))
    page.setHtml(
        "".join(
            f"<h3>{escape(title)}</h3><table cellpadding=4>"
            + "".join(f"<tr><td width=150><b>{escape(term)}</b><td>{escape(text)}" for term, text in entries.items())
            + "</table>"
            for title, entries in sections.items()
        )
    )
    dialog = Dialog(parent, tr("What the numbers mean"), Button.Close)
    dialog.fill(page, grow=page)
    dialog.resize(700, 560)
    dialog.show()


def show_about(parent: QWidget) -> None:
    paragraphs = [
        tr("See, understand and export the classification report for a file of predictions."),
        tr("The numbers are scikit-learn's. Your data stays on this computer: the app uses no network."),
        tr("Built with Qt for Python (LGPL), NumPy, Apache Arrow, pandas, SciPy and Matplotlib."),
    ]
    text = f"<h3>{APP_NAME} {__version__}</h3>" + "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    QMessageBox.about(parent, APP_NAME, text)
