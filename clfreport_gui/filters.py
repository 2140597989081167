"""A condition on a column, as the user writes it: `site=north,south` or `age>=40`. It is never run as code."""

import re
from dataclasses import dataclass
from typing import Self

from clfreport_gui.messages import UserError, tr

_FILTER = re.compile(r"((?:\\[\\=!<>~]|(?!!=)[^=<>~])+)(==|!=|<=|>=|[=<>~])(.*)", re.DOTALL)
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}


@dataclass(frozen=True)
class Filter:
    column: str
    operator: str
    values: tuple[str, ...]  # several only with = and !=

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _FILTER.fullmatch(text)
        if not found:
            raise UserError(
                tr("“{text}” is not a filter. Write a column, one of = != < <= > >= ~, and a value.", text=text)
            )
        column, operator = re.sub(r"\\([\\=!<>~])", r"\1", found[1]).strip(), found[2].replace("==", "=")
        if operator not in ("=", "!="):
            return cls(column, operator, (found[3].strip(),))
        values = re.findall(r"((?:\\[\\,]|[^,])*),", found[3] + " ,")
        return cls(column, operator, tuple(re.sub(r"\\([\\,])", r"\1", value).strip() for value in values))

    def __str__(self) -> str:
        values = [re.sub(r"([\\,])", r"\\\1", own) if self.operator in ("=", "!=") else own for own in self.values]
        gap = " " if values[0].startswith("=") else ""
        return re.sub(r"([\\=!<>~])", r"\\\1", self.column) + self.operator + gap + ",".join(values)

    @property
    def shown(self) -> str:
        sign = tr("contains") if self.operator == "~" else _SIGNS.get(self.operator, self.operator)
        return f"{self.column} {sign} {tr(', ').join(value or tr('(blank)') for value in self.values)}"
