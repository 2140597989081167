"""Uses a copy of the built bundle, away from the checkout and with no Python on PATH."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from build_bundle import BUNDLE
from bundle_screen import Screen, virtual_screen, wait_for
from environment import rerun_inside

if __name__ == "__main__":
    rerun_inside("bundle")

import bundle_samples
from bundle_notices import NAME as NOTICES

from clfreport_gui import APP_NAME
from clfreport_gui.inputs.read.formats import FORMATS as INPUT_FORMATS
from clfreport_gui.messages import ASSETS
from clfreport_gui.pipeline.exporting.formats import FORMATS, SUBJECTS

MARKS = {
    ".png": b"\x89PNG",
    ".pdf": b"%PDF",
    ".svg": b"</svg>",
    ".xlsx": b"xl/workbook.xml",
    ".docx": b"word/document.xml",
    ".clfreport": b"clfreport-analysis",
    ".html": b"</table>",
    ".tex": b"\\toprule",
    ".md": b"--",
    ".json": b'"accuracy"',
    ".csv": b",",
    ".txt": b"\n",
}


def expect(true: object, problem: str) -> None:
    if not true:
        sys.exit(f"Failed: {problem}")


def is_written(path: Path) -> bool:
    return path.exists() and MARKS[path.suffix] in path.read_bytes()


class Copy:
    """The bundle in a home folder of its own."""

    def __init__(self, home: Path, installed: Path | None) -> None:
        self.home = home
        self.folder = installed or shutil.copytree(BUNDLE, home / "my apps" / BUNDLE.name, symlinks=True)
        programs = self.folder / "Contents" / "MacOS" if sys.platform == "darwin" else self.folder
        self.console, self.windowed = programs / "clfreport", programs / "clfreport-gui"
        self.variables = {name: os.environ[name] for name in ("SYSTEMROOT", "WINDIR") if name in os.environ}
        self.variables |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "PATH"), str(home))
        self.variables |= {"LANG": "C.UTF-8", "LANGUAGE": "en"}

    def find(self, pattern: str) -> Path:
        found = sorted(self.folder.rglob(pattern))
        expect(found, f"the bundle lacks {pattern}")
        return found[0]

    def run(self, *arguments: str | Path) -> str:
        done = subprocess.run(
            [self.console, *arguments], cwd=self.home, env=self.variables, capture_output=True, timeout=180, check=False
        )
        expect(done.returncode == 0, f"clfreport {arguments}: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    @contextmanager
    def window(self, file: Path, **variables: str) -> Iterator[None]:
        """Once its title names the file, which it does when the report is painted."""
        title, start = self.home / "title.txt", time.monotonic()
        title.write_text("")
        variables |= {"CLFREPORT_TITLE_FILE": str(title)}
        process = subprocess.Popen([self.windowed, file], cwd=self.home, env=self.variables | variables)
        try:
            wait_for(lambda: title.read_text("utf-8") == f"{file.name} - {APP_NAME}", f"the report of {file.name}")
            print(f"Showed {file.name} in {time.monotonic() - start:.1f} s", flush=True)
            yield
        finally:
            # Also after a wait in vain, which these would explain.
            status = process.poll()
            process.kill()
            process.wait()
            logged = "".join(log.read_text(encoding="utf-8") for log in self.home.rglob("errors.log"))
            expect(not logged, f"the window for {file.name} logged:\n{logged}")
            expect(status is None, f"the window for {file.name} ended with status {status}")


def check_contents(copy: Copy) -> None:
    assets = [f"assets/{path.relative_to(ASSETS).as_posix()}" for path in ASSETS.rglob("*.*")]
    for name in (*assets, "qtbase_zh_CN.qm", NOTICES):
        copy.find(name)
    expect("精确率" in copy.run(copy.find("dogs.csv"), "--format=markdown", "--language=zh_CN"), "no Chinese")


def check_reading(copy: Copy, samples: list[Path]) -> None:
    for files in (*([file] for file in samples), bundle_samples.write_pair(copy.home)):
        (report,) = json.loads(copy.run(*files, "--format=json"))["models"]
        expect(report["accuracy"] == bundle_samples.ACCURACY, f"wrong accuracy for {files[0].name}")
    print(f"Read {len(samples)} files and joined two", flush=True)


def check_exports(copy: Copy) -> None:
    for subject, formats in SUBJECTS.items():
        names = {"comparison": "spam-filters", "reliability": "spam-filters", "models": "cross-validation"}
        example = copy.find(f"{names.get('models' if subject == 'runs' else subject, 'land-cover')}.csv")
        options = ["--group-by=region"] if subject == "groups" else ["--intervals"]
        paths = [copy.home / f"{subject}{FORMATS[key][0]}" for key in formats]
        copy.run(example, f"--export={subject}", *options, *(f"--output={path}" for path in paths))
        for path in paths:
            expect(is_written(path), f"{path.name} was not written properly")
    print(f"Wrote {sum(map(len, SUBJECTS.values()))} exports", flush=True)


def check_font_cache(copy: Copy) -> None:
    def written() -> list[int]:
        return [path.stat().st_mtime_ns for path in copy.home.rglob("fontlist-*.json")]

    before = written()
    copy.run(copy.find("four-samples.csv"), "--output=again.pdf")
    expect(before and written() == before, "matplotlib's font cache is not kept between runs")


def check_windows(copy: Copy, samples: list[Path], **variables: str) -> None:
    for file in (*samples, copy.find("shapes.csv")):
        with copy.window(file, **variables):
            time.sleep(0.5)  # for what is read after the report, such as rows and images


def check_keys(copy: Copy, screen: Screen) -> None:
    title = f"spam-filters.csv - {APP_NAME}"
    with copy.window(copy.find("spam-filters.csv"), DISPLAY=screen.display):
        for path in (copy.home / "from-window.xlsx", copy.home / "from-window.png"):
            screen.press(title, "ctrl+shift+s" if path.suffix == ".png" else "ctrl+s")
            if path.suffix == ".png":
                screen.press("Export the figure", "Return")
            screen.press("Export", "Return", after_typing=str(path))
            wait_for(lambda path=path: is_written(path), path.name)
            print(f"Exported {path.name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--display", default=":21", help="a free X display for Xvfb (default %(default)s)")
    parser.add_argument("--installed", type=Path, metavar="FOLDER", help="try the bundle there, and not a copy")
    options = parser.parse_args()
    expect((options.installed or BUNDLE).exists(), "there is no bundle; run scripts/build_bundle.py first")
    with tempfile.TemporaryDirectory() as home:
        copy = Copy(Path(home), options.installed)
        families = bundle_samples.write(copy.home)
        samples = [file for item in INPUT_FORMATS for file in families[item.key]]
        check_contents(copy)
        check_reading(copy, samples)
        check_exports(copy)
        check_font_cache(copy)
        if sys.platform == "linux":
            with virtual_screen(options.display) as screen:
                check_windows(copy, samples, DISPLAY=screen.display)
                check_keys(copy, screen)
        else:
            check_windows(copy, samples)
    print("The bundle works.")


if __name__ == "__main__":
    main()
