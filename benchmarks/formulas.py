"""Scores examgen and math-verify on the same pairs of formulas: `python -m benchmarks.formulas`."""

import logging
import time
from collections import Counter

from math_verify import parse, verify

from examgen import check
from examgen.answers import formula
from tests.formulas.pairs import pairs


def by_examgen(pair):
    return check(pair.typed, pair.key, "formula", variables=pair.variables).verdict


def by_math_verify(pair):
    """It gets the key in LaTeX, which is what it reads best. It cannot be told the variables."""
    key = formula(pair.key, pair.variables).latex()
    return "right" if verify(parse(f"${key}$"), parse(f"${pair.typed.strip('$')}$")) else "wrong"


def report(name, marker):
    start = time.process_time()
    verdicts = [(pair, marker(pair)) for pair in pairs(name)]
    seconds = time.process_time() - start
    for subset, chosen in (("all", verdicts), ("in LaTeX", [v for v in verdicts if "\\" in v[0].typed])):
        right = Counter(verdict for pair, verdict in chosen if pair.is_right)
        missed = Counter(verdict for pair, verdict in chosen if not pair.is_right)
        print(
            f"{name}, {subset}, {marker.__name__}: accepts {right['right']} of {right.total()} right answers, "
            f"marks {right['wrong']} wrong; credits {missed['right']} of {missed.total()} near misses"
        )
    print(f"  {1000 * seconds / len(verdicts):.0f} ms of CPU a pair", flush=True)


if __name__ == "__main__":
    logging.disable()
    for name in ("pairs.txt", "fresh.txt"):
        for marker in (by_examgen, by_math_verify):
            report(name, marker)
