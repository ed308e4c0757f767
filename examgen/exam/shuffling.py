"""Which of the teacher's questions a paper holds at each number, and in what order its choices stand.

Numbers and letters always mean what the paper prints. Only the variant at a number differs from paper to paper.
"""

import math
import re
from string import ascii_uppercase

from examgen.authoring.drawing import stream
from examgen.authoring.forms import Form
from examgen.authoring.keys import Variant
from examgen.authoring.kinds.lettered import truth_of
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamProblem

Recipient = tuple[str | int, ...]
"""Names a stream of variants, such as ("student", id, sitting). Other uses start with other words."""

_MATH = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`|!\[.*?\]\(.*?\)", re.DOTALL)
_ABOUT_THE_REST = re.compile(
    r"(?i)^\W*(?:(?:none|all|any|both|neither|either)(?: of (?:the )?(?:above|these|them|those|others?|options?|"
    r"choices?|answers?|preceding|previous|foregoing)\b.*| the above.*| (?:is|are) \w+)?|others?|something else|"
    r"(?:以上|上述|前面|前述).{0,4}[都均皆全].*|[都均全皆]不?(?:是|对|正确|可以)|其[他它])\W*$"
)
_BY_PLACE = re.compile(
    r"(?i)\b(?:first|second|third|fourth|last|former|latter)(?: two| three)? (?:option|choice|answer|statement)|"
    r"\b(?:option|choice|answer)s? \(?(?:\d|[b-h]\b)|第[一二三四1-4]个?选?项|最后一个?选?项|前[两三]项"
)
_ABOVE = re.compile(r"(?i)\b(?:the|as) above\b|以上[都均皆全两三选说]|上述|同上")
# A capital that stands alone or in a run such as AC, but not the article in "A kernel is".
_LETTERS = re.compile(
    r"(?<![A-Za-z0-9])(?!A (?!is\b|and\b|or\b|are\b|has\b|\w+s\b)[a-z])([A-Z]+)(?![A-Za-z0-9])|\(([a-z])\)"
)


def dealt(exam: Exam, problem: ExamProblem, recipient: Recipient) -> Variant:
    """Give the variant of a problem whose data the teacher gave."""
    if recipient[0] == "bank":  # an LMS does its own shuffling
        share = problem.bank_variants
        return share[(recipient[-1] - 1) % len(share) if isinstance(recipient[-1], int) else 0]
    sitter, turn = _turn(exam, recipient)
    if problem.sittings:
        held = _any_of_the_sitting(exam, problem, recipient)
    else:
        held = _held(problem, (exam.settings.seed, sitter), turn) if problem.pool else problem
    assert held.pinned
    if not held.shuffles:
        return held.pinned
    names = (exam.settings.seed, sitter, held.origin)
    return held.arranged([_order(form, (*names, at), turn) for at, form in enumerate(held.forms)])


def _turn(exam: Exam, recipient: Recipient) -> tuple[Recipient, int]:
    """Count the papers that must differ from each other: one student's sittings, or the versions."""
    match recipient:
        case ("student", id, int(sitting), *occasion):
            return ("student", id, *occasion), sitting - 1
        case ("version", str(letter), int(sitting), *occasion):
            earlier = (sitting - 1) * (exam.settings.versions or 1)
            return ("version", *occasion), earlier + ascii_uppercase.index(letter)
    return recipient, 0


def _any_of_the_sitting(exam: Exam, problem: ExamProblem, recipient: Recipient) -> ExamProblem:
    """Deal a concept question by chance alone: were versions dealt in turn, B's key would be the opposite of A's."""
    match recipient:
        case (_, _, int(sitting), *_):
            ids = problem.sittings[(sitting - 1) % len(problem.sittings)]
        case _:
            ids = problem.sittings[0]
    return problem.pool[stream(exam.settings.seed, recipient, problem.number).choice(ids)]


def _held(problem: ExamProblem, names: tuple[object, ...], turn: int) -> ExamProblem:
    """Deal from a shuffled pack, each turn going on where the last stopped, so that a resit asks new questions."""
    pack = list(problem.pool.values())
    size, drawn = len(pack), len(problem.peers)
    round_, turn = divmod(turn, size)
    stream(*names, "questions", problem.peers, round_).shuffle(pack)
    start = turn * drawn + turn * drawn // math.lcm(size, drawn)
    return pack[(start + problem.peers.index(problem.number)) % size]


def _order(form: Form, names: tuple[object, ...], turn: int) -> list[int]:
    """Rotate a shuffled order by another amount at each turn, so that the key's letter is another each time."""
    order = list(range(len(form.choices)))
    places = movable(form)
    if len(places) > 1:
        round_, turn = divmod(turn, len(places))
        rng = stream(*names, "choices", round_)
        mixed, shift = rng.sample(places, len(places)), rng.sample(range(len(places)), len(places))[turn]
        for place, choice in zip(places, mixed[shift:] + mixed[:shift], strict=True):
            order[place] = choice
    return order


def movable(form: Form) -> list[int]:
    """List the choices that can trade places without making any text of the question untrue."""
    places = [at for at, choice in enumerate(form.choices) if not _ABOUT_THE_REST.match(choice)]
    texts = [form.choices[at] for at in places]
    if len(texts) == 2 and set(map(truth_of, texts)) == {True, False}:
        return []
    if any(_ABOVE.search(text) for text in texts):
        return []
    for text in (*form.choices, form.solution, *form.feedback):
        prose = _MATH.sub(" ", text)
        runs = (capitals or small.upper() for capitals, small in _LETTERS.findall(prose))
        if _BY_PLACE.search(prose) or any(set(run) <= set(form.letters) for run in runs):
            return []
    # "All of the above" is about those before it, so none may pass it.
    first_kept = next((at for at in range(1, len(form.choices)) if at not in places), len(form.choices))
    return [at for at in places if at < first_kept]
