"""Grow a decision tree node by node with ID3, C4.5 or CART, and classify a sample with it."""

import math
from collections.abc import Mapping
from random import Random
from typing import NamedTuple, Self

from pydantic import Field

from examgen import figures
from examgen.authoring import Options, Part, ProblemType, Table
from examgen.authoring.givens import check
from examgen.problems._planted_tree import MARGIN, MISSING, Planter, levels_of
from examgen.problems._samples import Query, require_fitting_query
from examgen.problems._stories import CLASSES, STORIES, StoryName
from examgen.problems._trees import TreeGiven, picture
from solvers.decision_tree import PREFIXES, graph
from solvers.splits import TIE, Criterion, Split, Subset, TreeTask
from solvers.tree_growth import Tree
from solvers.values import Matrix, Number, Vector


class Size(NamedTuple):
    rows: int
    attributes: int
    lower_nodes: int


SIZES = {"easy": Size(10, 3, 1), "standard": Size(12, 4, 1), "hard": Size(16, 4, 2)}


class TreeOptions(Options):
    story: StoryName | None = None
    criterion: Criterion = Field(
        "gain",
        description="`gain` is ID3, `gain-ratio-above-average` C4.5 and `gini-binary` CART. "
        "`gain-ratio` omits C4.5's test of the gain, and `gini` has a branch for every value.",
    )
    continuous: bool = Field(False, description="One attribute is a number, split at a threshold.")
    missing: bool = Field(False, description="Each attribute lacks its value in one row.")
    shorten: bool = Field(
        True,
        description="Gain ratios, thresholds and missing values each add work. "
        "With one of them the tree has two inner nodes, and with more it has three attributes.",
    )

    @property
    def size(self) -> Size:
        size = SIZES[self.difficulty]
        extras = sum([self.criterion.startswith("gain-ratio"), self.continuous, self.missing])
        if not self.shorten or not extras:
            return size
        return Size(size.rows, size.attributes if extras == 1 else 3, 1)

    def offering(self, shapes: Mapping[str, tuple[int, ...]]) -> Self:
        has_third_node = any(name.startswith("third_") for name in shapes)
        is_longer = has_third_node or shapes.get("scores", ()) > (self.size.attributes,)
        return self.model_copy(update={"shorten": False}) if is_longer else self


class DecisionTreeGiven(TreeGiven):
    query: Query | None = None

    @check
    def _query_fits_data(self) -> None:
        if self.query:
            require_fitting_query(self.data, self.query)


problem = ProblemType(DecisionTreeGiven, TreeOptions, graph)


@problem.sampler
def sample(rng: Random, options: TreeOptions) -> DecisionTreeGiven:
    story = STORIES[options.story or ""]
    count, width, inner = options.size
    categories = story.categories[: width - 1 if options.continuous else width]
    roles = rng.sample(categories, len(categories))
    continuous = []
    if options.continuous:
        categories.append(levels_of(rng, story.measurements[0]))
        roles.insert(rng.randint(0, inner), categories[-1])
        continuous.append(categories[-1].name)
    planter = Planter(rng, options.criterion, continuous, options.missing)
    planter.plant(roles, count, inner)
    names = [category.name for category in categories]
    rows = [list(row) for row in zip(*map(planter.columns.__getitem__, names), planter.labels, strict=True)]
    return DecisionTreeGiven(
        data=Table([*names, story.target], rows),
        query=Table(names, [planter.query(names)]),
        criterion=options.criterion,
        continuous=continuous,
        missing=MISSING,
        class_order=CLASSES,
        story=options.story or "",
    )


@problem.requires
def the_tree_has_the_planned_shape(tree: Tree, options: TreeOptions) -> bool:
    return len(tree.splits) == 1 + options.size.lower_nodes and all(
        leaf.weights and not leaf.mixed and len(leaf.path) <= 2 for leaf in tree.leaves
    )


@problem.requires
def the_sample_passes_two_tests(leaf: Subset) -> bool:
    return len(leaf.path) == 2


@problem.requires
def every_choice_is_clear(tree: Tree) -> bool:
    return all(map(_clearly_wins, tree.splits))


def _clearly_wins(winner: Split) -> bool:
    node = winner.subset
    for split in node.candidates.values():
        if split is not winner and split.merit > winner.merit - MARGIN:
            return False
        # Which threshold a loser has shows only in its gain ratio.
        if split.cut is not None and (split is winner or node.task.by_ratio):
            rivals = (test for test in node.tests(split.attribute) if test.cut != split.cut)
            if any(test.gain > split.gain - MARGIN / 2 for test in rivals):
                return False
    return bool(winner.gain > node.average_gain + MARGIN / 2)


@problem.parts
def parts(task: TreeTask, tree: Tree, query: Table | None) -> list[Part]:
    names = [attribute.name for attribute in task.attributes]
    asked = [Part("gains", weight=4, columns=names)] if task.by_ratio else []
    # Elsewhere the scores need not start from the root's impurity.
    if task.criterion == "gain" and not task.has_gaps:
        asked.append(Part("impurity"))
    for prefix in PREFIXES[: len(tree.splits)]:
        # At the root, ratios only divide gains that were asked before. A lower node starts from its rows.
        at_the_root = 2 if task.by_ratio else 4.5
        weight = 2.5 if prefix else at_the_root
        asked += [Part(f"{prefix}scores", weight, columns=names), Part(f"{prefix}root", 0.5, choices=names)]
    return [*asked, *([Part("prediction", 0.5, choices=task.classes)] if query else [])]


@problem.mistake("log_of_base")
def natural_logarithm(task: TreeTask) -> Number:
    return None if task.by_gini else math.log10(math.e)


@problem.mistake("branch_impurities")
def squares_not_subtracted(task: TreeTask, branch_impurities: Matrix) -> Matrix | None:
    return [[1 - value for value in values] for values in branch_impurities] if task.by_gini else None


@problem.mistake("remainders")
def branches_not_weighted(branch_impurities: Matrix) -> Vector:
    return [sum(values) / len(values) if values else 0 for values in branch_impurities]


@problem.mistake("root")
def wrong_extreme(node: Subset) -> str:
    return min(node.candidates, key=lambda name: node.candidates[name].merit)


@problem.mistake("second_impurity")
def root_entropy_reused(
    task: TreeTask, impurity: Number, second_node: Subset | None, second_impurity: Number
) -> Number:
    used = second_node and any(split.complete for split in second_node.candidates.values())
    return impurity if used and not task.by_gini and abs(impurity - second_impurity) > TIE else None


@problem.mistake("gains")
def known_share_left_out(node: Subset, gains: Vector) -> Vector | None:
    if all(split.complete for split in node.candidates.values()):
        return None
    pairs = zip(node.splits, gains, strict=True)
    return [gain * node.size / split.known_size if split else gain for split, gain in pairs]


@problem.figure
def grown(tree: Tree) -> figures.Tree:
    return picture(tree, lambda node: " : ".join(f"{float(count):.3g}" for count in node.counts))
