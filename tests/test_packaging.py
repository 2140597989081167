"""A wheel and an install from a git URL, each used outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.examples import EXAMPLES
from clfreport_gui.messages import ASSETS

ROOT = Path(__file__).resolve().parent.parent
CHINESE = re.compile("[\u4e00-\u9fff]")

# Starts the window as its command does, and describes it once it shows a report.
WATCH_WINDOW = """
import json, os, sys
from importlib.metadata import entry_points
from PySide6.QtWidgets import QApplication
from clfreport_gui.qt.shell.main_window import MainWindow

def describe(window, title):
    if title.startswith("dogs.csv"):
        print(json.dumps({"title": title, "icon": not QApplication.windowIcon().pixmap(32).isNull()}), flush=True)
        os._exit(0)

MainWindow.setWindowTitle = describe
entry_points(group="gui_scripts")["clfreport-gui"].load()()
"""


def run(*command: str | Path, cwd: Path, **variables: str) -> str:
    # A git hook's variables would point git at the real repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONPATH"))}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, encoding="utf-8", timeout=300, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@dataclass(frozen=True)
class Install:
    home: Path

    def path(self, kind: str) -> Path:
        folder = str(self.home / "venv")
        return Path(sysconfig.get_path(kind, "venv", {"base": folder, "platbase": folder}))

    def program(self, name: str) -> Path:
        return self.path("scripts") / (f"{name}.exe" if os.name == "nt" else name)

    @property
    def assets(self) -> Path:
        return self.path("purelib") / "clfreport_gui" / "assets"

    def run(self, name: str, *arguments: str | Path) -> str:
        own = {"XDG_CONFIG_HOME": str(self.home / "config"), "XDG_DATA_HOME": str(self.home / "data")}
        return run(self.program(name), *arguments, cwd=self.home, QT_QPA_PLATFORM="offscreen", LANGUAGE="en", **own)


def copy_of_project(folder: Path) -> Path:
    """As it is now, committed or not. `.gitignore` is part of it, because the build obeys that."""
    shutil.copytree(ROOT / "clfreport_gui", folder / "clfreport_gui", ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, folder)
    return folder


def wheel_of(project: Path) -> str:
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir=dist", ".", cwd=project)
    (wheel,) = (project / "dist").glob("*.whl")
    return str(wheel)


def git_url_of(project: Path) -> str:
    if not shutil.which("git"):
        pytest.skip("needs git")
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--message=Test"]):
        run("git", *settings, *words, cwd=project)
    return f"git+{project.as_uri()}"


@pytest.fixture(scope="module", params=[wheel_of, git_url_of], ids=["wheel", "git"])
def install(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Install:
    project = copy_of_project(tmp_path_factory.mktemp("project"))
    made = Install(tmp_path_factory.mktemp("install"))
    venv.create(made.home / "venv", symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", made.program("python")]
    run(*pip, "install", "--no-deps", request.param(project), cwd=made.home)
    # Borrows the libraries. Python doesn't follow that folder's own .pth files, so the checkout stays out of reach.
    (made.path("purelib") / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    found = made.run("python", "-c", "from clfreport_gui.messages import ASSETS; print(ASSETS)")
    assert Path(found.strip()).samefile(made.assets)
    return made


def test_every_asset_is_installed(install: Install) -> None:
    def names(folder: Path) -> set[str]:
        return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}

    essentials = {"icon.svg", "translations/zh_CN.po", *(f"examples/{example.file}" for example in EXAMPLES)}
    assert names(install.assets) >= names(ASSETS) | essentials


def test_the_command_reports_and_draws(install: Install) -> None:
    (install.home / "pets.csv").write_text("y_true,y_pred\ncat,cat\ncat,dog\ndog,dog\ndog,dog\n")
    assert re.search(r"accuracy +0\.75 +4", install.run("clfreport", "pets.csv"))
    install.run("clfreport", install.assets / "examples" / "land-cover.csv", "-o", "heatmap.png")
    assert (install.home / "heatmap.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_speaks_chinese(install: Install) -> None:
    arguments = [install.assets / "examples" / "dogs.csv", "--format=markdown"]
    assert not CHINESE.search(install.run("clfreport", *arguments))
    assert "精确率" in install.run("clfreport", *arguments, "--language=zh_CN")


def test_the_window_opens_an_example_with_its_icon(install: Install) -> None:
    assert __version__ in install.run("clfreport-gui", "--version")
    window = json.loads(install.run("python", "-c", WATCH_WINDOW, install.assets / "examples" / "dogs.csv"))
    assert window == {"title": f"dogs.csv - {APP_NAME}", "icon": True}
