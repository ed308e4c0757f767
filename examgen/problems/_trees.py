"""What the two decision-tree types share."""

from collections.abc import Callable

from pydantic import Field

from examgen import figures
from examgen.authoring import Given
from examgen.authoring.givens import check
from examgen.problems._samples import Samples, require_among
from solvers.splits import Criterion, Split, Subset
from solvers.tree_growth import Tree


class TreeGiven(Given):
    data: Samples
    criterion: Criterion = "gain"
    continuous: list[str] | None = None
    missing: str | None = None
    attribute_order: list[str] = Field([])
    class_order: list[str] = Field([])
    story: str = ""

    @check
    def _names_are_in_the_data(self) -> None:
        require_among("continuous", self.continuous or [], self.data.columns[:-1])
        require_among("attribute_order", self.attribute_order, self.data.columns[:-1])
        require_among("class_order", self.class_order, {row[-1] for row in self.data.rows})


def _edge_labels(split: Split) -> list[str]:
    if split.attribute.continuous:
        return [branch.replace("<=", "≤ ").replace(">", "> ") for branch in split.branches]
    return split.branches if split.cut is None else [split.cut, "other"]


def picture(tree: Tree, note: Callable[[Subset], str]) -> figures.Tree:
    def draw(node: Subset) -> figures.Tree:
        if not (split := tree.split_at.get(node)):
            return figures.Tree(node.majority, (), note(node))
        children = list(zip(_edge_labels(split), map(draw, split.children), strict=True))
        return figures.Tree(split.attribute.name, children, note(node))

    return draw(tree.top)
