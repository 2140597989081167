"""Gathers the licences of everything that the bundle carries into one file."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from bundle_contents import libraries
from environment import ROOT

NAME = "THIRD-PARTY-NOTICES.txt"
_QT = """Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors, and are used under
the GNU Lesser General Public License, version 3, which follows. They are separate shared libraries in the PySide6
and shiboken6 folders, which you may replace with your own builds.
Source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
Third-party code inside Qt, with its licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def write(folder: Path, system_libraries: Iterable[Path]) -> Path:
    # PyInstaller is here for its bootloader, which is part of each executable.
    packages = [*libraries(), metadata.distribution("pyinstaller")]
    sections = [_python(), *map(_package, packages), _qt(), *_system(system_libraries)]
    parts = ["Classification Report includes the following software.", "\n".join(title for title, _ in sections)]
    parts += [f"{'=' * 100}\n{title}\n{'=' * 100}\n\n{text}" for title, text in sections]
    (folder / NAME).write_text("\n\n".join(parts), encoding="utf-8")
    return folder / NAME


def _joined(paths: Iterable[Path]) -> str:
    return "\n\n".join(dict.fromkeys(path.read_text("utf-8", "replace") for path in paths if path.is_file()))


def _python() -> tuple[str, str]:
    text = _joined(Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return f"Python {platform.python_version()}", text or "See https://docs.python.org/3/license.html"


def _package(package: metadata.Distribution) -> tuple[str, str]:
    title = f"{package.name} {package.version}"
    if re.match("pyside6|shiboken6", package.name, re.IGNORECASE):  # their wheels hold no licence text
        return title, "See Qt, below."
    named = re.compile(r"(^|/)(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
    if not (text := _joined(Path(file.locate()) for file in package.files or () if named.search(file.as_posix()))):
        sys.exit(f"{title} comes with no licence text, so it cannot be bundled.")
    return title, text


def _qt() -> tuple[str, str]:
    texts = ROOT / "resources" / "bundle" / "licences"
    return "Qt", f"{_QT}\n\n{_joined([texts / 'LGPL-3.0.txt', texts / 'GPL-3.0.txt'])}"


def _system(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for path in sorted(paths):
        if not (text := _joined(_system_licences(path))):
            print(f"Warning: found no licence text for {path}. Add it before passing the bundle on.", file=sys.stderr)
        yield path.name, text


def _system_licences(library: Path) -> list[Path]:
    def ask(*command: str) -> list[str]:
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()

    if shutil.which("dpkg"):
        owners = ask("dpkg", "--search", f"*/{library.resolve().name}")
        return [Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in owners]
    return [Path(line) for line in ask("rpm", "-qfL", str(library))] if shutil.which("rpm") else []
