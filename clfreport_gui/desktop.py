"""Adds the app to a Linux desktop's menu and "Open with", and removes it again."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from clfreport_gui import APP_NAME
from clfreport_gui.inputs.formats import FORMATS
from clfreport_gui.messages import ASSETS

_ENTRY = """[Desktop Entry]
Type=Application
Name={name}
Name[zh_CN]=分类报告
Comment=Precision, recall, F1 and the confusion matrix for a file of predictions
Comment[zh_CN]=查看预测文件的精确率、召回率、F1 分数和混淆矩阵
Exec={command} %F
Icon={icon}
Terminal=false
Categories=Science;DataVisualization;
Keywords=confusion;matrix;precision;recall;classifier;
MimeType={mime_types};
InitialPreference=0
StartupWMClass={name}
"""


def _places() -> tuple[Path, Path]:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return data / "applications" / "clfreport-gui.desktop", data / "icons/hicolor/scalable/apps/clfreport-gui.svg"


def _quoted(word: str) -> str:
    """The Exec key escapes twice: once for its quotes, and once more as a string."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%") + '"'


def _run(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def add() -> str:
    entry, icon = _places()
    mime_types = [mime_type for item in FORMATS for mime_type in item.mime_types]
    defaults = _default_apps(mime_types)
    command = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "clfreport_gui"]
    for path in (entry, icon):
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(ASSETS / "icon.svg", icon)
    values = {"command": " ".join(map(_quoted, command)), "icon": icon, "mime_types": ";".join(mime_types)}
    entry.write_text(_ENTRY.format(name=APP_NAME, **values), encoding="utf-8")
    _run("update-desktop-database", str(entry.parent))
    # Where the user never chose a default, the newest entry would become it. What opened CSV before still should.
    for mime_type, app in _default_apps(mime_types).items():
        if app == entry.name and defaults[mime_type] not in ("", entry.name):
            _run("gio", "mime", mime_type, defaults[mime_type])
            _run("xdg-mime", "default", defaults[mime_type], mime_type)
    return f"Added {entry}"


def _default_apps(mime_types: list[str]) -> dict[str, str]:
    def default(mime_type: str) -> str:
        answer = _run("gio", "mime", mime_type).partition("\n")[0] or _run("xdg-mime", "query", "default", mime_type)
        found = re.search(r"\S+\.desktop", answer)
        return found[0] if found else ""

    return {mime_type: default(mime_type) for mime_type in mime_types}


def remove() -> str:
    entry, icon = _places()
    for path in (entry, icon):
        path.unlink(missing_ok=True)
    _run("update-desktop-database", str(entry.parent))
    return f"Removed {entry}"
