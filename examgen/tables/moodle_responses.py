"""Moodle's quiz responses report: attempts, bound to variants by the code in the question text."""

import re
from dataclasses import dataclass
from datetime import datetime

from examgen.errors import ExamgenError
from examgen.tables import headers
from examgen.tables.hand_in_times import columns_of_times, hand_in_times
from examgen.tables.headers import NAMES, find_columns, fold, listed
from examgen.tables.person_names import full_name
from examgen.tables.table import HEADER_SEARCH_ROWS, Table, TableRow, column_counts

_VARIANT_CODE = re.compile(r"\[EG-([A-Z0-9]+)\]")
_NUMBERED = re.compile(r"(\D+?) ?(\d+)")
_RESPONSE = re.compile(rf"({'|'.join(map(fold, listed(NAMES['cells']['response'])))}) ?\d+")
_RIGHT_ANSWER = re.compile(
    r"right|correct|richtig|juste|bonne|corret|esatta|poprawn|správn|правильн|正确|正確|标准|標準"
)
_FIRST_GAP = re.compile(r"([^\d;:]{0,20})1([^\d;:：]{0,12}[:：])")
_TICK = "In the quiz, open Results > Responses, tick {} under 'Show the', and download the report again."


@dataclass(frozen=True)
class MoodleAttempt:
    identities: list[str]
    """What the report calls the student: ID number, username and email, as far as it shows them."""
    place: str
    time: datetime | None
    questions: list[tuple[str, str]]
    """Each variant's code (without `EG-`) and the response to it."""
    name: str = ""
    finished: bool = True

    is_whole: bool = False
    """From the HTML download. The others drop what stands between a `<` and the next `>`, or the end."""

    @property
    def email(self) -> str:
        return next((identity for identity in self.identities if "@" in identity), "")


def read_attempts(table: Table, notes: list[str]) -> list[MoodleAttempt] | None:
    """The attempts, or None if the table is not a responses report."""
    header = table.find_header(lambda cells: sum(map(bool, cells)) > 3)
    if header is None or not _is_report_header(header.cells):
        return None
    titles = header.cells
    rows = list(table.below(header))
    questions = [
        column
        for column, title in enumerate(titles)
        if _number(title)
        and not _RESPONSE.fullmatch(fold(title))
        and any(_VARIANT_CODE.search(row.cells[column]) for row in rows)
    ]
    if not questions:
        if not any(_RESPONSE.fullmatch(fold(title)) for title in titles) and not _has_cloze(rows):
            return None
        raise ExamgenError(
            f"{table.name} is a Moodle responses report without the variant codes, such as [EG-K7Q2XA], "
            "that examgen's questions carry in their text. " + _TICK.format("'question text'")
        )
    for column in questions:
        following = titles[column + 1] if column + 1 < len(titles) else ""
        if _number(following) != _number(titles[column]) or _RIGHT_ANSWER.search(fold(following)):
            raise ExamgenError(
                f"{table.name} has no responses after {titles[column]!r}. " + _TICK.format("'response'")
            )
    read = {_number(titles[column]) for column in questions}
    notes += [
        f"{table.name}: {title!r} was ignored, since its question has no variant code."
        for title in titles
        if _RESPONSE.fullmatch(fold(title)) and _number(title) not in read
    ]
    return _attempts(table, titles, rows, questions, notes)


def _attempts(
    table: Table, titles: list[str], rows: list[TableRow], questions: list[int], notes: list[str]
) -> list[MoodleAttempt]:
    # The report also lists averages, and students who made no attempt.
    rows = [row for row in rows if any(_VARIANT_CODE.search(row.cells[column]) for column in questions)]
    identity = table.chosen_column(titles, "id_column") + find_columns(titles, headers.STUDENT)
    # In every language the surname comes first, and the time of finishing follows that of starting.
    first = find_columns(titles, headers.FIRST_NAME) or [1]
    last = find_columns(titles, headers.LAST_NAME) or [0]
    started = columns_of_times(rows, range(questions[0]))
    completed = find_columns(titles, headers.TIME)[:1] or [column + 1 for column in started[:1]]
    people = [_identities(row, identity, questions[0]) for row in rows]
    finished = {row.number: row for row in rows if row.first(completed) != "-"}
    rivals = [tuple(who) for row, who in zip(rows, people, strict=True) if row.number in finished]
    times = dict(
        zip(finished, hand_in_times(table, list(finished.values()), completed, rivals, notes), strict=True)
    )
    attempts = []
    for row, who in zip(rows, people, strict=True):
        answered = [
            (code[1], row.cells[column + 1])
            for column in questions
            if (code := _VARIANT_CODE.search(row.cells[column]))
        ]
        name, is_finished = full_name(row.first(first), row.first(last)), row.number in finished
        place, time = table.place(row.number), times.get(row.number)
        attempts.append(MoodleAttempt(who, place, time, answered, name, is_finished, table.is_html))
    sources = {who[0]: row.cells.index(who[0]) for row, who in zip(rows, people, strict=True) if who}
    read = [f"ids from {column_counts(titles, sources.values())}"] if sources else []
    read += [f"times from {titles[column]!r}" for column in completed if any(times.values())]
    read.append(f"{len(attempts)} attempts at {len(questions)} questions in Moodle")
    table.summarise(len(sources), read, (attempt.name for attempt in attempts))
    return attempts


def _identities(row: TableRow, columns: list[int], first_question: int) -> list[str]:
    emails = [cell for cell in row.cells[:first_question] if "@" in cell]
    return list(dict.fromkeys(filter(None, [*(row.cells[column] for column in columns), *emails])))


def split_gaps(response: str) -> list[str]:
    """Split `part 1: 0.25; part 2: -3`. The first label shows how the site's language writes the others."""
    label = _FIRST_GAP.match(response)
    if label is None:
        return [] if response in ("", "-") else [response]
    gaps: list[str] = []
    start = label.end()
    # Counting up keeps a semicolon that the student typed inside its gap.
    while (end := response.find(following := f"; {label[1]}{len(gaps) + 2}{label[2]}", start)) >= 0:
        gaps.append(response[start:end].strip())
        start = end + len(following)
    return [*gaps, response[start:].strip()]


def _number(title: str) -> str | None:
    match = _NUMBERED.fullmatch(fold(title))
    return match[2] if match else None


def _is_report_header(titles: list[str]) -> bool:
    """Say whether there is a column such as `Grade/10.00` and numbered ones after it, in any language."""
    has_grade = any(re.fullmatch(r"[^\d/]+/[\d.,]+", title) for title in titles)
    has_response = any(_RESPONSE.fullmatch(fold(title)) for title in titles)
    return has_response or (has_grade and any(map(_number, titles)))


def _has_cloze(rows: list[TableRow]) -> bool:
    return any(len(split_gaps(cell)) > 1 for row in rows[:HEADER_SEARCH_ROWS] for cell in row.cells)
