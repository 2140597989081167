"""The menu entry, judged by the desktop's own programs in a desktop made for each test."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from clfreport_gui import desktop

OURS = "clfreport-gui.desktop"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="menu entries are for Linux")


def needs(*programs: str) -> pytest.MarkDecorator:
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


needs_desktop = needs("gio", "update-desktop-database", "update-mime-database")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}, check=True)
    return done.stdout


def default_for(mime_type: str) -> str:
    return run("gio", "mime", mime_type).splitlines()[0].split()[-1]


def install_app(home: Path, name: str, mime_type: str) -> None:
    folder = home / "system" / "applications"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"[Desktop Entry]\nType=Application\nName=Other\nExec=true %F\nMimeType={mime_type};\n")
    run("update-desktop-database", folder)


@pytest.fixture(autouse=True)
def entry(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    folders = {
        "XDG_DATA_HOME": "data",
        "XDG_CONFIG_HOME": "config",
        "XDG_DATA_DIRS": "system",
        "XDG_CONFIG_DIRS": "etc",
    }
    for variable, name in folders.items():
        (tmp_path / name).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / name))
    # Not written to, but the source of facts such as "CSV is a kind of text".
    (tmp_path / "system" / "mime").symlink_to("/usr/share/mime")
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    return tmp_path / "data" / "applications" / OURS


@needs("desktop-file-validate")
@pytest.mark.parametrize("program", ["/opt/bin/python", '/opt/my 程序/$a "b" 5% c\\d/python'])
def test_entry_is_valid(entry: Path, monkeypatch: pytest.MonkeyPatch, program: str) -> None:
    monkeypatch.setattr(sys, "executable", program)
    desktop.add()
    assert run("desktop-file-validate", entry) == ""
    (icon,) = (line.removeprefix("Icon=") for line in entry.read_text("utf-8").splitlines() if line.startswith("Icon="))
    assert Path(icon).read_text().startswith("<svg")


@needs("gio")
@pytest.mark.parametrize("folder", ["plain", "my 程序 $HOME `a` \"b\" 'c' d\\e", "100%f"])
@pytest.mark.parametrize(("frozen", "options"), [(True, []), (False, ["-P", "-m", "clfreport_gui"])])
def test_launching_passes_the_files(
    entry: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, folder: str, frozen: bool, options: list[str]
) -> None:
    program, record = tmp_path / folder / "program", tmp_path / "arguments"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "{record}.part" && mv "{record}.part" "{record}"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    desktop.add()
    files = [str(tmp_path / "the truth.csv"), str(tmp_path / "model.csv")]
    run("gio", "launch", entry, *files)
    deadline = time.monotonic() + 10
    while not record.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert record.read_text().splitlines() == [*options, *files]


@needs_desktop
@pytest.mark.parametrize("handles", ["text/csv", "text/plain"])
def test_csv_is_offered_but_not_taken_over(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, handles: str) -> None:
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    install_app(tmp_path, "other.desktop", handles)
    desktop.add()
    desktop.add()
    assert default_for("text/csv") == "other.desktop"
    assert OURS in run("gio", "mime", "text/csv")
    desktop.remove()
    assert default_for("text/csv") == "other.desktop"
    assert OURS not in run("gio", "mime", "text/csv")


@needs_desktop
def test_a_user_who_chose_the_app_keeps_it(tmp_path: Path) -> None:
    install_app(tmp_path, "other.desktop", "text/csv")
    desktop.add()
    run("gio", "mime", "text/csv", OURS)
    desktop.add()
    assert default_for("text/csv") == OURS


@needs_desktop
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".feather", ".json", ".jsonl", ".npy", ".npz"])
def test_each_family_has_open_with(tmp_path: Path, suffix: str) -> None:
    file = tmp_path / f"predictions{suffix}"
    file.write_text("data")
    desktop.add()
    mime_type = run("gio", "info", "--attributes=standard::content-type", file).split()[-1]
    assert OURS in run("gio", "mime", mime_type)


def test_removing_undoes_adding_without_any_desktop_program(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", "")
    desktop.add()
    assert len(list((tmp_path / "data").rglob("*.*"))) == 3
    assert desktop.remove().startswith("Removed")
    assert not list((tmp_path / "data").rglob("*.*"))
    assert desktop.remove().endswith("is not in the menu.")


def test_a_folder_that_cannot_be_written_is_explained(entry: Path) -> None:
    entry.parent.touch()
    with pytest.raises(SystemExit, match=r"Could not add the menu entry.*applications"):
        desktop.add()


def test_other_systems_are_told(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(SystemExit, match="for Linux"):
        desktop.add()
