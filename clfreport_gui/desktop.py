"""Adds the app to a Linux desktop's menu and "Open with", and removes it again."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from clfreport_gui import APP_NAME
from clfreport_gui.inputs.read.formats import ANALYSIS, FORMATS
from clfreport_gui.messages import ASSETS

_ENTRY = """[Desktop Entry]
Type=Application
Name={name}
Name[zh_CN]=分类报告
Comment=Precision, recall, F1 and the confusion matrix for a file of predictions
Comment[zh_CN]=查看预测文件的精确率、召回率、F1 分数和混淆矩阵
TryExec={program}
Exec={command} %F
Icon={icon}
Terminal=false
Categories=Science;DataVisualization;
Keywords=confusion;matrix;precision;recall;classifier;
MimeType={mime_types};
InitialPreference=0
StartupWMClass={name}
"""
# "Open with" goes by type, and many desktops know none for these: (type, what it is a kind of, suffixes).
_NEW_TYPES = (
    (ANALYSIS.mime_types[0], "application/octet-stream", ANALYSIS.suffixes),
    ("application/vnd.apache.parquet", "application/octet-stream", (".parquet", ".pq")),
    ("application/vnd.apache.arrow.file", "application/octet-stream", (".feather", ".arrow")),
    ("application/x-ndjson", "text/plain", (".jsonl", ".ndjson")),
    ("application/x-npy", "application/octet-stream", (".npy",)),
    ("application/x-npz", "application/zip", (".npz",)),
)
_MIME_TYPES = sorted({*(name for item in FORMATS for name in item.mime_types), *(name for name, _, _ in _NEW_TYPES)})


def add() -> str:
    entry, icon, types = _places()
    try:
        _write(icon, (ASSETS / "icon.svg").read_text(encoding="utf-8"))
        _write(types, _type_definitions())
        _run("update-mime-database", str(types.parent.parent))
        defaults = {mime_type: _default_app(mime_type) for mime_type in _MIME_TYPES}
        _write(entry, _entry_text(icon))
    except OSError as error:
        sys.exit(f"Could not add the menu entry: {error}")
    _run("update-desktop-database", str(entry.parent))
    # Where the user never chose a default, the newest entry would become it. What opened CSV before still should.
    for mime_type, app in defaults.items():
        app = entry.name if mime_type in ANALYSIS.mime_types else app
        if app and _default_app(mime_type) != app:
            _run("gio", "mime", mime_type, app)
            _run("xdg-mime", "default", app, mime_type)
    return f"Added {entry}"


def remove() -> str:
    entry, _, types = places = _places()
    if not (present := [path for path in places if path.exists()]):
        return f"{APP_NAME} is not in the menu."
    try:
        for path in present:
            path.unlink()
    except OSError as error:
        sys.exit(f"Could not remove the menu entry: {error}")
    _run("update-desktop-database", str(entry.parent))
    _run("update-mime-database", str(types.parent.parent))
    return f"Removed {entry}"


def _places() -> tuple[Path, Path, Path]:
    """Of the entry, its icon and the definitions of types."""
    if sys.platform != "linux":
        sys.exit("Menu entries are for Linux. On this system, make a shortcut to the app.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share").absolute()
    return (
        data / "applications/clfreport-gui.desktop",
        data / "icons/hicolor/scalable/apps/clfreport-gui.svg",
        data / "mime/packages/clfreport-gui.xml",
    )


def _entry_text(icon: Path) -> str:
    # -P, so that a numpy.py beside the user's data is not imported.
    command = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "clfreport_gui"]
    if "%" in sys.executable:  # GLib looks for the program before it turns %% back into %
        command.insert(0, "env")
    return _ENTRY.format(
        name=APP_NAME,
        program=_escaped(sys.executable),
        command=_escaped(" ".join(map(_quoted, command))),
        icon=_escaped(str(icon)),
        mime_types=";".join(_MIME_TYPES),
    )


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):  # xdg-open doesn't understand quotes, so they are kept for need
        return word
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"'


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\")


def _type_definitions() -> str:
    lines = ['<?xml version="1.0"?>', '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">']
    for name, parent, suffixes in _NEW_TYPES:
        # Under the usual weight of 50, so that a desktop's own type for the suffix wins.
        globs = "".join(f'<glob pattern="*{suffix}" weight="40"/>' for suffix in suffixes)
        lines.append(f'  <mime-type type="{name}"><sub-class-of type="{parent}"/>{globs}</mime-type>')
    return "\n".join([*lines, "</mime-info>\n"])


def _default_app(mime_type: str) -> str:
    answer = _run("gio", "mime", mime_type).partition("\n")[0] or _run("xdg-mime", "query", "default", mime_type)
    found = re.search(r"\S+\.desktop", answer)
    return found[0] if found else ""


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _run(*command: str) -> str:
    """Its output, untranslated. A desktop may lack any of these programs."""
    if not shutil.which(command[0]):
        return ""
    english = os.environ | {"LC_ALL": "C", "LANGUAGE": "C"}
    return subprocess.run(command, capture_output=True, errors="replace", env=english, check=False).stdout.strip()
