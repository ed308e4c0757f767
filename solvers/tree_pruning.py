"""Pre-pruning and post-pruning of a decision tree, by its accuracy on validation rows.

Inner nodes are numbered from 1 in the order in which they are examined. A trial splits one (pre-pruning) or
makes it a leaf (post-pruning). The first few trials are steps of their own: `trial_1`, `trial_2` and so on.
"""

from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from solvers import tree_growth
from solvers.graph import Graph, Step
from solvers.splits import Split, Subset, TreeTask
from solvers.tree_growth import Tree, grow, top_of
from solvers.values import Number, Refusal, Vector, as_float, gap_between

Method = Literal["pre", "post"]
Outcome = Literal["leaf", "split"]
TRIALS = ("trial_1", "trial_2", "trial_3", "trial_4")
SAME_ACCURACY = 0.001  # less than one row, yet 2/3 and 0.6667 are a tie

graph = Graph()
graph.step(tree_growth.task)
graph.step(tree_growth.preference)


class Journey(NamedTuple):
    """One row's way through the unpruned tree."""

    row: int
    label: str
    nodes: tuple[int, ...]
    leaf: str


class Plan(NamedTuple):
    journeys: tuple[Journey, ...]
    labels: tuple[str, ...]
    """Each node's class as a leaf."""
    above: tuple[frozenset[int], ...]
    """Each node's ancestors."""
    method: Method
    on_tie: Outcome

    @property
    def start(self) -> frozenset[int]:
        return frozenset(range(1, len(self.labels) + 1) if self.method == "post" else ())

    def predict(self, journey: Journey, split: Collection[int]) -> str:
        """Classify a row with the tree in which just these nodes are split."""
        for number in journey.nodes:
            if number not in split:
                return self.labels[number - 1]
        return journey.leaf

    def right(self, split: frozenset[int]) -> list[int]:
        """The rows that it classifies correctly."""
        return [journey.row for journey in self.journeys if self.predict(journey, split) == journey.label]

    def gain(self, split: frozenset[int], tried: frozenset[int]) -> Fraction:
        """How much the accuracy rises from one tree to another. Only rows that meet the difference can change."""
        changed, hits = split ^ tried, 0
        for journey in self.journeys:
            if not changed.isdisjoint(journey.nodes):
                hits += self.predict(journey, tried) == journey.label
                hits -= self.predict(journey, split) == journey.label
        return Fraction(hits, len(self.journeys))


class Trial(NamedTuple):
    reached: bool
    right: list[int]
    before: Number
    accuracy: Number
    adopted: bool
    split: frozenset[int]
    """The nodes that are split after the decision."""


@graph.step
def full_tree(task: TreeTask, train_rows: list[int], preference: list[str]) -> Tree:
    return grow(top_of(task, [row - 1 for row in train_rows]), preference)


@graph.step
def nodes(full_tree: Tree, method: Method) -> list[Split]:
    """The inner nodes, level by level and from left to right: down from the root, or up from the deepest level."""
    return sorted(full_tree.splits, key=lambda split: len(split.subset.path), reverse=method != "pre")


@graph.step
def journeys(full_tree: Tree, nodes: list[Split], validation_rows: list[int]) -> tuple[Journey, ...]:
    task = full_tree.top.task
    found = []
    for row in validation_rows:
        cells = {attribute.name: attribute.cells[row - 1] for attribute in task.attributes}
        if None in cells.values():
            raise Refusal(f"row {row} has a missing value, so it cannot be classified")
        leaf = full_tree.leaf_for(cells)
        found.append(Journey(row, task.labels[row - 1], _numbers_above(leaf, nodes), leaf.majority))
    return tuple(found)


def _numbers_above(node: Subset, nodes: list[Split]) -> tuple[int, ...]:
    return tuple(nodes.index(split) + 1 for split, _ in node.path)


@graph.step
def ancestry(nodes: list[Split]) -> tuple[frozenset[int], ...]:
    return tuple(frozenset(_numbers_above(node.subset, nodes)) for node in nodes)


@graph.step
def shares(nodes: list[Split]) -> Vector:
    """The first class's share of the training rows at each node."""
    return [Fraction(node.subset.counts[0], node.subset.size) for node in nodes]


