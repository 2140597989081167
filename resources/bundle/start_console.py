"""The bundle's console executable."""

from clfreport_gui.cli import run

run()
