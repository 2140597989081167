"""A Windows Python under Wine 8, with all that the project needs. It comes from conda-forge."""

import os
import re
import shutil
import subprocess
from pathlib import Path


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, folder: Path) -> None:
        self.folder, self.python, self.drive = folder, folder / "python", folder / "prefix" / "drive_c"
        self._system, self._packages = self.drive / "windows" / "system32", self.python / "Lib" / "site-packages"
        places = self.python, self.python / "Scripts", self.python / "Library" / "bin"
        self.variables = os.environ | {
            "WINEPREFIX": str(self.drive.parent),
            "WINEPATH": ";".join(map(windows_path, places)),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "LC_ALL": "C.UTF-8",
        }

    def run(self, *command: object, cwd: Path | None = None, is_quiet: bool = False) -> int:
        """Under Wine, Python's streams must be pipes."""
        relay = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL if is_quiet else None)
        streams = {"stdin": subprocess.DEVNULL, "stdout": relay.stdin, "stderr": relay.stdin}
        status = subprocess.call(["wine", *map(str, command)], cwd=cwd, env=self.variables, **streams)
        relay.stdin.close()
        return status

    def answer(self, *command: str) -> str:
        return subprocess.run(
            ["wine", *command], env=self.variables, capture_output=True, text=True, check=False
        ).stdout

    def prepare(self, project: Path) -> None:
        done = self.folder / "prepared"
        if not done.exists():
            for part in (self.python, self.drive.parent):
                shutil.rmtree(part, ignore_errors=True)
            self._fetch_python()
        platform = "--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11"
        wanted = "-r", project / "pyproject.toml", "--extra=dev", "--extra=bundle", "hatchling", "editables"
        output_of("uv", "pip", "install", "--quiet", *platform, f"--target={self._packages}", *wanted)
        if not done.exists():
            self.run("winecfg", "-v", "win10", is_quiet=True)
            self._supply_libraries()
            done.touch()
        offline = "--no-index", "--no-deps", "--no-build-isolation"
        self.run("python", "-m", "pip", "install", "--quiet", *offline, "--editable", windows_path(project))

    def _fetch_python(self) -> None:
        packages = "python=3.11", "pip", "ucrt", "vc14_runtime", "icu"  # later Pythons call what Wine 8 lacks
        place = f"--root-prefix={self.folder / 'mamba'}", f"--prefix={self.python}", "--platform=win-64"
        output_of("micromamba", "create", "--quiet", "--yes", "--channel=conda-forge", *place, *packages)
        shutil.copytree(self.python / "lib" / "python3.11" / "site-packages", self._packages, dirs_exist_ok=True)
        shutil.rmtree(self.python / "lib")

    def _supply_libraries(self) -> None:
        """Those of Windows 10 that Rust, Qt and NumPy call, and that Wine 8 has only in part."""
        qt, conda = self._packages / "PySide6", self.python / "Library" / "bin"
        version = next(conda.glob("icuuc[0-9]*.dll")).stem.removeprefix("icuuc")
        for library in list(conda.glob("icu*.dll")):
            shutil.move(library, self._system if version in library.name else self.folder)
        converters = _imported(qt / "Qt6Core.dll", "icuuc.dll")
        self._forward("icuuc", {name: f"icuuc{version}.{name}_{version}" for name in converters})
        self._forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
        profiles = _imported(qt / "plugins" / "platforms" / "qwindows.dll", "mscms.dll")
        self._forward("mscms", dict.fromkeys(profiles, "kernel32.IsDebuggerPresent"))  # it answers "none"
        (self._system / "ucrtbase.dll").unlink()
        shutil.copy(self.python / "ucrtbase.dll", self._system)
        for name in ("ucrtbase", "mscms"):
            self.run(
                "reg",
                "add",
                r"HKCU\Software\Wine\DllOverrides",
                "/v",
                name,
                "/d",
                "native,builtin",
                "/f",
                is_quiet=True,
            )

    def _forward(self, library: str, targets: dict[str, str]) -> None:
        lines = [f"LIBRARY {library}.dll", "EXPORTS", *(f"{name} = {target}" for name, target in targets.items())]
        (definition := self.folder / f"{library}.def").write_text("\n".join(lines) + "\n")
        output_of("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", self._system / f"{library}.dll", definition)


def _imported(program: Path, library: str) -> list[str]:
    tables = output_of("objdump", "-p", program).split("DLL Name: ")
    table = next((own.split("\n\n")[0] for own in tables if own.lower().startswith(library)), "")
    return re.findall(r"^\s+[0-9a-f]+\s+\d+\s+(\w+)", table, re.MULTILINE)
