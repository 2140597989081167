"""A virtual X screen, and a keyboard for the windows on it."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Found = TypeVar("Found")


def wait_for(look: Callable[[], Found], what: str, seconds: float = 60) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            sys.exit(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)
    return found


@dataclass(frozen=True)
class Screen:
    display: str

    def _xdotool(self, *words: str) -> str:
        variables = os.environ | {"DISPLAY": self.display}
        return subprocess.run(["xdotool", *words], env=variables, capture_output=True, text=True, check=False).stdout

    def window(self, title: str) -> str:
        """The id of the window with this title, once it is there."""
        search = ["search", "--onlyvisible", "--name", f"^{re.escape(title)}$"]
        return wait_for(lambda: self._xdotool(*search).split(), f"the window “{title}”")[0]

    def press(self, title: str, key: str, *, after_typing: str = "") -> None:
        self._xdotool("windowfocus", "--sync", self.window(title))
        time.sleep(0.5)  # Qt learns of the focus a moment after X, and drops shortcuts until then
        if after_typing:
            self._xdotool("key", "ctrl+a", "type", after_typing)
        self._xdotool("key", key)


@contextmanager
def virtual_screen(display: str) -> Iterator[Screen]:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        sys.exit("This needs Xvfb and xdotool. On Debian or Ubuntu, run: sudo apt-get install xvfb xdotool")
    command = ["Xvfb", display, "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not (server.stdout and server.stdout.readline()):  # it prints its number when it is ready
                sys.exit(f"Xvfb could not start on {display}. Choose another with --display.")
            yield Screen(display)
        finally:
            server.terminate()
