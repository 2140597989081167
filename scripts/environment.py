"""Prepares `.venv` and the system for the other scripts. It needs nothing but Python."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def prepare(*extras: str) -> None:
    """Installs whatever is missing: Qt's system libraries, a Chinese font, the project and these extras."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the script that an older Python meets first
        sys.exit("Classification Report needs Python 3.11 or later.")
    prepare_system()
    stamp = VENV / "installed.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed, *present = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else [""]
    if installed == wanted and set(extras) <= set(present):
        return
    print("Installing into .venv; this takes a minute, once.", flush=True)
    if not (PYTHON.exists() and shutil.which("pip", path=PROGRAMS)):
        _create_venv()
    chosen = sorted({*extras, *present})
    project = f".[{','.join(chosen)}]" if chosen else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", project], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", ROOT / "clfreport_gui"])
    stamp.write_text(" ".join([wanted, *chosen]))


def rerun_inside(*extras: str) -> None:
    """Runs the calling script again with `.venv`'s Python, unless that or another prepared one is running."""
    if Path(sys.prefix).resolve() != VENV.resolve() and not os.environ.get("CLFREPORT_PREPARED"):
        prepare(*extras)
        sys.exit(subprocess.call([PYTHON, *sys.argv]))


def _create_venv() -> None:
    command = [sys.executable, "-m", "venv", "--clear", VENV]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        # Debian and Ubuntu ship Python without the part that makes environments.
        package = f"python3.{sys.version_info.minor}-venv"
        if shutil.which("apt-get"):
            _as_root([["apt-get", "update"], ["apt-get", "install", "-y", package]])
        if subprocess.call(command):
            sys.exit(f"Could not create .venv. On Debian or Ubuntu, run: sudo apt-get install {package}")


def prepare_system() -> None:
    sys.path.insert(0, str(ROOT))
    from clfreport_gui import system

    libraries, font = system.missing_libraries(for_x=True), system.lacks_chinese_font()
    if libraries or font:
        print(system.advice(libraries, font=font), flush=True)
        _as_root(system.install_commands(libraries, font=font))
        if system.missing_libraries(for_x=False):
            sys.exit("Qt cannot start until those are installed.")


def _as_root(commands: list[list[str]]) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    if not sudo or shutil.which("sudo"):
        for command in commands:
            subprocess.call([*sudo, *command], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
