"""The questions that a teacher writes in the exam file: their shorthands, their parts and their corrections."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field

from examgen import problems
from examgen.authoring import ProblemType
from examgen.authoring.drawing import stream
from examgen.authoring.extending import parts_of, with_parts
from examgen.authoring.forms import MOST_CHOICES, Form, Text, is_numeral
from examgen.authoring.keys import Key
from examgen.authoring.kinds.words import same_word
from examgen.errors import ExamgenError
from examgen.exam.settings import Correction, PartSettings, ProblemSettings
from examgen.exam.written.habits import require_plain_form, with_letters_listed, without_letters
from examgen.problems import fixed
from examgen.validation import Strict, validated

_BLANK = re.compile(r"(?:\\?_){3,}|＿{2,}|[(（]\s+[)）]|\\underline\{\\")
_OTHER_NAMES = ("match", "order", "question", "shuffle", *ProblemSettings.model_fields)
_NOT_WRITTEN = ("origin", "orders", "forms", "beside")
_WORDS_BESIDE = 4


class _Shorthands(Strict):
    """The settings that are spelt out before a form is made."""

    model_config = ConfigDict(extra="allow")

    text: Text = ""
    choices: list[Text] = []
    match: Annotated[
        list[tuple[Text, Text]],
        BeforeValidator(lambda pairs: list(pairs.items()) if isinstance(pairs, dict) else pairs),
    ] = Field([], min_length=1, max_length=MOST_CHOICES)
    order: list[Text] = Field([], min_length=2, max_length=MOST_CHOICES)
    question: list[dict[str, Any]] = Field([], max_length=len(ascii_lowercase))
    shuffle: bool | None = None


class Own(NamedTuple):
    """A problem with the teacher's own parts worked in."""

    type: ProblemType
    entry: ProblemSettings
    """With each part's settings under its name."""
    options: dict[str, Any]
    given: dict[str, Any] | str | None
    keys: dict[str, Key]
    """Of the parts added to a generated problem."""


def fixed_question(entry: ProblemSettings, seed: str, corrections: Mapping[str, Correction]) -> Own:
    """Spell out a fixed question. `seed` is this question's own, and `corrections` go by part name."""
    values = dict(entry.model_extra or {})
    for name in values.keys() & set(_NOT_WRITTEN):
        raise ExamgenError(f"fixed: unknown name {name!r}.")
    if "text" not in values:
        raise ExamgenError("fixed: 'text' is missing. It holds the question's words.")
    title = values.pop("title", "")
    stem, *blanks = _forms(values, problems.FIXED, seed)
    under = [(form, PartSettings()) for form in blanks] + _questions(values, seed)
    stem_is_asked = stem.answer is not None or not under
    asked = [(stem, PartSettings()), *under] if stem_is_asked else under
    names = [fixed.part_name(at) for at in range(len(asked))]
    forms = [_corrected(form, corrections.get(name)) for name, (form, _) in zip(names, asked, strict=True)]
    if stem_is_asked:
        stem, *forms = forms
    given = stem.model_dump(mode="json")
    given["title"] = title
    given["question"] = [form.model_dump(mode="json") for form in forms]
    problems.load(problems.FIXED)
    return Own(fixed.asking(len(asked)), _with_settings(entry, names, asked), {}, given, {})


def extra_parts(
    problem: ProblemType, entry: ProblemSettings, seed: str, corrections: Mapping[str, Correction]
) -> Own:
    """Add a generated problem's `question` tables to its parts."""
    options = dict(entry.model_extra or {})
    if "question" not in options or "question" in problem.options.model_fields:
        return Own(problem, entry, options, entry.given, {})
    asked = _questions({"question": options.pop("question")}, seed)
    names = [f"extra{at + 1}" for at in range(len(asked))]
    forms = {
        name: _corrected(form, corrections.get(name)) for name, (form, _) in zip(names, asked, strict=True)
    }
    entry = _with_settings(entry, names, asked)
    if entry.parts:
        entry = entry.model_copy(update={"parts": list(dict.fromkeys([*entry.parts, *names]))})
    keys = {part.name: Key.of(part, forms[part.name].value) for part in parts_of(forms)}
    return Own(with_parts(problem, forms), entry, options, entry.given, keys)


def _with_settings(
    entry: ProblemSettings, names: Sequence[str], asked: Sequence[tuple[Form, PartSettings]]
) -> ProblemSettings:
    written = {name: settings for name, (_, settings) in zip(names, asked, strict=True)}
    return entry.model_copy(update={"part": written | entry.part})


def _questions(values: Mapping[str, Any], seed: str) -> list[tuple[Form, PartSettings]]:
    """Read the `question` tables under a problem."""
    asked = []
    for number, table in enumerate(validated(_Shorthands, values, problems.FIXED).question, 1):
        place = f"its question {number}"
        if "question" in table:
            raise ExamgenError(f"{place}: a question under a stem can have no questions under it.")
        own = {name: value for name, value in table.items() if name in PartSettings.model_fields}
        settings = validated(PartSettings, own, place)
        forms = _forms(
            {name: value for name, value in table.items() if name not in own}, place, f"{seed}/{number}"
        )
        if settings.points:
            settings = settings.model_copy(update={"points": round(settings.points / len(forms), 6)})
        asked += [(form, settings) for form in forms]
    return asked


