"""Brings the Chinese catalogue in line with the source, and lists the messages that still lack a translation."""

import ast
from collections.abc import Iterator
from pathlib import Path

from environment import ROOT, rerun_inside

if __name__ == "__main__":
    rerun_inside("dev")

import polib

PACKAGE = ROOT / "clfreport_gui"
CATALOGUE = PACKAGE / "assets" / "translations" / "zh_CN.po"
HEADER = {
    "Language": "zh_CN",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=1; plural=0;",
}


def messages_in(source: str) -> Iterator[tuple[str, str]]:
    """Each message with its plural, if any. Parsed, since Babel cannot see calls in f-strings on Python 3.11."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        texts = [argument.value if isinstance(argument, ast.Constant) else None for argument in call.args]
        if name in ("tr", "mark", "say") and texts[0]:
            yield texts[0], ""
        elif name == "trn" and texts[0] and texts[1]:
            yield texts[0], texts[1]


def extract(package: Path = PACKAGE) -> list[polib.POEntry]:
    """An untranslated entry for each message, in the order of the source, so that related messages stay together."""
    entries: dict[tuple[str, str], polib.POEntry] = {}
    for path in sorted(package.rglob("*.py"), key=lambda path: path.parts):
        place = (path.relative_to(package).as_posix(), "")
        for singular, plural in messages_in(path.read_text(encoding="utf-8")):
            blank = polib.POEntry(msgid=singular, msgid_plural=plural, msgstr_plural={0: ""} if plural else {})
            entry = entries.setdefault((singular, plural), blank)
            if place not in entry.occurrences:
                entry.occurrences.append(place)
    return list(entries.values())


def translation(entry: polib.POEntry) -> str:
    return entry.msgstr_plural.get(0, "") if entry.msgid_plural else entry.msgstr


def update(path: Path = CATALOGUE, package: Path = PACKAGE) -> polib.POFile:
    """Rewrites the catalogue. A translation is kept only if its English is unchanged."""
    old = {(entry.msgid, entry.msgid_plural): entry for entry in polib.pofile(str(path))} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = "Simplified Chinese. Run scripts/translations.py after changing a message in the source."
    catalogue.metadata = HEADER
    for entry in extract(package):
        if kept := old.get((entry.msgid, entry.msgid_plural)):
            entry.msgstr, entry.msgstr_plural, entry.tcomment = kept.msgstr, kept.msgstr_plural, kept.tcomment
        catalogue.append(entry)
    path.write_text(str(catalogue), encoding="utf-8", newline="\n")
    return catalogue


def main() -> None:
    catalogue = update()
    lacking = [entry for entry in catalogue if not translation(entry)]
    for entry in lacking:
        print(f"{entry.occurrences[0][0]}: {entry.msgid!r}")
    print(f"{len(lacking)} of {len(catalogue)} messages lack a translation in {CATALOGUE.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
