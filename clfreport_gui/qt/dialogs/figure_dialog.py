"""The style of an exported figure, beside a live preview of it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLocale, QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from clfreport_gui.core.terms import TERMS
from clfreport_gui.messages import UserError, tr
from clfreport_gui.qt.kit.dialog import Button, Dialog
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import Choice, holding, label, row
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import CELL_TITLES, PALETTE_TITLES, RANGES, FigureStyle, Request

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PREVIEW_PIXELS = 1400
_PER_INCH = {"cm": 2.54, "in": 1.0}
Drawn = tuple[
    bytes, tuple[float, float], tuple[str, str], tuple[str, ...]
]  # a PNG, its inches, its axes' titles, fonts


def _previewed(draw: Callable[[Request], "Figure"], request: Request) -> Drawn:
    from clfreport_gui.outputs.figures import figure_bytes, installed_fonts

    figure = draw(request)
    (width, height), axes = figure.get_size_inches().tolist(), figure.axes[0]
    figure.set_dpi(_PREVIEW_PIXELS / max(width, height))
    return figure_bytes(figure, "png"), (width, height), (axes.get_xlabel(), axes.get_ylabel()), installed_fonts()


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image, self.problem = QImage(), ""
        self.setMinimumSize(320, 280)
        self.setAccessibleName(tr("Preview"))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().line))
            room = QRectF(self.rect()).adjusted(12, 12, -12, -12)
            if self.problem or self.image.isNull():
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.problem)
                return
            target = QRectF(
                room.topLeft(), QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(room.center())
            pixels = (target.size() * self.devicePixelRatioF()).toSize()
            painter.drawImage(target, self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))


class FigureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        request: Request,
        subject: str,
        draw: Callable[[Request], "Figure"],
        chosen: Callable[[Request], None],
    ) -> None:
        super().__init__(parent, tr("Export the figure"), Button.Save | Button.Cancel | Button.Reset)
        self.request, self._draw, self.preview = request, draw, _Preview()
        self._unit = (
            "in" if QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "cm"
        )
        self._form = QFormLayout()
        self._add_titles()
        self._add_look(subject)
        self._add_size()
        controls = holding(self._form)
        controls.setFixedWidth(max(controls.sizeHint().width(), 330))
        body = row(self.preview, controls, spacing=4, grow=self.preview)
        self.fill(body, grow=body)
        self.resize(min(1040, parent.width()), min(620, parent.height()))
        self.task = Task(self, "figures")
        self.task.done.connect(self._show)
        self.task.failed.connect(self._refuse)
        self.buttons.button(Button.Save).setText(tr("Save…"))
        self.buttons.button(Button.Reset).clicked.connect(lambda: self._change(**vars(FigureStyle())))
        self.accepted.connect(lambda: chosen(self.request))
        self._change()

    def _add_titles(self) -> None:
        self.titles = {key: QLineEdit() for key in ("title", "x_title", "y_title")}
        for (key, edit), name in zip(
            self.titles.items(), (tr("&Title"), tr("Title &across"), tr("Title &down")), strict=True
        ):
            edit.textEdited.connect(lambda text, key=key: self._change(**{key: text or getattr(FigureStyle, key)}))
            self._form.addRow(name, edit)

    def _add_look(self, subject: str) -> None:
        say = TERMS[self.request.report.terms].say
        palettes, cells = ([(key, say(title)) for key, title in own.items()] for own in (PALETTE_TITLES, CELL_TITLES))
        self.colours = Choice(tr("Colours"), lambda key: self._change(palette=key), palettes)
        self.cells = Choice(tr("Values in the cells"), lambda key: self._change(cells=key), cells)
        self._form.addRow(tr("&Colours"), self.colours)
        self._form.addRow(tr("C&ells"), self.cells)
        self._form.setRowVisible(self.cells, subject == "matrix")
        names = {
            "percent": tr("As percentages"),
            "transpose": tr("Transpose"),
            "margins": tr("Totals and rates in the margins"),
            "colour_bar": tr("Colour bar"),
        }
        offered = {
            "matrix": names,
            "shares": ("percent", "transpose", "colour_bar"),
            "comparison": ("transpose", "colour_bar"),
            "curves": ("percent",),
        }
        self.boxes = {key: QCheckBox(names[key]) for key in offered.get(subject, ())}
        for key, box in self.boxes.items():
            box.clicked.connect(lambda _=False, key=key, box=box: self._change(**{key: box.isChecked()}))
            self._form.addRow("", box)
        self.face = Choice(tr("Font"), lambda name: self._change(font=name))
        self.face.setFixedWidth(150)
        self.points = self._number(tr("Font size"), RANGES["font_size"], lambda size: self._change(font_size=size))
        self._add_row(tr("&Font"), self.face, self.points)

    def _add_size(self) -> None:
        self.sides = [self._number(name, (0, 1000), self._resize_figure) for name in (tr("Width"), tr("Height"))]
        self.unit = Choice(tr("Unit"), self._choose_unit, [("cm", tr("cm")), ("in", tr("inches"))])
        self.unit.show_value(self._unit)
        self._add_row(tr("&Size"), self.sides[0], label("×"), self.sides[1], self.unit)
        self.fitted = QCheckBox(tr("Fit the size to the content"))
        self.fitted.clicked.connect(
            lambda: self._change(figure_size=None) if self.fitted.isChecked() else self._resize_figure()
        )
        self._form.addRow("", self.fitted)
        self.dpi = QSpinBox(minimum=int(RANGES["dpi"][0]), maximum=int(RANGES["dpi"][1]), singleStep=50)
        self.dpi.setKeyboardTracking(False)
        self.dpi.valueChanged.connect(lambda dpi: self._change(dpi=dpi))
        self._form.addRow(tr("Dots per &inch"), self.dpi)

    def _add_row(self, name: str, *parts: QWidget) -> None:
        holder = holding(row(*parts, None))
        holder.setFocusProxy(parts[0])
        self._form.addRow(name, holder)

    def _number(self, name: str, ends: tuple[float, float], changed: Callable[[float], object]) -> QDoubleSpinBox:
        box = QDoubleSpinBox(minimum=ends[0], maximum=ends[1], decimals=1, singleStep=0.5)
        box.setAccessibleName(name)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(changed)
        return box

    def _resize_figure(self, _: float = 0) -> None:
        least, most = RANGES["figure_size"]
        self._change(
            figure_size=tuple(min(max(side.value() / _PER_INCH[self._unit], least), most) for side in self.sides)
        )

    def _choose_unit(self, unit: str) -> None:
        self._unit = unit
        self._change()

    def _change(self, **changes: Any) -> None:
        request = self.request = self.request.changed(**changes)
        style, percent = request.figure, request.view.percent
        for key, edit in self.titles.items():
            if edit.text() != (text := getattr(style, key) or ""):
                edit.setText(text)
        states = vars(style) | {"percent": TERMS[request.report.terms].percent if percent is None else percent}
        for key, box in self.boxes.items():
            box.setChecked(states[key])
        if "margins" in self.boxes:
            self.boxes["percent"].setEnabled(style.margins or request.view.cells != "count")
        self.colours.show_value(style.palette)
        self.cells.show_value(request.view.cells)
        self.fitted.setChecked(style.figure_size is None)
        with QSignalBlocker(self.points), QSignalBlocker(self.dpi):
            self.points.setValue(style.font_size)
            self.dpi.setValue(style.dpi)
        self.task.start(partial(_previewed, self._draw, request), interrupt=False)

    def _show(self, drawn: Drawn) -> None:
        png, inches, titles, fonts = drawn
        self.preview.image, self.preview.problem = QImage.fromData(png), ""
        self.preview.update()
        self.buttons.button(Button.Save).setEnabled(True)
        self.face.offer([(None, tr("Standard")), *zip(fonts, fonts, strict=True)])
        self.face.show_value(self.request.figure.font)
        for key, title in zip(("x_title", "y_title"), titles, strict=True):
            self.titles[key].setPlaceholderText(title)
        for side, length in zip(self.sides, inches, strict=True) if not self.task.running else ():
            with QSignalBlocker(side):
                side.setValue(length * _PER_INCH[self._unit])

    def _refuse(self, error: UserError) -> None:
        self.preview.problem = str(error)
        self.preview.update()
        self.buttons.button(Button.Save).setEnabled(False)
