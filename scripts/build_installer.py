"""Wraps the Windows bundle in a per-user installer. It needs NSIS, on any system."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT

sys.path.insert(0, str(ROOT))

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.inputs.read.formats import FORMATS


def build(bundle: Path) -> Path:
    program = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not (program and (bundle / "clfreport-gui.exe").exists()):
        sys.exit(f"This needs NSIS's makensis, and a Windows bundle in {bundle}.")
    output = bundle.with_name(f"clfreport-{__version__}-setup.exe")
    # Any text or archive could hold predictions, but few do.
    suffixes = [own for item in FORMATS for own in item.suffixes if own not in (".txt", ".log", ".gz", ".zip")]
    with tempfile.TemporaryDirectory() as folder:
        (listing := Path(folder, "suffixes.nsh")).write_text(
            "".join(f"!insertmacro ${{EACH}} {own}\n" for own in suffixes)
        )
        names = {"NAME": APP_NAME, "VERSION": __version__, "BUNDLE": bundle, "OUTPUT": output, "SUFFIXES": listing}
        options = ["-V2", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in names.items())]
        subprocess.run([program, *options, ROOT / "resources" / "bundle" / "installer.nsi"], check=True)
    print(f"Built {output}: {output.stat().st_size / 1e6:.0f} MB")
    return output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", nargs="?", type=Path, default=ROOT / "dist" / "clfreport")
    build(parser.parse_args().bundle.resolve())
