"""JSON records as columns. Objects inside them become columns such as `prediction.label`."""

from collections.abc import Iterator
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeGuard

from clfreport_gui.inputs.read import limits
from clfreport_gui.progress import advance, chunks

Columns = dict[str, list[Any]]
Keys = tuple[str, ...]  # from the outside in


def are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def from_records(records: list[dict[str, Any]]) -> Columns:
    keys: dict[str, None] = {}
    for part in chunks(len(records), 50_000):
        keys.update(dict.fromkeys(chain.from_iterable(records[part])))
        if len(keys) * len(records) > 20 * limits.MAX_SHEET_CELLS:
            raise MemoryError
    return {key: list(map(dict.get, records, repeat(key))) for key in keys}


def flattened(file: str, columns: Columns) -> Columns:
    return {".".join(keys): values for keys, values in leaves(file, columns)}


def leaves(file: str, columns: Columns, outer: Keys = ()) -> Iterator[tuple[Keys, list[Any]]]:
    limits.check_shape(file, columns=len(columns))
    for key, values in columns.items():
        advance()
        first = next((value for value in values if value is not None), None)
        if _is_ranking(first) and all(value is None or _is_ranking(value) for value in values):
            values, first = list(map(_winner, values)), first[0]
        if isinstance(first, dict) and all(value is None or isinstance(value, dict) for value in values):
            yield from leaves(file, from_records([value or {} for value in values]), (*outer, key))
        else:
            yield (*outer, key), values


def value_at(record: Any, keys: Keys) -> Any:
    """Anything else that stands where an object should is the value, so that it is seen."""
    for key in keys:
        record = _winner(record)
        record = record.get(key) if isinstance(record, dict) else record
    return record


def _winner(value: Any) -> Any:
    return max(value, key=itemgetter("score")) if _is_ranking(value) else value


def _is_ranking(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    """Classes with their shares of the probability, as a Hugging Face pipeline returns them."""
    if not isinstance(value, list) or not value:
        return False
    scores = [item.get("score") if isinstance(item, dict) and "label" in item else None for item in value]
    return all(isinstance(score, float | int) for score in scores) and sum(filter(None, scores)) < 1.02
