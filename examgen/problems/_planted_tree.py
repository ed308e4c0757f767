"""Builds a table around a chosen tree of depth two.

Few random tables grow a tree of the wanted shape without ties. Given the classes, though, columns are
independent, so each is redrawn on its own until it plays its role.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from examgen.problems._stories import CLASSES, Category, Measurement
from solvers.samples import in_order
from solvers.splits import Attribute, Criterion, Split, Subset, TreeTask
from solvers.values import Number, Refusal, exact

SMALLEST_GAIN = 0.03  # a smaller one is lost in the rounding of the entropies
MARGIN = 0.02
LEVELS = 5
COLUMN_TRIES = 25
MISSING = "?"


def levels_of(rng: Random, measurement: Measurement) -> Category:
    """A measurement with few different values, so that there are few thresholds to try."""
    low, high = sorted(measurement.typical)
    span = range(low - measurement.spread, high + measurement.spread, 2)
    units = sorted(rng.sample(span, LEVELS), reverse=measurement.typical[0] == high)
    return Category(measurement.name, tuple(map(measurement.text, units)))


class Planter:
    """Makes a table column by column. `columns` holds the text of those made so far."""

    def __init__(self, rng: Random, criterion: Criterion, continuous: list[str], missing: bool) -> None:
        self.rng = rng
        self.criterion = criterion
        self.continuous = continuous
        self.missing = missing
        self.columns: dict[str, list[str]] = {}
        self.labels: list[str] = []
        self.root_name = ""
        self.to_beat: dict[Subset, Number] = {}

    def plant(self, categories: Sequence[Category], count: int, inner: int) -> None:
        """Make the classes and every column.

        The first category is the root, and the next `inner` each finish one of its branches.
        """
        root = self._root(categories[0], count, inner)
        self.root_name = root.attribute.name
        mixed = [child for child in root.children if child.mixed]
        if len(mixed) != inner:
            raise Refusal("the root leaves the planned branches mixed")
        self.to_beat = {**dict.fromkeys(mixed, math.inf), root.subset: root.merit}
        for index, category in enumerate(categories[1:]):
            self._column(category, mixed[index] if index < inner else None)

    def query(self, names: list[str]) -> list[str]:
        """A sample that is not in the table, and that takes one of the root's mixed branches."""
        columns = [self.columns[name] for name in names]
        for _ in range(COLUMN_TRIES):
            row = self.rng.choice([row for node in self.to_beat if node.origin for row in node.weights])
            cells = tuple(
                cells[row] if name == self.root_name else self.rng.choice(cells)
                for name, cells in zip(names, columns, strict=True)
            )
            if MISSING not in cells and cells not in zip(*columns, strict=True):
                return list(cells)
        raise Refusal("the sample is new")

    def _branches(self, category: Category) -> list[Sequence[str]]:
        values = category.values
        if category.name not in self.continuous and self.criterion != "gini-binary":
            return [[value] for value in values]
        cut = self.rng.choice((2, 3) if category.name in self.continuous else (1, len(values) - 1))
        return [values[:cut], values[cut:]]

    def _leanings(self, count: int) -> list[str]:
        """The class that each branch favours."""
        return [CLASSES[0], *self.rng.choices(CLASSES, k=count - 2), CLASSES[1]]

    def _attribute(self, category: Category, texts: list[str]) -> Attribute:
        values = [text for text in in_order(texts) if text != MISSING]
        continuous = category.name in self.continuous
        read: dict[str, Any] = {text: exact(text) if continuous else text for text in values}
        ordered = sorted(read.values()) if continuous else values
        return Attribute(category.name, list(map(read.get, texts)), ordered, continuous)

    def _root(self, category: Category, count: int, inner: int) -> Split:
        rng = self.rng
        branches = self._branches(category)
        leanings = self._leanings(len(branches))
        mixed = rng.sample(range(len(branches)), inner)
        pure = [index for index in range(len(branches)) if index not in mixed]
        rows = []
        if self.missing:
            # The row without a value joins every branch, and must leave the pure ones pure.
            label = leanings[pure[0] if pure else rng.randrange(2)]
            leanings = [label if index in pure else leaning for index, leaning in enumerate(leanings)]
            rows.append((MISSING, label))
        for index in mixed:
            size = rng.choice((5, 6, 7)) if pure else count // 2 - rng.randrange(2) * (index == mixed[0])
            size = min(size, count - len(rows) - 2 * len(pure))
            minority = rng.randint(2, (size - 1) // 2) if pure and size > 4 else 2
            majority = size - minority
            sizes = [majority, minority] if leanings[index] == CLASSES[0] else [minority, majority]
            rows += [
                (rng.choice(branches[index]), label) for label in rng.sample(CLASSES, size, counts=sizes)
            ]
        rest = count - len(rows)
        for index in (pure * 2 + rng.choices(pure or mixed, k=rest))[:rest]:
            rows.append((rng.choice(branches[index]), leanings[index]))
        rng.shuffle(rows)
        texts, self.labels = map(list, zip(*rows, strict=True))
        self.columns[category.name] = texts
        top = Subset(TreeTask([], self.labels, CLASSES, self.criterion), dict.fromkeys(range(count), 1))
        split = top.best_test(self._attribute(category, texts))
        if not split or 2 * top.counts[0] == count or min(top.counts) < count // 4:
            raise Refusal("the classes are neither even nor lopsided")
        return split

    def _column(self, category: Category, own: Subset | None) -> None:
        """Add a column.

        It splits the node `own` perfectly, and at every other node it is a clear but not a hopeless loser.
        """
        rng = self.rng
        for _ in range(COLUMN_TRIES):
            texts = rng.choices(category.values, k=len(self.labels))
            if own:
                branches = self._branches(category)
                sides: dict[str, list[str]] = {name: [] for name in CLASSES}
                for branch, leaning in zip(branches, self._leanings(len(branches)), strict=True):
                    sides[leaning] += branch
                for row in own.weights:
                    texts[row] = rng.choice(sides[self.labels[row]])
            if self.missing:
                elsewhere = [row for row in range(len(texts)) if not own or row not in own.weights]
                texts[rng.choice(elsewhere)] = MISSING
            if not set(category.values) <= set(texts):
                continue
            attribute = self._attribute(category, texts)
            if all(
                _loses(node.best_test(attribute), best)
                for node, best in self.to_beat.items()
                if node is not own
            ):
                if own and (split := own.best_test(attribute)):
                    self.to_beat[own] = split.merit
                self.columns[category.name] = texts
                return
        raise Refusal("every column plays its role")


def _loses(split: Split | None, best: Number) -> bool:
    if not split or not split.remainder:
        return False
    return bool(
        split.gain > (0 if split.subset.task.by_gini else SMALLEST_GAIN) and split.merit < best - MARGIN
    )
