"""Pre-prune or post-prune a given decision tree with a validation set."""

from fractions import Fraction
from functools import cache
from itertools import takewhile
from operator import eq
from random import Random

from pydantic import Field

from examgen import figures
from examgen.authoring import Options, Part, ProblemType, Refusal, Table, labels
from examgen.authoring.givens import check
from examgen.figures import numbered
from examgen.problems._stories import CLASSES, STORIES, Category, StoryName
from examgen.problems._trees import TreeGiven, picture
from solvers import tree_pruning as solver
from solvers.graph import Solution
from solvers.splits import Split, TreeTask
from solvers.tree_growth import Tree
from solvers.tree_pruning import TRIALS, Journey, Method, Outcome, Plan, Trial
from solvers.values import Number, Vector

# Training rows, validation rows, and the depths of the subtrees under two of the root's branches.
SIZES = {"easy": (11, 9, (1, 1)), "standard": (14, 11, (2, 1)), "hard": (17, 13, (2, 2))}
LABEL_TRIES = 40

PlannedSample = tuple[dict[str, str], str]
"""The values that a row's place in the tree fixes, and its class."""


class PruningOptions(Options):
    story: StoryName | None = None
    method: Method = Field("post", description="Pre-pruning from the root down, or post-pruning from below.")


class PruningGiven(TreeGiven):
    train_rows: list[int] = Field(min_length=2)
    validation_rows: list[int] = Field(min_length=1)
    method: Method = "post"
    on_tie: Outcome | None = None

    @check
    def _rows_are_in_the_data(self) -> None:
        seen: set[int] = set()
        for row in (*self.train_rows, *self.validation_rows):
            if not 1 <= row <= len(self.data.rows):
                raise ValueError(f"there is no row {row}: rows count from 1 to {len(self.data.rows)}")
            if row in seen:
                raise ValueError(f"row {row} is listed twice in train_rows and validation_rows")
            seen.add(row)


problem = ProblemType(PruningGiven, PruningOptions, solver.graph)


def _sides(category: Category, label: str) -> tuple[str, ...]:
    """Its values, from the one that speaks most for this class."""
    return category.values if label == CLASSES[0] else category.values[::-1]


def _subtree(
    rng: Random, free: list[Category], fixed: dict[str, str], label: str, depth: int
) -> list[PlannedSample]:
    """Rows that are mostly of one class, and that `depth` more tests sort."""
    if not depth:
        return [(fixed, label)] * rng.choice((1, 1, 2))
    category, *rest = rng.sample(free, len(free))
    values = _sides(category, label)
    against = _subtree(rng, rest, fixed | {category.name: values[-1]}, _opposite(label), depth - 1)
    size = max(2, sum(1 if row[1] != label else -1 for row in against) + rng.choice((1, 1, 2, 3)))
    places = [*values[:-1], *rng.choices(values[:-1], k=size)][:size]
    return against + [(fixed | {category.name: value}, label) for value in places]


def _opposite(label: str) -> str:
    return CLASSES[1] if label == CLASSES[0] else CLASSES[0]


def _training_rows(
    rng: Random, categories: list[Category], count: int, depths: tuple[int, int]
) -> list[PlannedSample]:
    root = rng.choice([category for category in categories if len(category.values) == 3])
    free = [category for category in categories if category is not root]
    label = rng.choice(CLASSES)
    pure, middle, far = _sides(root, label)
    while True:
        first, second = rng.sample(depths, 2)
        rows = _subtree(rng, free, {root.name: middle}, rng.choice(CLASSES), first)
        rows += _subtree(rng, free, {root.name: far}, _opposite(label), second)
        rest = count - len(rows)
        if rest >= 3 and 2 * sum(row[1] != label for row in rows) != count:
            return rng.sample(rows + [({root.name: pure}, label)] * rest, count)


def _require_shape(tree: Tree, depths: tuple[int, int]) -> None:
    levels = sorted([0, *(level for depth in depths for level in range(1, depth + 1))])
    if [len(split.subset.path) for split in tree.splits] != levels:
        raise Refusal("the tree has the planned shape")
    if any(leaf.mixed for leaf in tree.leaves):
        raise Refusal("every leaf is pure")
    if any(len(set(split.subset.counts)) == 1 for split in tree.splits):
        raise Refusal("every node has a clear majority")


