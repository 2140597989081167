"""Light and dark, and the language of Qt's own dialogs."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from clfreport_gui.messages import ASSETS, mark, set_language
from clfreport_gui.outputs.palette import DARK, LIGHT, Palette

THEMES = {"system": mark("Follow the system"), "light": mark("Light"), "dark": mark("Dark")}

_CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")

_STYLE = """
QMenuBar, QStatusBar {{ background: {window} }}
QStatusBar, QLabel[faint=true] {{ color: {faint_ink} }}
QStatusBar::item {{ border: none }}
QSplitter::handle {{ background: transparent }}
QFrame[card=true] {{ background: {paper}; border: 1px solid {line}; border-radius: 6px }}
QFrame[tone=notice] {{ background: {notice}; border-radius: 5px }}
QFrame[tone=aside] {{ background: {selected}; border-radius: 5px }}
QFrame[tone=error] {{ background: {alarm}; border-radius: 5px }}
#drop {{ background: {paper}; border: 2px dashed {line}; border-radius: 12px }}
QPushButton[link=true] {{ color: {accent}; border: 1px solid transparent; border-radius: 4px; padding: 2px 6px;
    text-align: left; background: transparent }}
QPushButton[link=true]:hover {{ text-decoration: underline }}
QPushButton[link=true]:focus {{ border-color: {accent} }}
QPushButton[link=true]:disabled {{ color: {faint_ink} }}
QPushButton[chip=true] {{ background: {selected}; border: 1px solid transparent; border-radius: 10px;
    padding: 2px 10px }}
QPushButton[chip=true]:hover, QPushButton[chip=true]:focus {{ border-color: {accent} }}
QPushButton[answer=true] {{ background: {paper}; border: 1px solid {line}; border-radius: 6px }}
QPushButton[answer=true]:hover {{ background: {selected} }}
QPushButton[answer=true]:focus {{ border-color: {accent} }}
QTableView {{ border: none; outline: 0; background: {paper} }}
QHeaderView {{ background: {paper} }}
QHeaderView::section {{ background: {paper}; color: {faint_ink}; border: none; border-bottom: 1px solid {line};
    padding: 3px 8px }}
QTableView::item {{ padding: 0 5px }}
QTableView::item:selected {{ background: {selected}; color: {ink} }}
QScrollBar {{ background: transparent; width: 11px; height: 11px }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 1px; min-width: 28px; min-height: 28px }}
QScrollBar::handle:horizontal {{ min-height: 0 }}
QScrollBar::handle:vertical {{ min-width: 0 }}
QScrollBar::handle:hover {{ background: {faint_ink} }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent }}
QAbstractScrollArea::corner {{ background: transparent }}
QCheckBox::indicator, QTableView::indicator {{ width: 12px; height: 12px; border: 1px solid {faint_ink};
    border-radius: 3px; background: {paper} }}
QCheckBox::indicator:disabled {{ border-color: {line} }}
QCheckBox::indicator:checked, QTableView::indicator:checked {{ background: #2f74c4; border-color: #2f74c4;
    image: url("{tick}") }}
QPushButton:checked {{ background: {selected}; border: 1px solid {accent}; border-radius: 3px; padding: 4px 8px }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0 }}
#options {{ background: {window}; border: 1px solid {faint_ink} }}
QSlider::groove {{ height: 4px; background: {line}; border-radius: 2px }}
QSlider::handle {{ width: 14px; margin: -5px 0; background: {accent}; border-radius: 7px }}
QSlider::handle:disabled {{ background: {line} }}
QSlider::handle:focus {{ background: {ink} }}
#summaries {{ border-top: 1px solid {line} }}
QTabBar::tab {{ background: transparent; color: {faint_ink}; padding: 5px 12px; border-bottom: 2px solid transparent }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent} }}
QTabBar::tab:selected:focus {{ color: {accent} }}
QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none }}
"""

_current = LIGHT


def colours() -> Palette:
    return _current


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def apply_theme(choice: str) -> None:
    global _current
    hints = QGuiApplication.styleHints()
    hints.setColorScheme(
        {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(choice, Qt.ColorScheme.Unknown)
    )
    dark = choice == "dark" or (choice == "system" and hints.colorScheme() == Qt.ColorScheme.Dark)
    _current = own = DARK if dark else LIGHT
    # The scheme alone does nothing on some platforms, so every colour is set.
    palette, role = QPalette(QColor(own.empty if dark else own.paper), QColor(own.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), own.paper),
        ((role.AlternateBase,), own.empty),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), own.ink),
        ((role.PlaceholderText,), own.faint_ink),
        ((role.Highlight,), own.selected),
        ((role.Link, role.Accent), own.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tinted(own.faint_ink, 0.6))
    app = _application()
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.format(**vars(own), tick=(ASSETS / "tick.svg").as_posix()))


def tinted(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply_language(choice: str) -> None:
    language = set_language(next(iter(QLocale.system().uiLanguages()), "en") if choice == "system" else choice)
    app = _application()
    for old in app.findChildren(QTranslator, options=Qt.FindChildOption.FindDirectChildrenOnly):
        app.removeTranslator(old)
        old.deleteLater()
    # Left to itself, Qt may fall back on Japanese letter forms, or on the first weight that it happened to load.
    font = app.font()
    chinese = list(filter(QFontDatabase.hasFamily, _CHINESE_FONTS))[:1] if language != "en" else []
    if (families := list(dict.fromkeys([*font.families()[:1], *chinese]))) != font.families():
        font.setFamilies(families)
        app.setFont(font)
    if language != "en":
        translator = QTranslator(app)
        translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        app.installTranslator(translator)
