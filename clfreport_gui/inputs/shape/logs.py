"""What programs print: lines that name each of their values, and matrices set out with spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.arrays import from_texts
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.inputs.read.table import Origin, Table, left_out
from clfreport_gui.inputs.shape.matrices import Matrix, matrices_in

_CAPTION = re.compile(r"((?:[^\W\d]\w* +){0,6}[^\W\d]\w*) *[:=：](?![/\\])")
_BETWEEN = " \t\r,;|，；"
_REMARK = re.compile(
    r"\s+(?:<[-=]|[←✓✔✅✗✘❌]|[(\[][^()[\]]*\d(?:\.\d|%)[^()[\]]*[)\]]).*"  # an arrow, a tick or a figure in brackets
    rf"|\s*[,;|，；]\s*{_CAPTION.pattern}.*"  # a caption that only some lines have
)
_DICT = re.compile(r"^\{('.*)\}\r?$", re.MULTILINE)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_WEKA_ROW = re.compile(r"([\d ]+)\| +[a-z]+ = (.+)")
_MOST_KINDS = 3
_LONGEST_LABEL = 300


def captioned_tables(store: Store, origin: Origin, head: str) -> Iterator[Table]:
    """A table for each kind of line such as `True: cat, Predicted: dog`. Other lines are left out."""
    kinds: dict[tuple[str, ...], list[list[str]]] = {}
    head = _unquoted(head)
    for line in head.split("\n", 1000)[:1000] if any(mark in head for mark in ":=：") else ():
        if len(line) < 2000 and len(captions := _CAPTION.findall(line)) > 1:
            kinds.setdefault(tuple(caption.split()[-1] for caption in captions), []).append(captions)
    for seen in sorted(kinds.values(), key=len, reverse=True)[:_MOST_KINDS]:
        if len(seen) > 1 and 5 * len(seen) > min(head.count("\n"), 1000):
            yield from _captioned(store, origin, seen)


def _unquoted(text: str) -> str:
    """A line that is a printed dict has captions too."""
    return _DICT.sub(lambda line: _QUOTED.sub(lambda part: part[0][1:-1], line[1]), text) if "{'" in text else text


def _captioned(store: Store, origin: Origin, seen: list[list[str]]) -> Iterator[Table]:
    names = []
    for captions in zip(*seen, strict=True):  # what varies before a caption is the value of the last
        words = [caption.split()[::-1] for caption in set(captions)]
        shared = next((n for n, own in enumerate(zip(*words, strict=False)) if len(set(own)) > 1), min(map(len, words)))
        names.append(" ".join(words[0][:shared][::-1]))
    pattern = re.compile("(.*?)" + "".join(f"{re.escape(name).replace(' ', ' +')} *[:=：](.*?)" for name in names))
    lines = _unquoted(store.whole().decode("utf-8-sig", "replace")).split("\n")
    found = {number: match.groups() for number, line in enumerate(lines, 1) if (match := pattern.fullmatch(line))}
    columns = [[cell.strip(_BETWEEN) for cell in column] for column in zip(*found.values(), strict=True)]
    if not columns:
        return
    columns = _without_remarks(columns, ["", *names])
    others = [number for number, line in enumerate(lines, 1) if number not in found and line.strip()]
    origin = replace(origin, notices=[*origin.notices, lambda: left_out(origin.name, others)])
    start = int(not any(columns[0]))
    yield MemoryTable(origin, ["", *names][start:], list(map(from_texts, columns[start:])), np.array(list(found)))


def _without_remarks(columns: list[list[str]], names: list[str]) -> list[list[str]]:
    """What truth and prediction both say is a label, however it looks."""
    places = [place for place, name in enumerate(names) if hints(name).says("truth", "outcome", "prediction", "output")]
    times = Counter(cell for place in places for cell in set(columns[place]))
    bare = {cell: _REMARK.sub("", cell) for cell in times if times[cell] == 1 and len(cell) < _LONGEST_LABEL}
    return [[bare.get(cell, cell) for cell in own] if place in places else own for place, own in enumerate(columns)]


def aligned_matrices(file: str, text: str) -> list[Matrix]:
    """Names can hold spaces, so the lines are cut at each space, and also at wider gaps alone."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    weka = {number: [row[2], *row[1].split()] for number, line in lines if (row := _WEKA_ROW.fullmatch(line))}
    for number, line in lines if weka else ():
        if "<-- classified as" in line:
            below = range(number + 1, number + len(line.split()) - 2)
            weka[number] = ["true \\ predicted", *(weka[row][0] for row in below if row in weka)]
    found: dict[int, Matrix] = {}
    for gap in (r"\s{2,}|\t", r"\s+", r"\s+(?=[\d\s]+$)"):
        rows = [(number, weka.get(number) or re.split(gap, line.replace("|", " ").strip())) for number, line in lines]
        for matrix in matrices_in(file, rows):
            if {line for own in found.values() for line in own.lines}.isdisjoint(matrix.lines):
                found[matrix.lines[0]] = matrix
    return [found[line] for line in sorted(found)]
