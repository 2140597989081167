"""Builds the app into dist/ as a folder that needs no Python: python3 scripts/build_bundle.py"""

import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, rerun_inside

MOST_MEGABYTES = 350
DIST = ROOT / "dist"
BUNDLE = DIST / ("Classification Report.app" if sys.platform == "darwin" else "clfreport")


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def strip_symbols(folder: Path) -> None:
    """Saves about 65 MB. Libraries in *.libs were rewritten to fit into wheels, and `strip` can break those."""
    libraries = [path for path in folder.rglob("*.so*") if not path.is_symlink() and path.parent.suffix != ".libs"]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def main() -> None:
    from bundle_notices import NAME as NOTICES

    if sys.platform == "linux" and not shutil.which("strip"):
        sys.exit("The build needs binutils. On Debian or Ubuntu, run: sudo apt-get install binutils")
    spec = ROOT / "resources" / "bundle" / "clfreport.spec"
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={ROOT / 'build'}"]
    if subprocess.call([sys.executable, "-m", "PyInstaller", *options, spec]):
        sys.exit("The build failed; PyInstaller's message is above.")
    if sys.platform != "darwin":  # a signed .app must not be changed, and has the notices among its resources
        shutil.move(BUNDLE / "_internal" / NOTICES, BUNDLE)
    if sys.platform == "linux":
        strip_symbols(BUNDLE)
    size = megabytes(BUNDLE)
    if size >= MOST_MEGABYTES:
        sys.exit(f"{BUNDLE} takes {size:.0f} MB, and must stay under {MOST_MEGABYTES}. See scripts/bundle_contents.py.")
    print(f"Built {BUNDLE}: {size:.0f} MB")


if __name__ == "__main__":
    rerun_inside("bundle")
    main()
