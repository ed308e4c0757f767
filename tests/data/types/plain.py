"""A type whose keys a test chooses, with arithmetic that can be checked by eye."""

from examgen.authoring import Exact, Given, Part, ProblemType, exact


class Numbers(Given):
    values: list[Exact]
    start: list[Exact] = [exact("2/3"), exact("7")]
    gain: Exact = exact("1")


problem = ProblemType(Numbers)


@problem.sampler
def sample(rng, options):
    return Numbers(values=[5, 8])


@problem.step
def first(start):
    return start


@problem.step
def middle(first, values):
    return values


@problem.step
def total(middle):
    return 100 + sum(middle)


@problem.step
def third(total):
    return total / 3


@problem.step
def amplified(third, gain):
    """Rounding `third` moves it `gain` times as far."""
    return 30 + gain * (third - 35)


@problem.step
def ranks(middle):
    return [sorted(middle).index(entry) + 1 for entry in middle]


@problem.step
def verdict(total, ranks):
    return "high" if total > 0 else "low"


@problem.parts
def parts():
    names = ("first", "middle", "total", "amplified")
    return [*map(Part, names), Part("ranks", conclusion=True), Part("verdict", choices=["high", "low"])]


@problem.mistake("total")
def tripled(total):
    return 3 * total / 7
