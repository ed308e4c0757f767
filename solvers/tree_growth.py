"""Grows a decision tree from a table, level by level, and classifies with it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from solvers.samples import in_order, measured, mostly_numbers
from solvers.splits import TIE, Attribute, Criterion, Split, Subset, TreeTask, first_best
from solvers.values import Number, Refusal, Table

MOST_SPLITS = 40
MOST_CODES = 4  # a column with more different numbers than this is a measurement, not a code


class Tree:
    """A grown tree. `splits` are the inner nodes, level by level and from left to right."""

    def __init__(self, top: Subset, splits: Sequence[Split]) -> None:
        self.top = top
        self.splits = splits
        self.split_at = {split.subset: split for split in splits}

    @property
    def leaves(self) -> list[Subset]:
        return [child for split in self.splits for child in split.children if child not in self.split_at]

    def leaf_for(self, cells: Mapping[str, Any]) -> Subset:
        node = self.top
        while split := self.split_at.get(node):
            node = split.children[split.branch_of(cells[split.attribute.name])]
        return node

    def plain(self, node: Subset | None = None) -> Any:
        """A label, or [attribute, [[branch, tree], …]]."""
        node = node or self.top
        if not (split := self.split_at.get(node)):
            return node.majority
        pairs = zip(split.branches, split.children, strict=True)
        return [split.attribute.name, [[branch, self.plain(child)] for branch, child in pairs]]


def task(
    data: Table,
    criterion: Criterion,
    continuous: list[str] | None,
    missing: str | None,
    class_order: list[str],
) -> TreeTask:
    """Read a table's attributes and classes.

    An empty cell is always missing. Unless `missing` names a mark, so are "?" and a "-" that is no sign.
    """
    *columns, labels = map(list, zip(*data.rows, strict=True))
    attributes = []
    for name, texts in zip(data.columns, columns, strict=False):
        marks = _marks_of_missing(texts, missing)
        values = [text for text in in_order(texts) if text not in marks]
        if name in continuous if continuous is not None else _is_measurement(values):
            numbers = {text: measured(text, name) for text in values}
            attributes.append(
                Attribute(name, list(map(numbers.get, texts)), sorted({*numbers.values()}), True)
            )
        else:
            attributes.append(Attribute(name, [None if text in marks else text for text in texts], values))
    return TreeTask(attributes, labels, in_order(labels, class_order), criterion)


def _marks_of_missing(texts: list[str], missing: str | None) -> tuple[str, ...]:
    if missing is not None:
        return "", missing
    return ("", "?") if "+" in texts else ("", "?", "-")


def _is_measurement(values: list[str]) -> bool:
    return mostly_numbers(values) and (len(values) > MOST_CODES or any("." in value for value in values))


def preference(data: Table, attribute_order: list[str]) -> list[str]:
    """The attributes in the order in which they win a tie."""
    return in_order(data.columns[:-1], attribute_order)


def choose(node: Subset, gains: Mapping[str, Number], merits: Mapping[str, Number], order: list[str]) -> str:
    """The candidate of the largest merit."""
    names = [name for name in order if name in node.candidates]
    if node.task.criterion == "gain-ratio-above-average":
        average = sum(gains[name] for name in names) / len(names)
        names = [name for name in names if gains[name] >= average - TIE]
    chosen: str = first_best({name: merits[name] for name in names})
    return chosen


def waiting(top: Subset, made: Sequence[Split]) -> Iterator[Subset]:
    """The nodes that are still to be split after these splits, in their turn."""
    done = {split.subset for split in made}
    nodes = (top, *(child for split in made for child in split.children))
    return (node for node in nodes if node not in done and node.candidates)


def grow(top: Subset, order: list[str], made: Sequence[Split] = ()) -> Tree:
    """The whole tree, going on from the splits that are already made."""
    splits = list(made)
    queue = list(waiting(top, splits))
    for node in queue:
        if len(splits) == MOST_SPLITS:
            raise Refusal(f"the tree has over {MOST_SPLITS} inner nodes, which is too many to work by hand")
        gains = {name: split.gain for name, split in node.candidates.items()}
        merits = {name: split.merit for name, split in node.candidates.items()}
        splits.append(node.candidates[choose(node, gains, merits, order)])
        queue += [child for child in splits[-1].children if child.candidates]
    return Tree(top, splits)


def top_of(task: TreeTask, rows: Sequence[int]) -> Subset:
    top = Subset(task, dict.fromkeys(rows, 1))
    if not top.candidates:
        cause = "no attribute takes two values" if top.mixed else "all have the same class"
        raise Refusal(f"the training rows cannot be split: {cause}")
    return top
