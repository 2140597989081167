"""Runs the tests with each library at the lowest version that pyproject.toml allows. Arguments go to pytest."""

import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from environment import PYTHON, ROOT, VENV, prepare_system

if __name__ == "__main__":
    prepare_system()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder) / PYTHON.relative_to(VENV)
        subprocess.run(
            [python, "-m", "pip", "install", "--quiet", "--editable", ".[dev]", *lowest], cwd=ROOT, check=True
        )
        sys.exit(subprocess.call([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
