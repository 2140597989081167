"""What goes into the bundle, and what stays out."""

import re
import sys
from importlib import metadata
from pathlib import Path

from environment import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clfreport_gui.messages import LANGUAGES

Entry = tuple[str, str, str]  # PyInstaller's (place in the bundle, source, kind)

# pandas serves only the Python interface.
_UNUSED_MODULES = """
    tkinter _tkinter readline curses sqlite3 pydoc_data
    PySide6.QtNetwork matplotlib.pyplot pandas lxml.html lxml.isoschematron lxml.objectify
    PIL._avif PIL._imagingcms PIL._imagingft PIL.ImageQt PIL.ImageTk
    pyarrow._azurefs pyarrow._flight pyarrow._gcsfs pyarrow._hdfs pyarrow._s3fs pyarrow._pyarrow_cpp_tests
    scipy.fft scipy.integrate scipy.interpolate scipy.linalg scipy.ndimage scipy.optimize scipy.spatial scipy.stats
    scipy.sparse.csgraph scipy.sparse.linalg
"""
_UNUSED_FILES = re.compile(
    r"""
    arrow_(python_)?(flight|s3|gcs|azure)
    | libarrow_python\w*\.so(\.\d+\.0\.0)?$  # copies, under names that nothing links to
    | ^pyarrow/(include|includes|src|tests)/ | \.(pxd|pxi|pyx|pyi|lib)$
    | ^matplotlib/mpl-data/(sample_data|images)/
    | /plugins/(egldeviceintegrations|generic)/ | /plugins/imageformats/(?!(lib)?qsvg)
    | /plugins/platforms/libq(eglfs|linuxfb|minimal|vkkhrdisplay|vnc) | virtualkeyboard | Qt6(EglFS|EglFs|Network)
    """,
    re.VERBOSE,
)
# Every Linux desktop has the other system libraries, and its drivers and plug-ins need its own versions of them.
_CARRIED_SYSTEM_LIBRARIES = re.compile(
    r"lib(xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb)|xkbcommon"
    r"|python|bz2|crypto|ssl|ffi|lzma|mpdec|uuid)"
)


def libraries() -> list[metadata.Distribution]:
    """Everything that the app requires, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution("clfreport-gui")]
    while waiting:
        for requirement in map(Requirement, waiting.pop().requires or ()):
            name = canonicalize_name(requirement.name)
            if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                found[name] = metadata.distribution(name)
                waiting.append(found[name])
    return [found[name] for name in sorted(found)]


def own_modules() -> list[str]:
    """All of them, because some are imported only by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "clfreport_gui").rglob("*.py"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


def unwanted_modules() -> list[str]:
    """Arrow and SciPy mention many optional packages. Whatever else `.venv` holds must not change the bundle."""
    wanted = {"clfreport-gui", "pyinstaller", *(canonicalize_name(library.name) for library in libraries())}
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and wanted.isdisjoint(map(canonicalize_name, owners))
    ]
    return [*strangers, *_UNUSED_MODULES.split()]


def from_system(source: str) -> bool:
    return sys.platform == "linux" and bool(re.match(r"(/usr)?/lib(64)?/(?!python)", source))


def trimmed(entries: list[Entry]) -> list[Entry]:
    def wanted(place: Path, source: str) -> bool:
        if place.suffix == ".qm":
            return place.stem.removeprefix("qtbase_") in LANGUAGES
        if from_system(source):
            return bool(_CARRIED_SYSTEM_LIBRARIES.match(place.name))
        return not _UNUSED_FILES.search(place.as_posix())

    return [entry for entry in entries if wanted(Path(entry[0]), entry[1])]
