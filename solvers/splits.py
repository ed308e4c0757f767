"""The rows at a node of a decision tree, and how well each attribute splits them."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from solvers.linear_algebra import dot
from solvers.values import Number, as_float

Criterion = Literal["gain", "gain-ratio", "gain-ratio-above-average", "gini", "gini-binary"]
Counts = tuple[Number, ...]
"""The weight of each class: a count, unless rows were shared out for a missing value."""
TIE = 1e-11  # floats this close differ only by their noise


@lru_cache(maxsize=4096)
def entropy_of(counts: Counts) -> float:
    total = sum(counts)
    return math.fsum(count / total * math.log2(total / count) for count in counts if count)


@lru_cache(maxsize=4096)
def gini_of(counts: Counts) -> Fraction:
    total = sum(counts)
    return 1 - Fraction(sum(count * count for count in counts)) / total**2 if total else Fraction(0)


def first_best(merits: dict[Any, Number]) -> Any:
    """Give the first key whose merit is the largest, but for noise."""
    least = max(map(as_float, merits.values())) - TIE
    return next(key for key, merit in merits.items() if as_float(merit) >= least)


class Attribute(NamedTuple):
    name: str
    cells: Sequence[Any]
    """Text, or numbers if the attribute is continuous; None where the value is missing."""
    values: Sequence[Any]
    """In the order of the table, or ascending."""
    continuous: bool = False


class TreeTask:
    """What a tree is grown from. Classes are in the order in which they win a tie."""

    def __init__(
        self, attributes: list[Attribute], labels: list[str], classes: list[str], criterion: Criterion
    ) -> None:
        self.attributes = attributes
        self.labels = labels
        self.classes = classes
        self.criterion = criterion
        self.by_gini = criterion.startswith("gini")
        self.by_ratio = criterion.startswith("gain-ratio")
        self.impurity = gini_of if self.by_gini else entropy_of
        self.class_numbers = [classes.index(label) for label in labels]

    @property
    def has_gaps(self) -> bool:
        return any(None in attribute.cells for attribute in self.attributes)

    def plain(self) -> None:
        """Export nothing, since it only repeats the givens."""


def _measured(
    counts: tuple[Counts, ...], impurity: Callable[[Counts], Number]
) -> tuple[Counts, Counts, list[Number], Number, Number]:
    """Give the branches' sizes, their rows' counts together, their impurities, the remainder and the gain."""
    sizes, known = tuple(map(sum, counts)), tuple(map(sum, zip(*counts, strict=True)))
    impurities = list(map(impurity, counts))
    remainder = dot(sizes, impurities) / sum(sizes)
    return sizes, known, impurities, remainder, impurity(known) - remainder


_measured_in_whole_rows = lru_cache(maxsize=8192)(_measured)  # small counts recur from table to table


class Split:
    """One test: by every value, by `cut` against the other values, or by the threshold `cut`."""

    def __init__(self, subset: "Subset", attribute: Attribute, counts: list[Counts], cut: Any = None) -> None:
        self.subset = subset
        self.attribute = attribute
        self.counts = counts
        self.cut = cut
        measure = _measured_in_whole_rows if type(subset.size) is int else _measured
        self.sizes, self.known, self.impurities, self.remainder, gain = measure(
            tuple(counts), subset.task.impurity
        )
        self.known_size = sum(self.sizes)
        self.complete = self.known_size == subset.size
        self.gain = gain * self.known_size / subset.size

    def weighted_mean(self, values: Sequence[Number]) -> Number:
        return dot(self.sizes, values) / self.known_size

    @property
    def merit(self) -> Number:
        return self.gain / entropy_of(self.sizes) if self.subset.task.by_ratio else self.gain

    @property
    def score(self) -> Number:
        """The merit as textbooks give it: for Gini, the index, which is best when least."""
        return gini_of(self.subset.counts) - self.gain if self.subset.task.by_gini else self.merit

    @property
    def tied(self) -> bool:
        return sum(abs(rival.merit - self.merit) <= TIE for rival in self.subset.candidates.values()) > 1

    @property
    def branches(self) -> list[str]:
        if self.attribute.continuous:
            return [f"{sign}{float(self.cut):.12g}" for sign in ("<=", ">")]
        return list(self.attribute.values) if self.cut is None else [self.cut, f"!={self.cut}"]

    def branch_of(self, cell: Any) -> int:
        if self.attribute.continuous:
            return int(cell > self.cut)
        return self.attribute.values.index(cell) if self.cut is None else int(cell != self.cut)

    @cached_property
    def children(self) -> list["Subset"]:
        """The rows that go down each branch.

        A row that lacks the value goes down every branch, with that branch's share of its weight.
        """
        shares: list[dict[int, Number]] = [{} for _ in self.counts]
        for row, weight in self.subset.weights.items():
            if (cell := self.attribute.cells[row]) is not None:
                shares[self.branch_of(cell)][row] = weight
                continue
            for share, size in zip(shares, self.sizes, strict=True):
                if size:
                    share[row] = Fraction(weight * size) / self.known_size
        return [Subset(self.subset.task, share, (self, branch)) for branch, share in enumerate(shares)]

    def plain(self) -> dict[str, Any]:
        return {
            "attribute": self.attribute.name,
            "counts": dict(zip(self.branches, self.counts, strict=True)),
        }


class Subset:
    """The rows that reach a node, counted from 0, with their weights."""

    def __init__(
        self, task: TreeTask, weights: dict[int, Number], origin: tuple[Split, int] | None = None
    ) -> None:
        self.task = task
        self.weights = weights
        self.origin = origin
        """The split above, and which of its branches this is."""
        counts = [0] * len(task.classes)
        for row, weight in weights.items():
            counts[task.class_numbers[row]] += weight
        self.counts: Counts = tuple(counts)
        self.size = sum(counts)
        self.mixed = max(counts) < self.size

    @property
    def path(self) -> list[tuple[Split, int]]:
        return [*self.origin[0].subset.path, self.origin] if self.origin else []

    @property
    def majority(self) -> str:
        if self.origin and not self.weights:
            return self.origin[0].subset.majority
        return self.task.classes[self.counts.index(max(self.counts))]

    def tests(self, attribute: Attribute) -> Iterator[Split]:
        """Every test on this attribute; none if it takes only one value here."""
        tally = {value: [0] * len(self.counts) for value in attribute.values}
        cells, classes = attribute.cells, self.task.class_numbers
        for row, weight in self.weights.items():
            if (cell := cells[row]) is not None:
                tally[cell][classes[row]] += weight
        if sum(map(any, tally.values())) < 2:
            return
        if not attribute.continuous and self.task.criterion != "gini-binary":
            yield Split(self, attribute, list(map(tuple, tally.values())))
            return
        present = {value: tuple(counts) for value, counts in tally.items() if any(counts)}
        known = tuple(map(sum, zip(*present.values(), strict=True)))
        for cut, side in _thresholds(present) if attribute.continuous else _single_values(present):
            rest = tuple(total - count for total, count in zip(known, side, strict=True))
            yield Split(self, attribute, [side, rest], cut)

    def best_test(self, attribute: Attribute) -> Split | None:
        """Find the test on this attribute with the largest gain.

        A threshold is chosen by gain even where attributes are compared by gain ratio, as in C4.5.
        """
        tests = list(self.tests(attribute))
        if len(tests) < 2:
            return tests[0] if tests else None
        best: Split = first_best({split: split.gain for split in tests})
        return best

    @cached_property
    def splits(self) -> list[Split | None]:
        """The best test on each attribute, or None where it has none."""
        return [self.best_test(attribute) for attribute in self.task.attributes]

    @cached_property
    def candidates(self) -> dict[str, Split]:
        """The best tests by their attribute's name. A leaf has none."""
        return {split.attribute.name: split for split in self.splits if split} if self.mixed else {}

    @property
    def average_gain(self) -> Number:
        return sum(split.gain for split in self.candidates.values()) / len(self.candidates)

    def plain(self) -> dict[str, Any]:
        return {"rows": [row + 1 for row in self.weights], "counts": self.counts}


def _thresholds(present: dict[Any, Counts]) -> Iterator[tuple[Number, Counts]]:
    below: Counts = (0,) * len(next(iter(present.values())))
    for low, high in pairwise(present):
        below = tuple(total + count for total, count in zip(below, present[low], strict=True))
        yield (low + high) / 2, below


def _single_values(present: dict[Any, Counts]) -> list[tuple[Any, Counts]]:
    """List the values to test against the rest. Of two values, either gives the same split."""
    values = list(present.items())
    return values[:1] if len(values) == 2 else values
