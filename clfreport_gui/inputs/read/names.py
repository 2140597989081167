"""A file of class names, one a line."""

from clfreport_gui.inputs.read.cells import is_list, list_items
from clfreport_gui.inputs.read.encoding import as_utf8
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.inputs.read.store import open_store
from clfreport_gui.request import Source


def read_names(source: Source) -> tuple[str, ...]:
    with plain_errors(source.name):
        text = as_utf8(open_store(source), None)[0].whole().decode("utf-8-sig", "replace").strip()
    names = list_items(text) if is_list(text) else text.splitlines() if "\n" in text else text.split(",")
    return tuple(name.strip() for name in names if name.strip())
