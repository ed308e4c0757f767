"""Find the frequent itemsets of some baskets with Apriori, and a rule's support, confidence and lift."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Annotated

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Given, Options, Part, ProblemType, Refusal, labels
from examgen.authoring.givens import check
from examgen.authoring.kinds.selections import SELECTION
from solvers import association_rules as solver
from solvers.association_rules import Baskets, Itemset
from solvers.choices import letters_where
from solvers.values import Number, Vector

MOST_ITEMS = 6  # their 20 triples still have a letter each
MOST_BASKETS = 40
Item = Annotated[int, Field(ge=1, le=MOST_ITEMS)]
Size = Annotated[int, Field(ge=2, le=20)]


class RulesGiven(Given):
    baskets: list[Annotated[tuple[Item, ...], Field(min_length=1)]] = Field(
        min_length=1, max_length=MOST_BASKETS
    )
    least: int = Field(ge=1)
    """The number of baskets that makes an itemset frequent."""
    rule: tuple[Item, Item, Item]
    """The two items on the left, then the one on the right."""
    shop: tuple[Size, Size] = (10, 3)
    """The number of items in another shop, and the size of the itemsets to count there."""

    @check
    def _items_fit(self) -> None:
        if any(len(set(itemset)) < len(itemset) for itemset in (*self.baskets, self.rule)):
            raise ValueError("no basket, and no rule, may hold an item twice")
        if absent := [item for item in self.rule if not solver.count([item], self.baskets)]:
            raise ValueError(f"the rule has the item {absent[0]}, which is in no basket")


problem = ProblemType(RulesGiven, Options, solver.graph)

ITEMS = range(1, 6)
BASKETS = {"easy": 10, "standard": 14, "hard": 20}


@problem.sampler
def sample(rng: Random, options: Options) -> RulesGiven:
    rows, fullest = BASKETS[options.difficulty], rng.choice((3, 3, 3, 4, 5))
    # Items of unlike popularity spread the counts, so that a neighbour's seldom fit.
    shares = [rng.uniform(0.3, 0.95) for _ in ITEMS]
    baskets: list[Itemset] = []
    while len(baskets) < rows:
        basket = tuple(item for item, share in zip(ITEMS, shares, strict=True) if rng.random() < share)
        baskets += [basket] if 1 < len(basket) <= fullest else []
    if not all(1 < solver.count([item], baskets) < rows for item in ITEMS):
        raise Refusal("each item is in some baskets, and not in all")
    *left, right = rng.sample(ITEMS, 3)
    return RulesGiven(
        baskets=baskets,
        least=rng.randint(rows // 5, 3 * rows // 5),
        rule=(*sorted(left), right),
        shop=(rng.randint(6, 16), rng.randint(3, 4)),
    )


@problem.requires
def one_pair_is_the_commonest(pair_counts: Vector) -> bool:
    return pair_counts.count(max(pair_counts)) == 1


@problem.requires
def pruning_and_counting_both_remove_a_triple(
    joined: list[Itemset], candidates: frozenset[str], frequent_triples: frozenset[str]
) -> bool:
    return len(joined) > len(candidates) > len(frequent_triples) > 0


@problem.requires
def the_rule_is_not_trivial(rule_count: int, confidence: Number, lift: Number) -> bool:
    return rule_count > 1 and confidence != 1 and lift != 1


def _written(itemsets: Sequence[Itemset], form: str = r"$\{#\}$") -> list[str]:
    return [Markup(form.replace("#", ", ".join(f"I_{item}" for item in itemset))) for itemset in itemsets]


@problem.parts
def parts(items: range, pairs: list[Itemset], triples: list[Itemset]) -> list[Part]:
    return [
        Part("item_counts", 0.75, columns=labels("I_#", len(items))),
        Part("pair_counts", 2, columns=_written(pairs, "$#$")),
        Part("frequent_pairs", 0.75, texts=_written(pairs), kind=SELECTION),
        Part("commonest", 0.5, texts=_written(pairs), optional=True),
        Part("candidates", 1.5, texts=_written(triples), kind=SELECTION),
        Part("frequent_triples", texts=_written(triples), kind=SELECTION),
        Part("support"),
        Part("confidence", 1.5),
        Part("lift", 1.5),
        Part("largest_size", 0.5, optional=True),
        Part("possible_itemsets", optional=True),
        Part("possible_rules", optional=True),
    ]


@problem.mistake("frequent_pairs")
def threshold_left_out(pair_counts: Vector, least: int) -> frozenset[str] | None:
    return solver.frequent_pairs(pair_counts, least + 1) if least in pair_counts else None


@problem.mistake("candidates")
def not_pruned(joined: list[Itemset], triples: list[Itemset]) -> frozenset[str]:
    return letters_where(triple in joined for triple in triples)


@problem.mistake("frequent_triples")
def not_counted(candidates: frozenset[str]) -> frozenset[str]:
    return candidates


@problem.mistake("support")
def count_for_share(rule_count: int) -> Number:
    return Fraction(rule_count)


@problem.mistake("premise_count")
def rule_reversed(rule: Itemset, item_counts: Vector) -> Number:
    return item_counts[rule[2] - 1]


@problem.mistake("lift")
def divided_by_the_count(lift: Number, baskets: Baskets) -> Number:
    return lift / len(baskets)


@problem.mistake("possible_rules")
def empty_sides_counted(shop: tuple[int, int]) -> int:
    return int(3 ** shop[0])
