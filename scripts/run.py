"""Opens the app, installing what it needs first: python3 scripts/run.py [FILE ...]"""

import subprocess
import sys

from environment import PROGRAMS, prepare

if __name__ == "__main__":
    prepare()
    sys.exit(subprocess.call([PROGRAMS / "clfreport-gui", *sys.argv[1:]]))
