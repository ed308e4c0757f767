"""JSON in the shapes that people give a table, as a header and rows of text."""

import json
from collections import Counter
from typing import TypeAlias

from examgen.errors import ExamgenError
from examgen.tables import headers
from examgen.tables.limits import check_extent

Json: TypeAlias = "str | bool | list[Json] | dict[str, Json] | None"
Record: TypeAlias = "dict[str, Json]"


def json_rows(text: str, name: str) -> list[tuple[int, list[str]]]:
    """Give a header made of the records' keys, and then the records, numbered from 1."""

    def unique(pairs: list[tuple[str, Json]]) -> Record:
        record = dict(pairs)
        if len(record) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise ExamgenError(f"{name}: one object has the key {key!r} twice. Keep one of them.")
        return record

    try:
        # Numbers stay as written, since 0.50 and 0.5 claim different precision.
        data = json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique)
        if isinstance(data, list) and all(isinstance(row, list) for row in data):
            return [(number, [_text(cell) for cell in row]) for number, row in enumerate(data, 1)]
        records = _records(data, name)
        keys = list(dict.fromkeys(key for record in records for key in record))
        check_extent(name, len(records), len(keys))
        rows = [keys, *([_text(record.get(key)) for key in keys] for record in records)]
    except json.JSONDecodeError as error:
        raise ExamgenError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise ExamgenError(f"{name} is nested too deeply to be a table.") from None
    return list(enumerate(rows))


def _records(data: Json, name: str) -> list[Record]:
    if isinstance(data, list):
        return [record for item in data for record in _records(item, name)]
    if not isinstance(data, dict):
        raise ExamgenError(f'{name} should be a list of objects, such as [{{"student": "s1", "1a": "2"}}].')
    if _is_keyed_by_student(data):
        return [
            record if headers.find_columns(list(record), ("student", "id")) else {"student": key, **record}
            for key, value in data.items()
            for record in _records(value, name)
        ]
    shared: Record = {}
    nested: list[Record] = []
    for key, value in data.items():
        if isinstance(value, dict) and not headers.named_part(key):
            inner = _records(value, name)
            if len(inner) == 1:
                shared |= inner[0]
            else:
                nested += inner
        elif _is_record_list(value):
            nested += _records(value, name)
        else:
            shared[key] = value
    return [shared | record for record in nested] or [shared]


def _is_record_list(value: Json) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _is_keyed_by_student(data: Record) -> bool:
    wrappers = ("answers", "students", "student", "submissions", "responses", "roster", "rows", "data")
    nested = all(isinstance(value, dict) or _is_record_list(value) for value in data.values())
    return nested and not any(key.casefold() in wrappers for key in data)


def _text(value: Json) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict):
        return ", ".join(f"{key} = {_text(item)}" for key, item in value.items())
    # JSON can spell half of a surrogate pair, which no file or database takes.
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
