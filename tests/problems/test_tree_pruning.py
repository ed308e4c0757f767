from collections import Counter
from fractions import Fraction

import pytest

from tests.problems.own_data import table, worked

DATA = table(["a", "+"], ["a", "+"], ["b", "-"], ["b", "+"], ["b", "-"], ["", "-"])
SMALL = {"data": DATA, "train_rows": [1, 2, 3], "validation_rows": [4, 5]}


def pruned_by_recursion(tree, columns, train, held_out, method):
    """Another way: each node is judged only on the validation rows that reach it."""
    if isinstance(tree, str):
        return tree

    def majority(rows):
        return Counter(row[-1] for row in rows or train).most_common(1)[0][0]

    def hits(tree, rows):
        if isinstance(tree, str):
            return sum(row[-1] == tree for row in rows)
        return sum(hits(child, taking(rows, tree[0], value)) for value, child in tree[1])

    def taking(rows, name, value):
        return [row for row in rows if row[columns.index(name)] == value]

    name, branches = tree
    below = [
        [v, pruned_by_recursion(child, columns, taking(train, name, v), taking(held_out, name, v), method)]
        for v, child in branches
    ]
    tried = below if method == "post" else [[v, majority(taking(train, name, v))] for v, _ in branches]
    return (
        [name, below] if hits([name, tried], held_out) > hits(majority(train), held_out) else majority(train)
    )


@pytest.mark.parametrize("method", ["pre", "post"])
@pytest.mark.parametrize("difficulty", ["standard", "hard"])
def test_agrees_with_recursive_pruning(solutions, method, difficulty):
    for solution in solutions("tree-pruning", method=method, difficulty=difficulty):
        data, full = solution["data"], solution["full_tree"].plain()
        train, held_out = (
            [data.rows[n - 1] for n in solution[rows]] for rows in ("train_rows", "validation_rows")
        )
        assert solution["tree"].plain() == pruned_by_recursion(full, data.columns, train, held_out, method)
        assert solution["tree"].plain() != full
        leaves = [solution["tree"].leaf_for(dict(zip(data.columns, row, strict=True))) for row in held_out]
        right = sum(leaf.majority == row[-1] for leaf, row in zip(leaves, held_out, strict=True))
        assert solution["accuracy"] == Fraction(right, len(held_out))


@pytest.mark.parametrize("method", ["pre", "post"])
@pytest.mark.parametrize(("on_tie", "kept"), [("leaf", set()), ("split", {1})])
def test_a_tie_is_decided_as_the_givens_say(method, on_tie, kept):
    assert worked("tree-pruning", **SMALL, method=method, on_tie=on_tie)["kept"] == kept


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"validation_rows": [7]}, "there is no row 7"),
        ({"validation_rows": [3]}, "row 3 is listed twice"),
        ({"validation_rows": [6]}, "row 6 has a missing value"),
        ({"train_rows": [1, 2]}, "all have the same class"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(ValueError, match=message):
        worked("tree-pruning", **{**SMALL, **given})
