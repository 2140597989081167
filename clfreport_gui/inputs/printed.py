"""Lists and arrays as Python prints them: one, or several with names such as `y_true = [0, 1, 2]`."""

import re

from clfreport_gui.inputs.cells import parse_list
from clfreport_gui.inputs.columns import from_values
from clfreport_gui.inputs.memory import MemoryTable, table_from_list
from clfreport_gui.inputs.store import Store, damaged
from clfreport_gui.inputs.table import Origin, Table
from clfreport_gui.messages import UserError, tr
from clfreport_gui.request import ReadOptions

_OPENING = re.compile(r"^(?:(\w[\w .]{0,40}?)\s*(?:=|:|：|<-)\s*)?((?:[\w.]+\(\s*)?\[|c\()", re.MULTILINE)
_TITLED_MATRIX = re.compile(r"(?:[^\n\d[]*\n){1,4}\[\[")
_MOST_LISTS = 20


def read_printed(store: Store, origin: Origin, options: ReadOptions, paired: bool) -> Table | None:
    """None if the text is anything else, such as a table with a list on each line."""
    start = store.read(0, 4096).decode("utf-8-sig", "replace").lstrip()
    if not (_OPENING.match(start) or _TITLED_MATRIX.match(start)) or len(_OPENING.findall(start)) > _MOST_LISTS:
        return None
    text = store.whole().decode("utf-8-sig", "replace").strip()
    openings = list(_OPENING.finditer(text))
    names = [opening[1] for opening in openings]
    if not all(names) and len(names) > (1 if paired else 2):
        return None
    ends = [*(opening.start() for opening in openings[1:]), len(text)]
    try:
        lists = [parse_list(text[found.start(2) : end]) for found, end in zip(openings, ends, strict=True)]
    except ValueError:
        if text.count("[") > text.count("]"):
            raise damaged(store.name, tr("a list is not closed")) from None
        return None
    if re.search(r"[\s,]\.\.\.[\s,]", text):
        raise UserError(
            tr(
                "{file} holds an array that was printed with “...” for most of its values. "
                "Save it with numpy.savetxt instead.",
                file=store.name,
            )
        )
    if len(lists) == 1:
        return table_from_list(origin, lists[0], options, paired)
    return MemoryTable(origin, names if all(names) else None, [from_values(items) for items in lists])
