"""Tries the Windows version under Wine, on a copy. It needs wine, nsis, binutils, Xvfb, micromamba and uv."""

import argparse
import shutil
import sys
from pathlib import Path

from build_installer import build
from bundle_screen import virtual_screen, wait_for
from environment import ROOT
from wine_setup import Wine, output_of, windows_path

from clfreport_gui import APP_NAME


def expect(true: object, problem: str) -> None:
    if not true:
        sys.exit(f"Failed: {problem}")


def script(wine: Wine, project: Path, name: str, *arguments: str) -> None:
    expect(wine.run("python", f"scripts/{name}.py", *arguments, cwd=project) == 0, name)


def tests(wine: Wine, project: Path) -> None:
    expect(wine.run("python", "-m", "pytest", "-q", "--tb=short", cwd=project) == 0, "the tests")


def bundle(wine: Wine, project: Path) -> None:
    script(wine, project, "build_bundle")
    script(wine, project, "smoke_bundle")


def installer(wine: Wine, project: Path) -> None:
    def has(key: str) -> bool:
        return wine.run("reg", "query", rf"HKCU\Software\Classes\{key}", is_quiet=True) == 0

    def traces() -> list[bool]:
        keys = r".csv\OpenWithList\clfreport-gui.exe", r"Applications\clfreport-gui.exe", ".clfreport"
        files = f"Start Menu/Programs/{APP_NAME}.lnk", f"Local/Programs/{APP_NAME}"
        return [*map(has, keys), *(any((wine.drive / "users").rglob(own)) for own in files)]

    expect(wine.run(build(project / "dist" / "clfreport"), "/S") == 0 and all(traces()), "installing")
    default = wine.answer("reg", "query", r"HKCU\Software\Classes\.csv", "/ve")
    expect("clfreport" not in default, "a double click on .csv was taken over")
    folder = next((wine.drive / "users").rglob(f"Local/Programs/{APP_NAME}"))
    script(wine, project, "smoke_bundle", "--installed", windows_path(folder))
    wine.run(folder / "uninstall.exe", "/S")
    wait_for(lambda: not any(traces()), "the uninstaller to leave nothing")
    print("Installed, used and uninstalled.")


def main() -> None:
    steps = {step.__name__: step for step in (tests, bundle, installer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"any of {', '.join(steps)} (default: all)")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "wine", help="it takes 3 GB")
    parser.add_argument("--display", default=":23", help="a free X display for Xvfb")
    options = parser.parse_args()
    wine, project = Wine(options.folder.resolve()), options.folder.resolve() / "project"
    for name in ("clfreport_gui", "tests", "scripts", "docs", "resources"):
        shutil.rmtree(project / name, ignore_errors=True)
    for name in filter(None, output_of("git", "-C", ROOT, "ls-files", "-z").split("\0")):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, project / name)
    with virtual_screen(options.display) as screen:
        wine.variables |= {"DISPLAY": screen.display, "CLFREPORT_PREPARED": "1"}
        wine.prepare(project)
        for name in options.steps or steps:
            steps[name](wine, project)


if __name__ == "__main__":
    main()
