from itertools import combinations, product

import numpy as np
import pytest

from tests.problems.marked import marks
from tests.problems.own_data import worked

BASKETS = [[1, 2, 3], [1, 2], [1, 3], [1, 2, 4], [1, 4], [2, 3], [1, 2, 4]]
GIVEN = {"baskets": BASKETS, "least": 2, "rule": [1, 2, 4], "shop": [5, 3]}


def chosen(letters, size):
    itemsets = list(combinations(range(5), size))
    return {itemsets[ord(letter) - ord("A")] for letter in letters}


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_agrees_with_counting_every_itemset(solutions, difficulty):
    for solution in solutions("association-rules", difficulty=difficulty):
        held = np.array([np.isin(range(1, 6), basket) for basket in solution["baskets"]])
        counts = {
            s: held[:, s].all(1).sum() for size in (1, 2, 3, 4, 5) for s in combinations(range(5), size)
        }
        frequent = {itemset for itemset, count in counts.items() if count >= solution["least"]}
        assert solution["item_counts"] + solution["pair_counts"] == list(counts.values())[:15]
        for name, size in ("frequent_pairs", 2), ("frequent_triples", 3):
            assert chosen(solution[name], size) == {itemset for itemset in frequent if len(itemset) == size}
        closed = {triple for triple in combinations(range(5), 3) if set(combinations(triple, 2)) <= frequent}
        assert chosen(solution["candidates"], 3) == closed
        assert chosen(solution["commonest"], 2) == {max(list(counts)[5:], key=counts.get)}
        assert solution["largest_size"] == max(len(itemset) for itemset, count in counts.items() if count)
        first, second, right = (held[:, item - 1] for item in solution["rule"])
        left = first & second
        measures = [np.mean(left & right), right[left].mean(), right[left].mean() / right.mean()]
        assert [solution[name] for name in ("support", "confidence", "lift")] == pytest.approx(measures)


def test_the_possible_rules_and_itemsets_are_those_that_can_be_listed():
    steps = worked("association-rules", **GIVEN)
    placings = product(("left", "right", "absent"), repeat=5)
    assert steps["possible_rules"] == sum({"left", "right"} <= set(sides) for sides in placings)
    assert steps["possible_itemsets"] == sum(sum(picks) == 3 for picks in product((0, 1), repeat=5))


def test_a_threshold_that_nothing_reaches_is_solved():
    steps = worked("association-rules", **GIVEN | {"least": 7})
    assert steps["frequent_pairs"] == steps["candidates"] == steps["frequent_triples"] == frozenset()


def test_a_miscounted_pair_costs_only_its_entry():
    given = GIVEN | {"baskets": [*BASKETS, [5]]}
    typed = {"pair_counts": "5 2 3 0 2 2 0 0 0 0", "support": "0.25", "confidence": "0.4"}
    found = marks("association-rules", {}, given, **typed)
    assert (found["support"], found["confidence"]) == (1, 1)
    assert 0.5 < found["pair_counts"] < 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rule": [1, 1, 2]}, "twice"),
        ({"rule": [1, 2, 6]}, "in no basket"),
        ({"rule": [3, 4, 1]}, "left side"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(ValueError, match=cause):
        worked("association-rules", **GIVEN | change)