def _forms(values: Mapping[str, Any], place: str, seed: str) -> list[Form]:
    """Spell one table out: as one form, or as one for each of its blanks."""
    short = validated(_Shorthands, values, place)
    spelt = {**(short.model_extra or {}), "text": short.text, "choices": short.choices}
    try:
        if short.match or short.order:
            return [_scrambled(validated(Form, spelt | _sequence(short), place, _OTHER_NAMES), seed)]
        blanks = _blanks(with_letters_listed(without_letters(spelt)))
        for blank in blanks:
            require_plain_form(blank)
        return _with_words_beside(
            [validated(Form, blank, place, _OTHER_NAMES) for blank in blanks], short.text
        )
    except ValueError as error:
        raise ExamgenError(f"{place}: {error}.") from None


def _with_words_beside(forms: list[Form], text: str) -> list[Form]:
    """Tell each word what stands next to its blank. Chinese has no spaces, so it goes by characters."""
    around = [re.sub(r"[\u4e00-\u9fff]", r" \g<0> ", piece) for piece in _BLANK.split(text)]
    if len(around) != len(forms) + 1:
        return forms

    def beside(before: str, after: str) -> list[str]:
        starts, ends = (re.split(r"[^\w\s'-]", side) for side in (before, after))
        return [" ".join(starts[-1].split()[-_WORDS_BESIDE:]), " ".join(ends[0].split()[:_WORDS_BESIDE])]

    return [
        form.model_copy(update={"beside": beside(*sides)}) if form.form == "word" else form
        for form, sides in zip(forms, pairwise(around), strict=True)
    ]


def _sequence(short: _Shorthands) -> dict[str, Any]:
    if "answer" in (short.model_extra or {}) or (short.order and (short.match or short.choices)):
        raise ValueError("`match` and `order` hold their own answer: give one of them, and no `answer`")
    if len(set(short.order)) < len(short.order):
        raise ValueError("`order` has the same text twice")
    right = short.order or [choice for _, choice in short.match]
    choices = list(dict.fromkeys([*right, *short.choices]))
    if len(choices) > MOST_CHOICES:
        raise ValueError(f"a question has at most {MOST_CHOICES} choices")
    return {
        "form": "ordering" if short.order else "matching",
        "items": [item for item, _ in short.match],
        "choices": choices,
        "answer": ", ".join(ascii_uppercase[choices.index(choice)] for choice in right),
    }


def _scrambled(form: Form, seed: str) -> Form:
    """Mix the choices, by a seed that their text does not enter.

    As written, the choices stand in the order of the answer. A mended typo must not move them.
    """
    places = list(range(len(form.choices)))
    rng, order = stream("scramble", seed), places.copy()
    rng.shuffle(order)
    while len(places) > 2 and order in (places, places[::-1]):
        rng.shuffle(order)
    return form.arranged(order)


def _blanks(values: dict[str, Any]) -> list[dict[str, Any]]:
    answer, blanks = values.get("answer"), len(_BLANK.findall(values["text"]))
    if isinstance(values.get("accept"), str):
        values = {**values, "accept": [values["accept"]]}
    if values["choices"]:
        return [values]
    if isinstance(answer, str) and re.fullmatch("[A-H]", answer) and not blanks and "form" not in values:
        raise ValueError(f'the answer {answer!r} needs `choices`. If it is a word, add form = "word"')
    if not isinstance(answer, list) or any(isinstance(entry, list) for entry in answer):
        return [values]
    if not answer:
        raise ValueError("`answer` is an empty list")
    if all(is_numeral(str(entry)) for entry in answer) and (
        len(answer) != blanks or {"form", "conditions"} & set(values)
    ):
        return [values]
    if len(answer) != max(blanks, 1):
        raise ValueError(
            f"`answer` lists {len(answer)} words, but the text has {blanks} blanks (____). "
            "Other spellings of one word go in `accept`, and a select-all needs `choices`"
        )
    lists = {name: _per_blank(name, values.get(name, []), len(answer)) for name in ("accept", "reject")}
    shared = {name: value for name, value in values.items() if name in ("form", "variables")}
    forms = [
        {**shared, "answer": word, "accept": lists["accept"][at], "reject": lists["reject"][at]}
        for at, word in enumerate(answer)
    ]
    forms[0] = {**values, "solution": "", **forms[0]}
    forms[-1]["solution"] = values.get("solution", "")
    return forms


def _per_blank(name: str, lists: Any, count: int) -> list[Any]:
    if not lists:
        return [[]] * count
    is_nested = isinstance(lists, list) and all(isinstance(words, list) for words in lists)
    if count == 1 and not is_nested:
        return [lists]
    if not is_nested or len(lists) != count:
        raise ValueError(f'`{name}` needs a list for each of the {count} blanks, as in [["a", "b"], []]')
    return list(lists)


def _corrected(form: Form, correction: Correction | None) -> Form:
    """Apply what the teacher decided after the exam. It outranks the file."""
    if correction is None or form.answer is None:
        return form
    try:
        return _with_correction(form, correction)
    except ValueError as error:
        raise ExamgenError(f"{error}.") from None


def _with_correction(form: Form, correction: Correction) -> Form:
    answer = correction.answer or form.answer
    # What else was accepted went with the old key, but a word keeps its synonyms.
    is_same_key = form.value_of(answer or "") == form.value
    kept = form.accept if is_same_key or form.form == "word" else []
    right = {same_word(text) for text in (answer or "", *correction.accept)}
    wrong = set(map(same_word, correction.reject))
    changes = {
        "answer": answer,
        "accept": [text for text in kept if same_word(text) not in wrong] + correction.accept,
        "reject": [text for text in form.reject if same_word(text) not in right] + correction.reject,
    }
    return validated(Form, form.model_dump(mode="json") | changes, problems.FIXED)
