"""Runs programs, and prints the results as the rows of a table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Row:
    work: str
    own: Run | str
    other_name: str = ""
    other: Run | None = None
    ratios: tuple[float, ...] = ()  # of every round, rising

    @property
    def merit(self) -> float:
        """How many times faster than the peer; with no peer, anything that rises with speed."""
        return (self.other.seconds if self.other else 1) / self.own.seconds if isinstance(self.own, Run) else 0

    def __str__(self) -> str:
        def times(ratio: float) -> str:
            return f"{ratio:,.{0 if ratio >= 100 else 1 if ratio > 1 else 2}f}"

        speed = f"{times(self.merit)}×" if self.other else ""
        spread = f" ({times(self.ratios[0])}–{times(self.ratios[-1])})" if speed and len(self.ratios) > 1 else ""
        return f"| {self.work} | {self.own} | {self.other_name} | {self.other or ''} | {speed}{spread} |"


def median(rounds: Sequence[Row]) -> Row:
    """A busy machine can slow either side of one comparison, so the middle round stands."""
    ranked = sorted(rounds, key=lambda row: row.merit)
    return replace(ranked[(len(ranked) - 1) // 2], ratios=tuple(row.merit for row in ranked))
