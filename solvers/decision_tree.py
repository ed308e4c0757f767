"""ID3, C4.5 and CART, node by node.

The first three inner nodes have steps of their own: `scores`, `second_scores`, `third_scores` and so on.
Lists follow the columns. Where the tree has no such node, they are empty.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from solvers import tree_growth
from solvers.graph import Graph, Step
from solvers.samples import attribute_values, measured
from solvers.splits import TIE, Split, Subset, TreeTask, entropy_of
from solvers.tree_growth import Tree, choose, grow, top_of, waiting
from solvers.values import Matrix, Number, Refusal, Table, Vector, as_float

PREFIXES = ("", "second_", "third_")
_LOG_2 = math.log10(2)

graph = Graph()
graph.step(tree_growth.task)
graph.step(tree_growth.preference)


@graph.step
def node(task: TreeTask) -> Subset:
    return top_of(task, range(len(task.labels)))


@graph.step
def log_of_base() -> Number:
    """log₁₀ 2. Many calculators lack log₂, so a student may divide by this, or by ln 2, and round it first."""
    return _LOG_2


def terms(node: Subset | None, log_of_base: Number) -> Vector:
    """Each class's −p log p, or p² for the Gini value."""
    shares = [Fraction(count, node.size) for count in node.counts if count] if node else []
    if node and node.task.by_gini:
        return [share**2 for share in shares]
    return [_in_base(-share * math.log2(share), log_of_base) for share in map(as_float, shares)]


def impurity(node: Subset | None, terms: Vector) -> Number:
    return node and (1 - sum(terms) if node.task.by_gini else sum(terms))


def _in_base(value: Number, log_of_base: Number) -> Number:
    return value * (_LOG_2 / log_of_base) if type(value) is float else value


def _splits(node: Subset | None) -> list[Split | None]:
    return node.splits if node else []


def branch_impurities(node: Subset | None, log_of_base: Number) -> Matrix:
    return [
        [_in_base(value, log_of_base) for value in split.impurities] if split else []
        for split in _splits(node)
    ]


def remainders(node: Subset | None, branch_impurities: Matrix) -> Vector:
    """The impurity that a split leaves: its branches', weighted by their sizes."""
    pairs = zip(_splits(node), branch_impurities, strict=True)
    return [split.weighted_mean(values) if split else 0 for split, values in pairs]


def known_impurities(node: Subset | None, log_of_base: Number) -> Vector:
    """For each attribute that some rows lack, the impurity of the rows that have it."""
    return [
        _in_base(split.subset.task.impurity(split.known), log_of_base) if split and not split.complete else 0
        for split in _splits(node)
    ]


def gains(node: Subset | None, impurity: Number, known_impurities: Vector, remainders: Vector) -> Vector:
    def gain(split: Split, known: Number, left: Number) -> Number:
        return impurity - left if split.complete else (known - left) * split.known_size / split.subset.size

    rows = zip(_splits(node), known_impurities, remainders, strict=True)
    found = [gain(split, known, left) if split else 0 for split, known, left in rows]
    return [value if abs(value) > TIE else Fraction(0) for value in found]


def split_info(node: Subset | None, log_of_base: Number) -> Vector:
    splits = _splits(node) if node and node.task.by_ratio else []
    return [_in_base(entropy_of(split.sizes), log_of_base) if split else 0 for split in splits]


def scores(
    node: Subset | None, impurity: Number, remainders: Vector, gains: Vector, split_info: Vector
) -> Vector:
    """What the criterion compares: gains, gain ratios or Gini indices."""
    if node and node.task.by_gini:
        rows = zip(node.splits, remainders, gains, strict=True)
        return [left if split and split.complete else impurity - gain for split, left, gain in rows]
    if split_info:
        return [gain / info if info else gain for gain, info in zip(gains, split_info, strict=True)]
    return gains


def root(node: Subset | None, gains: Vector, scores: Vector, preference: list[str]) -> str:
    """The attribute at the root of this node's subtree."""
    if not node:
        return ""
    names = [attribute.name for attribute in node.task.attributes]
    merits = [-score for score in scores] if node.task.by_gini else scores
    return choose(
        node, dict(zip(names, gains, strict=True)), dict(zip(names, merits, strict=True)), preference
    )


def split(node: Subset | None, root: str) -> Split | None:
    if node and root not in node.candidates:
        raise Refusal(f"{root} cannot split this node")
    return node.candidates[root] if node else None


def _repeat_at_each_node(*functions: Callable[..., Any]) -> None:
    """Add each function as a step of each of the first nodes, under that node's prefix."""
    local = {"node", *(function.__name__ for function in functions)}
    for prefix in PREFIXES:
        for step in map(Step.of, functions):
            needs = tuple(prefix + need if need in local else need for need in step.needs)
            graph.steps[prefix + step.name] = step._replace(name=prefix + step.name, needs=needs)


_repeat_at_each_node(
    terms, impurity, branch_impurities, remainders, known_impurities, gains, split_info, scores, root, split
)


@graph.step
def second_node(node: Subset, split: Split) -> Subset | None:
    return next(waiting(node, [split]), None)


@graph.step
def third_node(node: Subset, split: Split, second_split: Split | None) -> Subset | None:
    return next(waiting(node, [split, second_split]), None) if second_split else None


@graph.step
def tree(
    node: Subset, preference: list[str], split: Split, second_split: Split | None, third_split: Split | None
) -> Tree:
    return grow(node, preference, [made for made in (split, second_split, third_split) if made])


@graph.step
def sample(data: Table, query: Table | None) -> dict[str, str]:
    return attribute_values(data, query) if query else {}


@graph.step
def leaf(task: TreeTask, tree: Tree, sample: dict[str, str]) -> Subset | None:
    cells: dict[str, Any] = dict(sample)
    for name, _, values, continuous in task.attributes if sample else ():
        if continuous:
            cells[name] = measured(sample[name], name)
        elif sample[name] not in values:
            raise Refusal(f"the query has {sample[name]!r} for {name!r}, which no row of the data has")
    return tree.leaf_for(cells) if sample else None


@graph.step
def prediction(leaf: Subset | None) -> str | None:
    return leaf.majority if leaf else None


# The root's values, under their textbook names.


@graph.step
def entropy(task: TreeTask, impurity: Number) -> Number:
    return None if task.by_gini else impurity


@graph.step
def gini(task: TreeTask, impurity: Number) -> Number:
    return impurity if task.by_gini else None


@graph.step
def gain(task: TreeTask, gains: Vector) -> Vector:
    return [] if task.by_gini else gains


@graph.step
def gain_ratio(task: TreeTask, scores: Vector) -> Vector:
    return scores if task.by_ratio else []


@graph.step
def gini_index(task: TreeTask, scores: Vector) -> Vector:
    return scores if task.by_gini else []