@graph.step
def leaf_labels(task: TreeTask, nodes: list[Split], shares: Vector) -> tuple[str, ...]:
    if len(task.classes) > 2:
        return tuple(node.subset.majority for node in nodes)
    return tuple(task.classes[1] if 2 * share < 1 else task.classes[0] for share in shares)


@graph.step
def tie_rule(method: Method, on_tie: Outcome | None) -> Outcome:
    """What a tie makes of a node. Unless `on_tie` says otherwise, it leaves the tree as it is."""
    return on_tie or ("leaf" if method == "pre" else "split")


@graph.step
def plan(
    journeys: tuple[Journey, ...],
    leaf_labels: tuple[str, ...],
    ancestry: tuple[frozenset[int], ...],
    method: Method,
    tie_rule: Outcome,
) -> Plan:
    return Plan(journeys, leaf_labels, ancestry, method, tie_rule)


@graph.step
def full_accuracy(journeys: tuple[Journey, ...]) -> Number:
    return Fraction(sum(journey.leaf == journey.label for journey in journeys), len(journeys))


@graph.step
def root_accuracy(journeys: tuple[Journey, ...], leaf_labels: tuple[str, ...], method: Method) -> Number:
    """The accuracy of the root as a single leaf."""
    label = leaf_labels[0 if method == "pre" else -1]
    return Fraction(sum(journey.label == label for journey in journeys), len(journeys))


@graph.step
def start_accuracy(method: Method, root_accuracy: Number, full_accuracy: Number) -> Number:
    return root_accuracy if method == "pre" else full_accuracy


def _tried(plan: Plan, split: frozenset[int], index: int) -> frozenset[int]:
    """The nodes that are split during a trial. One that lies below a leaf is not reached, and stays as it is."""
    return split ^ {index + 1} if plan.above[index] <= split else split


def _is_adopted(plan: Plan, before: Number, accuracy: Number) -> bool:
    if gap_between(accuracy, before) < SAME_ACCURACY:
        return (plan.on_tie == "split") == (plan.method == "pre")
    return as_float(accuracy) > as_float(before)


def trials(plan: Plan, start_accuracy: Number, *known: Number) -> Iterator[Trial]:
    """Every trial in turn. `known` are the accuracies already found for the first ones, and decide those."""
    split, current = plan.start, start_accuracy
    for index in range(len(plan.above)):
        tried = _tried(plan, split, index)
        accuracy = known[index] if index < len(known) else current + plan.gain(split, tried)
        adopted = tried != split and _is_adopted(plan, current, accuracy)
        yield Trial(
            tried != split, plan.right(tried), current, accuracy, adopted, tried if adopted else split
        )
        if adopted:
            split, current = tried, accuracy


def _next_trial(plan: Plan, start_accuracy: Number, *known: Number) -> Number:
    if len(known) >= len(plan.above):
        return None
    split, current = plan.start, start_accuracy
    for index, accuracy in enumerate(known):
        if plan.above[index] <= split and _is_adopted(plan, current, accuracy):
            split, current = _tried(plan, split, index), accuracy
    return current + plan.gain(split, _tried(plan, split, len(known)))


def _history(plan: Plan, start_accuracy: Number, *known: Number) -> tuple[Trial, ...]:
    return tuple(trials(plan, start_accuracy, *known))


def _last_split(plan: Plan, start_accuracy: Number, *known: Number) -> frozenset[int]:
    return _history(plan, start_accuracy, *known)[-1].split


for _count, _name in enumerate(TRIALS):
    graph.steps[_name] = Step(_name, ("plan", "start_accuracy", *TRIALS[:_count]), _next_trial)
graph.steps["history"] = Step("history", ("plan", "start_accuracy", *TRIALS), _history)
graph.steps["last_split"] = Step("last_split", ("plan", "start_accuracy", *TRIALS), _last_split)


@graph.step
def kept(last_split: frozenset[int], ancestry: tuple[frozenset[int], ...]) -> frozenset[int]:
    """The inner nodes of the pruned tree."""
    return frozenset(number for number in last_split if ancestry[number - 1] <= last_split)


@graph.step
def tree(full_tree: Tree, nodes: list[Split], kept: frozenset[int]) -> Tree:
    return Tree(full_tree.top, [split for split in full_tree.splits if nodes.index(split) + 1 in kept])


@graph.step
def accuracy(history: tuple[Trial, ...]) -> Number:
    last = history[-1]
    return last.accuracy if last.adopted else last.before
