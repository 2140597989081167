"""Runs first in both executables, to set up the environment."""

import os
import sys


def _cache_folder() -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    return "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME") or "~/.cache"


# Without a lasting folder, matplotlib reads every font on the system at each start.
os.environ.setdefault("MPLCONFIGDIR", os.path.expanduser(f"{_cache_folder()}/clfreport/matplotlib"))  # noqa: PTH111

# The loader has read this already. Programs that we start, such as gio or a browser, need the system's libraries.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
