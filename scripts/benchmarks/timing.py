"""Runs programs, and prints the results as the rows of a table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_PATIENCE = 4.0  # seconds after which a measurement is not repeated
_REPEATS = 5
# A child's peak memory starts at its parent's, so a small process in between starts it.
_LAUNCHER = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss} {status}")
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float = 0.0
    output: str = ""

    def __str__(self) -> str:
        duration = f"{self.seconds:.2f} s" if self.seconds >= 0.1 else f"{1000 * self.seconds:.2g} ms"
        return f"{duration}, {self.megabytes:,.0f} MB" if self.megabytes else duration

    @property
    def readings(self) -> dict[str, float]:
        return json.loads(self.output)


def _fastest(measure: Callable[[], Run], repeats: int = _REPEATS) -> Run:
    runs = [measure()]
    while len(runs) < repeats and sum(run.seconds for run in runs) < _PATIENCE:
        runs.append(measure())
    return min(runs, key=lambda run: run.seconds)


def process(*command: object, repeats: int = _REPEATS) -> Run:
    def once() -> Run:
        with tempfile.TemporaryDirectory() as folder:
            record, environment = Path(folder, "record"), os.environ | {"XDG_CONFIG_HOME": folder}
            launcher = [sys.executable, "-c", _LAUNCHER, record, *map(str, command)]
            done = subprocess.run(launcher, capture_output=True, text=True, env=environment, check=True)
            seconds, memory, status = record.read_text().split()
        if int(status):
            sys.exit(f"{command} failed with status {status}:\n{done.stderr}")
        return Run(float(seconds), int(memory) / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)

    return _fastest(once, repeats)


def ours(*arguments: object) -> Run:
    return process(Path(sys.executable).with_name("clfreport"), *arguments)


def peer(program: str, *arguments: object) -> Run:
    return process(sys.executable, "-c", program, *arguments)


def window(scenario: str, *arguments: object, repeats: int = 1) -> Run:
    return process(sys.executable, Path(__file__).with_name("window.py"), scenario, *arguments, repeats=repeats)


def call(work: Callable[[], object]) -> Run:
    def once() -> Run:
        start = time.perf_counter()
        work()
        return Run(time.perf_counter() - start)

    return _fastest(once)


def row(work: str, own: object, other_name: str = "", other: Run | None = None) -> None:
    ratio = f"{other.seconds / own.seconds:,.{1 if other.seconds > own.seconds else 2}f}×" if other else ""
    print(f"| {work} | {own} | {other_name} | {other or ''} | {ratio} |", flush=True)
