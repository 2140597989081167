"""Runs lint, types, import rules and tests, installing what they need first. Arguments go to pytest."""

import subprocess
import sys

from environment import PROGRAMS, ROOT, prepare

CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"], ["pytest", *sys.argv[1:]])

if __name__ == "__main__":
    prepare("dev")
    failed = [" ".join(check) for check in CHECKS if subprocess.call([PROGRAMS / check[0], *check[1:]], cwd=ROOT)]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
