"""Apriori's frequent itemsets, up to three items, and the measures of a rule. Items are numbered from 1."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from solvers.choices import letter_of, letters_where
from solvers.graph import Graph
from solvers.values import Number, Refusal, Vector

Itemset = tuple[int, ...]
Baskets = Sequence[Itemset]

graph = Graph()


def count(itemset: Iterable[int], baskets: Baskets) -> int:
    return sum(map(set(itemset).issubset, baskets))


def picked(letters: frozenset[str], itemsets: Sequence[Itemset]) -> list[Itemset]:
    return [itemset for itemset in itemsets if letter_of(itemset, itemsets) in letters]


@graph.step
def items(baskets: Baskets) -> range:
    return range(1, max(map(max, baskets)) + 1)


@graph.step
def pairs(items: range) -> list[Itemset]:
    return list(combinations(items, 2))


@graph.step
def triples(items: range) -> list[Itemset]:
    return list(combinations(items, 3))


@graph.step
def holders(items: range, baskets: Baskets) -> dict[Itemset, list[int]]:
    """The numbers of the baskets that hold each itemset."""
    return {
        itemset: [number for number, basket in enumerate(baskets, 1) if set(itemset) <= set(basket)]
        for size in (1, 2, 3)
        for itemset in combinations(items, size)
    }


@graph.step
def item_counts(items: range, baskets: Baskets) -> list[int]:
    return [count([item], baskets) for item in items]


@graph.step
def pair_counts(pairs: list[Itemset], baskets: Baskets) -> list[int]:
    return [count(pair, baskets) for pair in pairs]


@graph.step
def frequent_pairs(pair_counts: Vector, least: int) -> frozenset[str]:
    return letters_where(found >= least for found in pair_counts)


@graph.step
def commonest(pair_counts: Vector, pairs: list[Itemset]) -> str:
    """The first pair of the largest count. No larger itemset occurs more often than its pairs."""
    return letter_of(pairs[pair_counts.index(max(pair_counts))], pairs)


@graph.step
def kept_pairs(frequent_pairs: frozenset[str], pairs: list[Itemset]) -> list[Itemset]:
    return picked(frequent_pairs, pairs)


@graph.step
def joined(kept_pairs: list[Itemset]) -> list[Itemset]:
    """The unions of two frequent pairs with the same first item."""
    return [(*one, other[1]) for one, other in combinations(kept_pairs, 2) if one[0] == other[0]]


@graph.step
def candidates(joined: list[Itemset], kept_pairs: list[Itemset], triples: list[Itemset]) -> frozenset[str]:
    return letters_where(triple in joined and triple[1:] in kept_pairs for triple in triples)


@graph.step
def candidate_counts(
    candidates: frozenset[str], triples: list[Itemset], baskets: Baskets
) -> dict[Itemset, int]:
    return {triple: count(triple, baskets) for triple in picked(candidates, triples)}


@graph.step
def frequent_triples(
    candidate_counts: dict[Itemset, int], triples: list[Itemset], least: int
) -> frozenset[str]:
    return letters_where(candidate_counts.get(triple, 0) >= least for triple in triples)


# The rule {a, b} → {c}


@graph.step
def rule_count(rule: Itemset, baskets: Baskets) -> int:
    return count(rule, baskets)


@graph.step
def support(rule_count: int, baskets: Baskets) -> Number:
    return Fraction(rule_count, len(baskets))


@graph.step
def premise_count(rule: Itemset, pair_counts: Vector, pairs: list[Itemset]) -> Number:
    return pair_counts[pairs.index(tuple(sorted(rule[:2])))]


@graph.step
def confidence(support: Number, premise_count: Number, baskets: Baskets) -> Number:
    if not premise_count:
        raise Refusal("no basket holds the rule's left side, so it has no confidence")
    return support * len(baskets) / premise_count


@graph.step
def lift(confidence: Number, rule: Itemset, item_counts: Vector, baskets: Baskets) -> Number:
    if not item_counts[rule[2] - 1]:
        raise Refusal("no basket holds the rule's right side, so it has no lift")
    return confidence * len(baskets) / item_counts[rule[2] - 1]


# What a search without pruning would face


@graph.step
def largest_size(baskets: Baskets) -> int:
    return max(map(len, baskets))


@graph.step
def possible_itemsets(shop: tuple[int, int]) -> int:
    return math.comb(*shop)


@graph.step
def possible_rules(shop: tuple[int, int]) -> int:
    """Each item is on the left, on the right or absent, and neither side is empty."""
    return int(3 ** shop[0] - 2 ** (shop[0] + 1) + 1)
