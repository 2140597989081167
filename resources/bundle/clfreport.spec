"""PyInstaller's recipe for Linux, Windows and macOS. Build it with scripts/build_bundle.py."""

# ruff: noqa: E402 - our own modules can be found only once the path is set
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

HERE = Path(CONF["specpath"])
ROOT = HERE.parent.parent
WORK = Path(CONF["workpath"])
sys.path[:0] = [str(ROOT), str(ROOT / "scripts")]

import bundle_contents
import bundle_icons
import bundle_notices

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.inputs.read.formats import ANALYSIS, FORMATS
from clfreport_gui.messages import ASSETS

analysis = Analysis(
    [str(HERE / "start_window.py"), str(HERE / "start_console.py")],
    pathex=[str(ROOT)],
    datas=[(str(ASSETS), "clfreport_gui/assets")],
    hiddenimports=bundle_contents.own_modules(),
    excludes=bundle_contents.unwanted_modules(),
    runtime_hooks=[str(HERE / "runtime_hook.py")],
    hooksconfig={"matplotlib": {"backends": ["agg", "svg", "pdf"]}},
)
files = bundle_contents.trimmed([*analysis.binaries, *analysis.datas])
notices = bundle_notices.write(WORK, [Path(source) for _, source, _ in files if bundle_contents.from_system(source)])
files.append((notices.name, str(notices), "DATA"))
modules = PYZ(analysis.pure)
icon = bundle_icons.write(ASSETS / "icon.svg", WORK).get(sys.platform)


def executable(name: str, other_script: str, console: bool) -> EXE:
    # PyInstaller's own hook for matplotlib throws the font cache away after each run.
    scripts = [entry for entry in analysis.scripts if entry[0] not in (other_script, "pyi_rth_mplconfig")]
    return EXE(modules, scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


folder = COLLECT(
    executable("clfreport-gui", "start_console", console=False),
    executable("clfreport", "start_window", console=True),
    files,
    name="clfreport",
    upx=False,
)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{APP_NAME}.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.clfreport.gui",
        info_plist={
            # With a console executable beside it, PyInstaller would guess both of these wrongly.
            "CFBundleExecutable": "clfreport-gui",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "zh_CN"],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": item.title,
                    "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in item.suffixes],
                    "CFBundleTypeRole": "Viewer",
                    # Others' types are offered under "Open With", without becoming the default.
                    "LSHandlerRank": "Owner" if item is ANALYSIS else "Alternate",
                }
                for item in (*FORMATS, ANALYSIS)
            ],
        },
    )