def _validation_labels(rng: Random, solution: Solution) -> list[str]:
    """Choose the classes of the validation rows.

    Some splits are real and the others overfit: below those, the class is that of the node.
    """
    plan: Plan = solution["plan"]
    numbers = range(1, len(plan.labels) + 1)

    def is_clear(trial: Trial) -> bool:
        return not trial.reached or (trial.accuracy != trial.before and len(trial.right) < len(plan.journeys))

    @cache
    def predicted(split: frozenset[int]) -> list[str]:
        return [plan.predict(journey, split) for journey in plan.journeys]

    def hits(split: frozenset[int]) -> int:
        return sum(map(eq, predicted(split), found))

    for _ in range(LABEL_TRIES):
        real = frozenset([number for number in numbers if not plan.above[number - 1] or rng.random() < 0.5])
        found = [label if rng.random() < 0.8 else _opposite(label) for label in predicted(real)]
        if hits(plan.start) == hits(plan.start ^ {1}):
            continue  # the first trial is a tie, which is quick to see
        pairs = zip(plan.journeys, found, strict=True)
        journeys = tuple([Journey(row, label, nodes, leaf) for (row, _, nodes, leaf), label in pairs])
        clear = tuple(takewhile(is_clear, solver.trials(plan._replace(journeys=journeys), 0)))
        if len(clear) == len(numbers) and 0 < len(solver.kept(clear[-1].split, plan.above)) < len(numbers):
            return found
    raise Refusal("pruning changes the tree, with no tie")


@problem.sampler
def sample(rng: Random, options: PruningOptions) -> PruningGiven:
    story = STORIES[options.story or ""]
    count, held_out, depths = SIZES[options.difficulty]
    categories = story.categories[: 2 + max(depths)]
    planned = _training_rows(rng, categories, count, depths)
    # A validation row starts as a copy of a training row's place, so that the deep nodes are visited.
    deep = [row for row in planned if len(row[0]) > 1]
    planned += rng.sample(deep + rng.sample(planned, 5), held_out)
    rows = [
        [fixed.get(c.name) or rng.choice(c.values) for c in categories] + [label] for fixed, label in planned
    ]
    # Not checked yet: most of the cost of a draft that fails would be its checks.
    draft = PruningGiven.model_construct(
        data=Table([*(category.name for category in categories), story.target], rows),
        train_rows=list(range(1, count + 1)),
        validation_rows=list(range(count + 1, len(rows) + 1)),
        method=options.method,
        continuous=[],
        class_order=CLASSES,
        story=options.story or "",
    )
    solution = problem.solve(draft)
    _require_shape(solution["full_tree"], depths)
    for row, label in zip(rows[count:], _validation_labels(rng, solution), strict=True):
        row[-1] = label
    return PruningGiven(**vars(draft))


@problem.parts
def parts(nodes: list[Split], method: Method) -> list[Part]:
    return [
        Part("shares", weight=3, columns=labels("N_#", len(nodes))),
        Part("root_accuracy" if method == "pre" else "full_accuracy", weight=2),
        *map(Part, TRIALS[: len(nodes)]),
        Part(
            "kept",
            weight=1 + len(nodes[len(TRIALS) :]),
            choices=numbered(len(nodes)),
        ),
        Part("accuracy", conclusion=True, optional=True),  # it is that of an earlier part
    ]


@problem.mistake("root_accuracy")
def error_rate(method: Method, root_accuracy: Number) -> Number:
    return 1 - root_accuracy if method == "pre" else None


@problem.mistake("full_accuracy")
def training_accuracy(method: Method, full_tree: Tree) -> Number:
    right = sum(max(leaf.counts) for leaf in full_tree.leaves)
    return Fraction(right) / full_tree.top.size if method == "post" else None


@problem.mistake("shares")
def validation_shares(task: TreeTask, nodes: list[Split], journeys: tuple[Journey, ...]) -> Vector | None:
    reaching = [[j.label for j in journeys if number + 1 in j.nodes] for number in range(len(nodes))]
    return (
        [Fraction(found.count(task.classes[0]), len(found)) for found in reaching] if all(reaching) else None
    )


@problem.mistake("kept")
def removed_nodes(nodes: list[Split], kept: frozenset[int]) -> frozenset[int]:
    return frozenset(range(1, len(nodes) + 1)) - kept


def _numbered(tree: Tree, nodes: list[Split]) -> figures.Tree:
    names = {split.subset: figures.subscripted("N", number) for number, split in enumerate(nodes, 1)}
    return picture(tree, lambda node: names.get(node, ""))


@problem.figure
def before(full_tree: Tree, nodes: list[Split]) -> figures.Tree:
    return _numbered(full_tree, nodes)


@problem.figure
def before_and_after(full_tree: Tree, tree: Tree, nodes: list[Split]) -> figures.Row:
    return figures.Row(
        [_numbered(full_tree, nodes), _numbered(tree, nodes)], ["before pruning", "after pruning"]
    )
