"""Chooses the form and the claims of each concept question on a paper, so that none gives another away."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from examgen.authoring.contract import DIFFICULTIES
from examgen.concepts.claims import Claim, claims_on, topic_names
from examgen.concepts.options import ConceptOptions, QuestionForm
from examgen.errors import ExamgenError

CHOICES = 4


class Request(NamedTuple):
    """What one question is to be."""

    options: ConceptOptions
    form: QuestionForm
    topic: str
    """Its claims come from this topic, as long as that has any left."""
    barred: frozenset[str] = frozenset()
    """The families that it may not take."""


class _Place(NamedTuple):
    """Room for one claim in a question."""

    number: int
    at: int


def requests(options: ConceptOptions, count: int, rng: Random) -> list[Request]:
    """Share a run of questions evenly among the forms and the topics. Those of one form stand together."""
    forms, topics = list(dict.fromkeys(options.forms)), list(options.topics or topic_names())
    shared = sorted(islice(cycle(rng.sample(forms, len(forms))), count), key=forms.index)
    rng.shuffle(topics)
    return [Request(options, form, topic) for form, topic in zip(shared, cycle(topics))]


def choose(asked: Mapping[int, Request], rng: Random, seen: Collection[str] = ()) -> dict[int, list[Claim]]:
    """Give the claims at each problem number, all of different families. The `seen` families come last."""
    wanted: dict[_Place, list[Claim]] = {}
    # A question of several claims picks first, so that it can stay on one topic.
    for number, request in sorted(asked.items(), key=lambda item: item[1].form == "true-false"):
        ranked = _ranked(number, request, rng, seen)
        wanted |= {_Place(number, at): ranked for at in range(1 if request.form == "true-false" else CHOICES)}
    takers: dict[str, tuple[_Place, Claim]] = {}
    for place in wanted:
        tried: set[str] = set()
        if not _assign(place, wanted, takers, tried):
            raise _too_few([other for other in wanted if _families(wanted[other]) <= tried], wanted, asked)
    held = dict(takers.values())
    chosen = {number: [held[place] for place in wanted if place.number == number] for number in asked}
    return {number: rng.sample(claims, len(claims)) for number, claims in chosen.items()}


def _ranked(number: int, request: Request, rng: Random, seen: Collection[str]) -> list[Claim]:
    """List the claims that a question may take, the most fitting first."""
    options = request.options
    wanted = _named_by(number, "about", options.about)
    left_out = _named_by(number, "without", options.without)
    claims = [
        claim
        for claim in claims_on(options.topics)
        if (claim.name in wanted or not options.about)
        and claim.name not in left_out
        and claim.family not in request.barred
    ]
    rng.shuffle(claims)
    level = DIFFICULTIES.index(options.difficulty)
    return sorted(
        claims,
        key=lambda c: (c.family in seen, c.topic != request.topic, abs(DIFFICULTIES.index(c.level) - level)),
    )


def _named_by(number: int, option: str, phrases: Sequence[str]) -> set[str]:
    for phrase in phrases:
        if not _mentioning(phrase):
            raise ExamgenError(f"problem {number}: concepts: {option}: no claim has the words {phrase!r}.")
    return {name for phrase in phrases for name in _mentioning(phrase)}


@cache
def _mentioning(phrase: str) -> tuple[str, ...]:
    """Name the claims that have a phrase. Every question asks, so the bank is searched only once."""
    return tuple(claim.name for claim in claims_on() if claim.mentions(phrase))


def _assign(
    place: _Place,
    wanted: Mapping[_Place, Sequence[Claim]],
    takers: dict[str, tuple[_Place, Claim]],
    tried: set[str],
) -> bool:
    """Give a place its best free family, or else one whose taker can move: a bipartite matching."""
    for claim in sorted(wanted[place], key=lambda claim: claim.family in takers):
        if claim.family not in tried:
            tried.add(claim.family)
            if claim.family not in takers or _assign(takers[claim.family][0], wanted, takers, tried):
                takers[claim.family] = place, claim
                return True
    return False


def _families(claims: Collection[Claim]) -> set[str]:
    return {claim.family for claim in claims}


def _too_few(
    places: Sequence[_Place], wanted: Mapping[_Place, Sequence[Claim]], asked: Mapping[int, Request]
) -> ExamgenError:
    numbers = sorted({place.number for place in places})
    claims = {claim for place in places for claim in wanted[place]}
    topics = sorted({name for number in numbers for name in asked[number].options.topics or topic_names()})
    about = "" if len(topics) == len(topic_names()) else f" on {', '.join(topics)}"
    phrases = dict.fromkeys(repr(phrase) for number in numbers for phrase in asked[number].options.about)
    about += f" about {' or '.join(phrases)}" if phrases else ""
    remedy = "add words to `about`" if phrases else "add topics"
    return ExamgenError(
        f"problem {numbers[0]}: the concept questions{about} need {len(places)} claims, but the bank has "
        f"{len(claims)}, of which one paper can hold {len(_families(claims))} without giving an answer away. "
        f"A true/false question takes one claim, and any other {CHOICES}. Ask fewer, or {remedy}."
    )
