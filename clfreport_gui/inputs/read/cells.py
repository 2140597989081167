"""What the text of one cell can be: a number, a word for "missing", or a printed list."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from typing import Any

SHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
MISSING_WORDS = SHEET_ERRORS | {"none", "na", "nan", "null", "n/a", "<na>", "\\n", "?", "-"}
UNCOMPUTED = "#FORMULA?"  # stands for a formula that was saved without its result

LIMIT_SIGNS = "<≤＜>≥＞= "  # before a laboratory value that is out of the assay's range
_NUMBER = re.compile(r"[*+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)? ?%?|[+-]?inf", re.ASCII)
# Leading zeros and bare exponents mark codes (007, 2E3), not numbers.
_NUMERAL = re.compile(r"[+-]?(?:(?:0|[1-9]\d{0,40})(?:\.\d{0,40}|,0{1,2})?|\.\d{1,40})(?:[eE][+-]\d\d)?", re.ASCII)
_AROUND = ['""', "''", "“”", "‘’", "()", "[]", "<>", "{}", "「」", "【】", "**", "__", "``"]
_DRESSED = re.compile(
    "|".join(
        [
            r"__label__(.+)",
            r"(?i:label)_(\d+)",
            *(f"{re.escape(a)}(.+){re.escape(b)}" for a, b in map(list, _AROUND)),
            r"(.*[^.])[.。]",
        ]
    )
)
_INVISIBLE = "\ufeff\u200b\u200e\u200f"
_WRAPPER = r"(?:(?:np|numpy|torch|tf)\.\w+|array|tensor|list|set|c)"
_LIST = re.compile(rf"(?:{_WRAPPER}\(\s*\[.*\].*\)|\[.*\]|\{{[^:]*\}}|\(.*,.*\)|\(\)|set\(\))", re.DOTALL)
_TOKEN = re.compile(
    rf"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\b(?:dtype|device)=[^,)]*+|\b{_WRAPPER}\(|[][(){{}}]"""
    r"""|[^][(){}\s,'"，][^][(){},\n，]*+"""
)
_PLAIN_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^][(){},\n，'"=]+""")
_LONG_LIST = 1 << 17  # characters


def tidy(cell: str) -> str:
    """Without surrounding spaces, in one Unicode normal form."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell.strip().strip(_INVISIBLE).strip())


def is_missing(cell: str) -> bool:
    return not cell or cell.lower() in MISSING_WORDS


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def to_number(cell: str) -> float:
    """NaN for anything but a number."""
    if not is_number(cell):
        return float("nan")
    return float(cell.replace(",", ".").strip("*% ")) / (100 if cell.endswith("%") else 1)


def numeral(label: str) -> str | None:
    """The one spelling of a label that is a number: 1, 1.0 and 1.000e+00 all give "1"."""
    if not _NUMERAL.fullmatch(label):
        return None
    if label.isdigit():
        return label
    text = format(Decimal(label.replace(",", ".")), "f")
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def _narrow(character: str) -> str:
    """Only the width is folded: x² is not x2."""
    return unicodedata.normalize("NFKC", character) if "\uff00" <= character <= "\uffef" else character


def undressed(label: str, keep_case: bool = False) -> str:
    """Without case, width, a final full stop, what is put around a label, or a generic prefix."""
    plain = label if label.isascii() else "".join(map(_narrow, label))
    plain = plain if keep_case else plain.casefold()
    while found := _DRESSED.fullmatch(plain):
        plain = found[found.lastindex or 0].strip()
    return numeral(plain) or plain


def loose_key(cell: str) -> str:
    """Equal for cells that could be one label. For guessing roles, never for counting."""
    key = cell if cell.isdigit() else undressed(cell) if len(cell) < 60 else cell
    return {"true": "1", "false": "0"}.get(key, key)


def is_list(cell: str) -> bool:
    return cell[-1:] in "])}" and _LIST.fullmatch(cell) is not None


def parse_list(text: str) -> list[Any]:
    """The items of a printed Python, numpy or JSON list, as text or nested lists. Nothing is evaluated.

    Raises ValueError if the brackets don't match.
    """
    spaced = "," not in re.sub(r"'[^']*'|\"[^\"]*\"|,\s*(?:dtype|device)=", "", text[:4096])
    if len(text) > _LONG_LIST and (flat := _flat_items(text, None if spaced else ",")) is not None:
        return flat
    stack: list[list[Any]] = [[]]
    wrappers: list[bool] = []
    for token in _TOKEN.findall(text):
        if token[0] in "'\"":
            stack[-1].append(_unescaped(token[1:-1]))
        elif token[-1] in "[({":
            wrappers.append(len(token) > 1)
            stack.append([])
        elif token in "])}":
            if not wrappers:
                raise ValueError("unmatched bracket")
            items = stack.pop()
            stack[-1].append(items[0] if wrappers.pop() and len(items) == 1 else items)
        elif not token.startswith(("dtype=", "device=")):
            stack[-1].extend(token.split() if spaced else [token.strip()])
    if wrappers or len(stack[0]) != 1 or not isinstance(stack[0][0], list):
        raise ValueError("unmatched bracket")
    return stack[0][0]


def plain_item(piece: str) -> str | None:
    """The label that a piece of a list is, if it is exactly one."""
    if not _PLAIN_ITEM.fullmatch(piece := piece.strip()):
        return None
    return _unescaped(piece[1:-1]) if piece[0] in "'\"" else piece


def _flat_items(text: str, separator: str | None) -> list[str] | None:
    """A long list has few distinct items, and each is looked at once."""
    if text[0] + text[-1] != "[]":
        return None
    items: list[Any] = []
    known: dict[str, str | None] = {}
    start = 1
    while start < len(text):
        stop = text.find(separator or " ", start + _LONG_LIST) % len(text)
        pieces, start = text[start:stop].split(separator), stop + 1
        fresh = {piece: plain_item(piece) for piece in set(pieces).difference(known)}
        if None in fresh.values():
            return None
        known |= fresh
        items += map(known.__getitem__, pieces)
    return items


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    plain = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(['\"\\]))", lambda m: m[2] or chr(int(m[1], 16)), text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def cell_text(value: object) -> str:
    """A typed value as the text that a CSV file would hold."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def list_items(text: str) -> list[str]:
    """The labels in one cell: those of a printed list, or else the cell itself."""
    if is_list(text):
        try:
            items = parse_list(text)
        except ValueError:
            return [text]
        while len(items) == 1 and isinstance(items[0], list):
            items = items[0]
        return [item if isinstance(item, str) else str(item) for item in items]
    return [text] if text else []


def common_start(texts: Collection[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    return first[: next((place for place, own in enumerate(first) if own != last[place]), len(first))]
