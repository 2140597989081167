"""Finds the label that a free-form answer commits to. A wrong label is worse than none."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from clfreport_gui.inputs.read.arrays import from_texts
from clfreport_gui.inputs.read.cells import tidy, undressed
from clfreport_gui.messages import Remedy, UserError, mark, tr
from clfreport_gui.progress import chunks

RULES = {
    "whole": mark("The whole answer"),
    "marker": mark("After a marker"),
    "mention": mark("The only one mentioned"),
    "pattern": mark("By the pattern"),
    "chosen": mark("Chosen by you"),
    "invalid": mark("Invalid"),
}
_MOST_LABELS = 500
_EVERYDAY = re.compile(r".|\d+|yes|no|true|false|none|others?|maybe|unknown|right|wrong|good|bad|(in)?correct|ok|不是")
_CHINESE = "⺀-鿿"
_NOUNS = (
    "answer|label|sentiment|classification|category|class|prediction|verdict|choice|option|result|decision|conclusion|"
    "output|response|emotion|intent|topic|stance|rating|score"
)
_DRESS = r"""[\s*_`"'“”‘’「」【】()（）\[\]{}$:：]"""
_MARKER = re.compile(
    rf"(?:(?:{_NOUNS})[*\"'\s]*[:=：]|(?:answer|(?:^|[^\w ] ?|the |my |its |overall |final |correct )(?:{_NOUNS}))"
    r"\** (?:is|would be|should be)|(?:classified|categori[sz]ed|labell?ed) as|\\boxed|<answer>|####"
    r"|(?:答案|标签|类别|分类|情感|倾向|结果|结论|选项)[\"*]*(?:应该?)?[是为:：]|答案|故选|应选)"
    rf"(?:{_DRESS}|\\text(?:bf)?|option|choice|选项|most likely|clearly)*\Z"
)
# Before a marker, in its clause: what follows is only supposed, or is ruled out.
_SUPPOSED = re.compile(
    r"(?:\b(?:not|if|whether|wrong|incorrect|tempting)\b|n['’]t|如果|错误的?)[^.,;:!?\n，。；]{0,24}\Z"
)
_REJECTED = re.compile(r"""[*"'.)\s]*(?:\?|is (?:wrong|incorrect|not)\b|错误|不对)""")
_SECOND_THOUGHT = re.compile(r"\b(?:wait|actually|correction)\b")
_NEGATED = re.compile(
    r"(?:(?:\b(?:not|no|never|neither|nor|cannot|without|than|hardly|far from|anything but)|n['’]t)"
    r"(?: [\w'-]+){0,4}[ *\"'(]+|\bnon-?|(?:[不没]|非(?!常)|无(?!疑))[^，。；,.;\n]{0,4})\Z"
)
_PROSE = re.compile(r"(?i)[.!?:\n。，：！是为]|\b(?:i|is|are|was|be|as|it|this)\b")
_OR = re.compile(
    rf"{_DRESS}*(?:,? ?(?:or|and|to|vs\.?)|[/|,，、或和]|或者|还是){_DRESS}*(?:option |an? |possibly |maybe )?"
)
_GOES_ON = re.compile(r" +(?!because|since|as\b|but\b|given|based|is\b|with\b|due\b)[a-z]")
_OPENING, _SET_OFF = (
    re.compile(rf"{_DRESS}*"),
    re.compile(r"""[*"'”]*(?:[.,:;!)\]](?![A-Za-z])|[，。：；！）、\n]|\s+[-–—]\s|\s*\Z)(?!\d)"""),
)
_REACH = 60  # characters before a label


@dataclass(frozen=True)
class Found:
    label: str | None
    rule: str


_INVALID = Found(None, "invalid")


def are_sentences(values: Sequence[str], labels: Collection[str]) -> bool:
    """Whether these predictions are answers to find labels in. A few invented labels are not."""
    if not 1 < len(labels) <= _MOST_LABELS:
        return False
    known, longest = set(map(undressed, labels)), max(map(_words, labels))
    strays = [text for value in values[:2000] if (text := value.strip()[:200]) and undressed(text) not in known]
    sentences = sum(_words(text) > longest + (1 if _PROSE.search(text) else 6) or text[0] in "{<\\" for text in strays)
    return bool(strays) and 4 * sentences >= len(strays)


def _words(text: str) -> float:
    return len(re.findall(rf"[^\s_{_CHINESE}]+", text)) + len(re.findall(f"[{_CHINESE}]", text)) / 2


class Extractor:
    def __init__(self, labels: Collection[str]) -> None:
        self._whole = {undressed(label, len(label) == 1): label for label in labels}
        spellings = ((label, label.lower()) for label in labels)
        self._label_of = {re.sub(r"(?<=\w)[_ -](?=\w)", gap, own): label for label, own in spellings for gap in "_ -"}
        # Letters are looked for as they are; in lower case, every "a" would have to be looked at.
        self._is_cased = all(len(label) == 1 for label in labels)
        self._label_of = {label: label for label in labels} if self._is_cased else self._label_of
        self._mention = re.compile("|".join(map(re.escape, sorted(self._label_of, key=len, reverse=True))))

    def whole(self, text: str) -> str | None:
        return self._whole.get(undressed(tidy(text), True)) or self._whole.get(
            key if len(key := undressed(tidy(text))) > 1 else ""
        )

    def find(self, answer: str) -> Found:
        text = answer.rpartition("</think>")[2].partition("<think>")[0].strip().replace("\xa0", " ")
        if len(text) < 200 and (label := self.whole(text)):
            return Found(label, "whole")
        lower = text.lower() if text.isascii() else "".join(own[0] for own in map(str.lower, text))
        mentions = [own for own in self._mention.finditer(text if self._is_cased else lower) if self._counts(own, text)]
        for place in reversed(range(len(mentions))):
            own = mentions[place]
            marker = _MARKER.search(lower, max(own.start() - _REACH, 0), own.start())
            if not marker or _SUPPOSED.search(lower, max(marker.start() - _REACH, 0), marker.start()):
                continue
            if _REJECTED.match(lower, own.end()) or self._is_taken_back(mentions[place:], lower):
                return _INVALID
            if not (self._is_everyday(own) and _GOES_ON.match(text, own.end())):
                return _INVALID if self._is_offered(mentions, place, lower) else Found(self._label_of[own[0]], "marker")
        return self._only_mention(mentions, lower)

    def _counts(self, mention: re.Match[str], text: str) -> bool:
        """A whole word, and a letter only in its own case."""
        start, stop = mention.span()
        if len(mention[0]) == 1 and text[start] != self._label_of[mention[0]]:
            return False
        edges = (text[start - 1 : start], text[start]), (text[stop : stop + 1], text[stop - 1])
        is_in_a_sum = mention[0].isdigit() and re.match(r"[.,]\d| ?[-–+×=] ?\d", text[stop : stop + 4])
        return not is_in_a_sum and not any(beside.isalnum() and max(beside, own) < "⺀" for beside, own in edges)

    def _is_everyday(self, mention: re.Match[str]) -> bool:
        return _EVERYDAY.fullmatch(mention[0]) is not None

    def _is_taken_back(self, mentions: Sequence[re.Match[str]], lower: str) -> bool:
        """The first of these, for another label that comes after second thoughts."""
        others = [own for own in mentions if own[0] != mentions[0][0]]
        return bool(others and _SECOND_THOUGHT.search(lower, mentions[0].end(), others[-1].start()))

    def _is_offered(self, mentions: Sequence[re.Match[str]], place: int, lower: str) -> bool:
        own = mentions[place]
        if own[0].isdigit() and lower[own.end() : own.end() + 1] == "/":  # out of so many
            return False
        return any(
            other[0] != own[0] and _OR.fullmatch(lower, own.end(), other.start())
            for other in mentions[place + 1 : place + 2]
        )

    def _only_mention(self, mentions: Sequence[re.Match[str]], lower: str) -> Found:
        def is_set_off(own: re.Match[str]) -> bool:
            line = lower.rfind("\n", 0, own.start()) + 1
            return bool(_OPENING.fullmatch(lower, line, own.start()) and _SET_OFF.match(lower, own.end()))

        counted = [own for own in mentions if not self._is_everyday(own) or is_set_off(own)]
        if len({self._label_of[own[0]] for own in counted}) != 1:
            return _INVALID
        first = counted[0]
        if self._is_everyday(first) and not _OPENING.fullmatch(lower, 0, first.start()):
            return _INVALID
        is_negated = any(_NEGATED.search(lower, max(own.start() - _REACH, 0), own.start()) for own in counted)
        is_listed = len(first[0]) == 1 and any(
            own[0] != first[0] and lower[own.end() : own.end() + 2] in (". ", ") ") for own in mentions
        )
        if (
            is_negated
            or is_listed
            or _REJECTED.match(lower, first.end())
            or self._is_offered(mentions, mentions.index(first), lower)
        ):
            return _INVALID
        return Found(self._label_of[first[0]], "mention")


def find_labels(answers: Sequence[str], labels: Collection[str], pattern: str | None) -> list[Found]:
    extractor = Extractor(labels)
    if not pattern:
        return [extractor.find(answer) for part in chunks(len(answers), 2000) for answer in answers[part]]
    found = (extractor.whole(text) if text else None for text in _first_groups(answers, pattern))
    return [Found(label, "pattern") if label else _INVALID for label in found]


def _first_groups(answers: Sequence[str], pattern: str) -> list[str]:
    """Arrow's RE2 takes linear time on any pattern, so none can run away."""
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        texts = from_texts(answers)
        matches = pc.match_substring_regex(texts, pattern).to_pylist()
        groups = pc.replace_substring_regex(texts, rf"\A(?s:.*?)(?:{pattern})(?s:.*)\z", r"\1").to_pylist()
    except pa.ArrowInvalid as error:
        text = tr(
            "The pattern cannot be used ({cause}). It needs a group in brackets around the label, and no look-around.",
            cause=str(error).removeprefix("Invalid regular expression: ")[:80],
        )
        raise UserError(text, Remedy(tr("Use the usual rules"), {"answer_pattern": None})) from error
    return [group if matched else "" for group, matched in zip(groups, matches, strict=True)]
