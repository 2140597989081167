"""Times the app beside its peers, on inputs generated with a fresh seed. Linux only; it needs 6 GB of disk."""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, rerun_inside


def main() -> None:
    from benchmarks.cases import GROUPS
    from benchmarks.data import Inputs
    from benchmarks.timing import median

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--rounds", type=int, default=1, help="repeat everything, and print the median")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    if not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # The peers were compiled when they were installed; an editable install is not.
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "clfreport_gui"], check=True)
    print(f"Seed {options.seed}, {os.cpu_count()} cores\n\n| Work | Ours | Peer | Theirs | Speed |\n{'| --- ' * 5}|")
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder), options.seed)
        for name in options.groups or GROUPS:
            rounds = [list(GROUPS[name](inputs)) for _ in range(options.rounds)]
            print(*map(median, zip(*rounds, strict=True)), sep="\n", flush=True)


if __name__ == "__main__":
    rerun_inside("peers")
    main()
