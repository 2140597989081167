"""What Qt needs from a Linux system. Without it Qt aborts with misleading advice, so we look first.

Only the standard library is used here: the set-up scripts run this before anything is installed.
"""

import ctypes
import os
import shutil
import subprocess
import sys

# Each library, with its package for apt. The second group is only for a real X window.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_FOR_X = {
    "libxcb.so.1": "libxcb1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    **{
        f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}"
        for name, version in {
            "cursor": 0,
            "icccm": 4,
            "util": 1,
            "image": 0,
            "keysyms": 1,
            "randr": 0,
            "render": 0,
            "render-util": 0,
            "shape": 0,
            "shm": 0,
            "sync": 1,
            "xfixes": 0,
            "xkb": 1,
        }.items()
    },
}
_FONTS = {"apt-get": "fonts-noto-cjk", "dnf": "google-noto-sans-cjk-fonts", "zypper": "noto-sans-sc-fonts"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library, os.RTLD_LAZY)
    except OSError:
        return False
    return True


def missing_libraries(*, for_x: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    return [library for library in [*_ALWAYS, *(_FOR_X if for_x else ())] if not _loads(library)]


def lacks_chinese_font() -> bool:
    if sys.platform != "linux":
        return False
    if not shutil.which("fc-list"):
        return True
    return not subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True, check=False).stdout.strip()


def install_commands(libraries: list[str], *, font: bool = False) -> list[list[str]]:
    """The commands, to run as root, that install these. None, on a system that we don't know."""
    manager = next((name for name in (*_FONTS, "pacman") if shutil.which(name)), None)
    fonts = ["fontconfig", _FONTS.get(manager or "", "noto-fonts-cjk")] * font
    if manager == "apt-get":
        packages = [(_ALWAYS | _FOR_X)[library] for library in libraries]
        return [["apt-get", "update"], ["apt-get", "install", "-y", *packages, *fonts]]
    if manager == "pacman":
        groups = "libglvnd libx11 dbus glib2 libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"
        return [["pacman", "-S", "--needed", "--noconfirm", *groups.split(), *fonts]]
    # RPM packages can be asked for by the libraries that they provide.
    return [[manager, "install", "-y", *(f"{library}()(64bit)" for library in libraries), *fonts]] if manager else []


def advice(libraries: list[str], *, font: bool = False) -> str:
    import shlex

    commands = " && ".join(f"sudo {shlex.join(command)}" for command in install_commands(libraries, font=font))
    lacking = ", ".join([*libraries, *["a Chinese font"] * font])
    return f"This system lacks {lacking}. " + (f"To install:\n  {commands}" if commands else "Please install that.")


def _reaches_x() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets itself when its last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def why_no_window() -> str | None:
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if libraries := missing_libraries(for_x=platform == "xcb"):
        return advice(libraries)
    if platform == "xcb" and not _reaches_x():
        return "There is no display to open a window on. In a terminal, `clfreport FILE` prints the report."
    return None
