"""What a threshold is tuned for, as the user writes it: `youden`, `precision:0.9` or `cost:1:5`."""

from dataclasses import dataclass
from math import inf
from typing import Self

from clfreport_gui.messages import UserError, tr

_NUMBERS = {"f1": 0, "youden": 0, "precision": 1, "recall": 1, "cost": 2}  # how many each takes


@dataclass(frozen=True)
class Goal:
    kind: str
    numbers: tuple[float, ...] = ()  # the required value, or the costs of a false positive and a false negative

    @classmethod
    def parse(cls, text: str) -> Self:
        kind, *words = text.strip().lower().split(":")
        try:
            numbers = tuple(map(float, words))
        except ValueError:
            numbers, kind = (), ""
        if _NUMBERS.get(kind) != len(numbers):
            raise UserError(
                tr("“{text}” is no goal. Write f1, youden, precision:P, recall:R or cost:FP:FN.", text=text)
            )
        if kind == "cost" and not all(0 < cost < inf for cost in numbers):
            raise UserError(tr("The cost of each kind of mistake has to be above 0."))
        if len(numbers) == 1 and not 0 < numbers[0] <= 1:
            raise UserError(tr("A required precision or recall has to be above 0 and at most 1, such as 0.9."))
        return cls(kind, numbers)

    def __str__(self) -> str:
        return ":".join([self.kind, *(f"{number:.12g}" for number in self.numbers)])
