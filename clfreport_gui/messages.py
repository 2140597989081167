"""Text for people: translation, notices and errors."""

import gettext
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Literal

ASSETS = Path(__file__).parent / "assets"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_CHINESE = "[\u3000-\u9fff\uff00-\uffef]"
_IS_CHINESE = re.compile(_CHINESE).match
_BESIDE_CHINESE = re.compile(rf"((?<={_CHINESE}) )?\{{(\w+)\}}( (?={_CHINESE}))?")

_catalogue = gettext.NullTranslations()
_verbatim = ContextVar("verbatim", default=False)


def set_language(locale: str) -> str:
    """Translate from now on into the language nearest to `locale`, and return its code."""
    global _catalogue
    if not locale.lower().startswith(("zh", "chinese")):
        _catalogue = gettext.NullTranslations()
        return "en"
    import polib

    # Compiled in memory, so that no build step can leave a stale or missing catalogue.
    compiled = polib.pofile(str(ASSETS / "translations" / "zh_CN.po")).to_binary()
    _catalogue = gettext.GNUTranslations(io.BytesIO(compiled))
    return "zh_CN"


def language() -> str:
    return _catalogue.info().get("language", "en")


@contextmanager
def untranslated() -> Iterator[None]:
    """For text that programs read. It holds in this thread alone."""
    token = _verbatim.set(True)
    try:
        yield
    finally:
        _verbatim.reset(token)


def tr(message: str, /, **values: object) -> str:
    return _filled(message if _verbatim.get() else _catalogue.gettext(message), values)


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a sentence about `count` things, which it names as {count}."""
    return _filled(_catalogue.ngettext(singular, plural, count), {"count": f"{count:,}", **values})


def _filled(template: str, values: Mapping[str, object]) -> str:
    """Chinese has a space beside a Latin word or a number, but none beside a Chinese one."""

    def closed_up(match: re.Match[str]) -> str:
        before, name, after = match.groups("")
        value = str(values[name])
        return f"{before * (not _IS_CHINESE(value[:1]))}{{{name}}}{after * (not _IS_CHINESE(value[-1:]))}"

    return (template if template.isascii() else _BESIDE_CHINESE.sub(closed_up, template)).format(**values)


def paragraph(sentences: Iterable[str]) -> str:
    """A Chinese full stop has its own room."""
    return "".join(text if text.endswith("。") else f"{text} " for text in sentences).rstrip()


def mark(message: str) -> str:
    """Put a constant in the catalogue; `tr` translates it where it is shown."""
    return message


def shorten(text: str, most: int = 40) -> str:
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, for use inside a sentence."""
    first = [shorten(str(item), 60) for item in islice(items, most + 1)]
    return tr(", ").join([*first[:most], "…"] if len(first) > most else first)


def quoted(labels: Iterable[str], most: int = 5) -> str:
    return listing((f"“{shorten(label)}”" for label in labels), most)


@dataclass(frozen=True)
class Remedy:
    """One click that deals with a notice or error: it changes the request, or opens an editor."""

    title: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    opens: (
        Literal["columns", "reading", "labels", "answers", "order", "file", "locate", "figure", "unpredicted"] | None
    ) = None
    reason: str = ""  # for an answer to a question: what speaks for it


@dataclass(frozen=True)
class Notice:
    """Something the reader of a report should know."""

    kind: str
    text: str
    remedies: tuple[Remedy, ...] = ()
    brief: str = ""  # for the window, if the text is long


class UserError(Exception):
    """Something the user can put right. The text says where, why and how."""

    def __init__(self, text: str, *remedies: Remedy) -> None:
        super().__init__(text)
        self.remedies = remedies
        self.request: Any = None  # the one that was refused, if it is not the one that the user made


class Question(UserError):
    """The input is sound, but only the user can say what it means. The remedies are the answers."""


class HalfOfTheData(Question):
    """A file with labels, but nothing to compare them with. The next file opened may complete it."""


def choose_columns() -> Remedy:
    return Remedy(tr("Choose columns…"), opens="columns")


def file_settings() -> Remedy:
    return Remedy(tr("File settings…"), opens="reading")


def edit_labels() -> Remedy:
    return Remedy(tr("Edit labels…"), opens="labels")
