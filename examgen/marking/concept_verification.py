"""Sweeps the concept questions of an exam over many papers, with other claims every few papers."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from examgen.authoring.keys import Variant
from examgen.concepts.claims import claims_by_statement
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamProblem
from examgen.exam.settings import Settings
from examgen.exam.shuffling import dealt
from examgen.marking.marker import mark_problem
from examgen.marking.simulation import Answers
from examgen.marking.verification import Verification
from examgen.problems import CONCEPTS
from examgen.progress import Progress

PAPERS_PER_EXAM = 10
MOST_FOR_GUESSING = 0.5
"""What a coin earns on a true/false question."""
COPIED, FIRST = "a copied sheet", "the first box ticked"

_Paper = list[tuple[ExamProblem, Variant]]


def verify_concepts(
    settings: Settings, folder: Path, languages: Sequence[str], seeds: int, progress: Progress
) -> Verification:
    first = next(number for number, entry in enumerate(settings.problem, 1) if entry.type == CONCEPTS)
    result = Verification(CONCEPTS, seeds, problem=first)
    entries = [entry for entry in settings.problem if entry.type == CONCEPTS]
    shares: dict[str, list[float]] = defaultdict(list)
    answers = set()
    for start in range(0, seeds, PAPERS_PER_EXAM):
        language = languages[start // PAPERS_PER_EXAM % len(languages)]
        changes = {"problem": entries, "seed": f"verify {start}", "language": language, "banks": {}}
        exam = Exam(settings.model_copy(update=changes), folder, source="the options")
        for seed in range(start, min(start + PAPERS_PER_EXAM, seeds)):
            paper, neighbour = _paper(exam, seed), _paper(exam, -1 - seed)
            keys = _keys(paper)
            answers.add(tuple(keys.values()))
            result.faults += [f"seed {seed}: {fault}" for fault in _faults(exam, paper)]
            ticks = {p.parts[0].id: variant.keys["key"].choices[0] for p, variant in paper}
            shares[COPIED].append(_share(exam, paper, _keys(neighbour)))
            shares[FIRST].append(_share(exam, paper, ticks))
            progress(f"Verifying {CONCEPTS}", seed + 1, seeds)
    result.distinct_answers = len(answers)
    for student, scored in shares.items():
        mean = result.scores[student] = statistics.fmean(scored)
        if mean - 1.7 / math.sqrt(seeds) > MOST_FOR_GUESSING:
            result.faults.append(f"a student with {student} scores {mean:.0%}, over {MOST_FOR_GUESSING:.0%}")
    return result


def _paper(exam: Exam, seed: int) -> _Paper:
    return [(problem, dealt(exam, problem, ("verify", seed))) for problem in exam.problems]


def _keys(paper: _Paper) -> dict[str, str]:
    return {problem.parts[0].id: variant.keys["key"].text for problem, variant in paper}


def _share(exam: Exam, paper: _Paper, answers: Answers) -> float:
    """Give the share of the points that these answers earn, of those that no person marks."""
    earned = sum(mark.points for pair in paper for mark in mark_problem(exam, *pair, answers))
    return earned / sum(problem.parts[0].points for problem, _ in paper)


def _faults(exam: Exam, paper: _Paper) -> Iterator[str]:
    """Read the paper back against the bank."""
    language = exam.settings.language
    stated = claims_by_statement(language)
    families: set[str] = set()
    for problem, variant in paper:
        narration, key = exam.narrate(problem, variant), variant.keys["key"]
        claims = [stated[text] for text in variant.given["choices"] or [variant.given["text"]]]
        shown = " ".join(map(narration.working, narration.parts))
        for claim, _ in claims:
            if claim.family in families:
                yield f"another claim on the paper gives {claim.name} away"
            if claim.reason(exam.settings.solution_language or language) not in shown:
                yield f"the solution lacks the reason for {claim.name}"
            families.add(claim.family)
        truths = [holds for _, holds in claims]
        if variant.given["form"] == "choice":  # it asks for the odd one out
            truths = [truths.count(holds) == 1 for holds in truths]
        if ([letter in key.value for letter in key.choices] if key.texts else [key.value]) != truths:
            yield f"the key {key.text} does not fit {', '.join(claim.name for claim, _ in claims)}"
    if not math.isclose(_share(exam, paper, _keys(paper)), 1):
        yield "a student who types the key loses marks"
