"""A Bayesian network: its factors and parameters, d-separation, and inference by enumeration."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from solvers.choices import letter_of, letters_where
from solvers.graph import Graph
from solvers.values import Matrix, Number, Refusal, Vector

Arrows: TypeAlias = Sequence[tuple[str, str]]
Parents: TypeAlias = dict[str, list[str]]
Claim: TypeAlias = tuple[str, str, list[str]]
"""The first two variables are independent, given the others."""
World: TypeAlias = Mapping[str, int]

graph = Graph(branches=True)


@graph.step
def parents(nodes: list[str], arrows: Arrows) -> Parents:
    return {node: [other for other in nodes if (other, node) in arrows] for node in nodes}


def descendants(node: str, arrows: Arrows) -> set[str]:
    children = {child for parent, child in arrows if parent == node}
    return children.union(*(descendants(child, arrows) for child in children))


# Structure


@graph.step
def offered(nodes: list[str], rivals: list[Arrows]) -> list[Parents]:
    return [parents(nodes, arrows) for arrows in rivals]


@graph.step
def factorisation(parents: Parents, offered: list[Parents]) -> str:
    return letter_of(parents, offered)


@graph.step
def table_sizes(parents: Parents, states: dict[str, int]) -> list[int]:
    """The free parameters of each table. Each row of a table sums to 1, so its last entry is not free."""
    return [(states[node] - 1) * math.prod(states[parent] for parent in own) for node, own in parents.items()]


@graph.step
def parameters(table_sizes: list[int]) -> int:
    return sum(table_sizes)


@graph.step
def full_parameters(states: dict[str, int]) -> int:
    return math.prod(states.values()) - 1


class Path(NamedTuple):
    nodes: list[str]
    colliders: list[str]
    blocker: str
    """The first node that blocks it, or "" if it is active."""


def _walks(walk: list[str], end: str, arrows: Arrows) -> Iterator[list[str]]:
    if walk[-1] == end:
        yield walk
        return
    for one, other in (pair for arrow in arrows for pair in (arrow, arrow[::-1])):
        if one == walk[-1] and other not in walk:
            yield from _walks([*walk, other], end, arrows)


def paths_between(start: str, end: str, observed: Collection[str], arrows: Arrows) -> list[Path]:
    """Find every path between two nodes, the shortest first, and what blocks it.

    A collider blocks a path unless it or a descendant is observed. Any other node blocks it if observed.
    """
    found = []
    for walk in sorted(_walks([start], end, arrows), key=len):
        triples = zip(walk, walk[1:], walk[2:], strict=False)
        colliders = [
            node for before, node, after in triples if {(before, node), (after, node)} <= set(arrows)
        ]
        blockers = (
            node
            for node in walk[1:-1]
            if (
                {node, *descendants(node, arrows)}.isdisjoint(observed)
                if node in colliders
                else node in observed
            )
        )
        found.append(Path(walk, colliders, next(blockers, "")))
    return found


@graph.step
def paths(claims: list[Claim], arrows: Arrows) -> list[list[Path]]:
    return [paths_between(*claim, arrows) for claim in claims]


@graph.step
def separated(paths: list[list[Path]]) -> frozenset[str]:
    return letters_where(all(path.blocker for path in between) for between in paths)


@graph.step
def family(parents: Parents, focus: str) -> tuple[list[str], ...]:
    """A node's parents, its children, and its children's other parents."""
    children = [node for node, own in parents.items() if focus in own]
    return parents[focus], children, sorted({node for child in children for node in parents[child]} - {focus})


@graph.step
def blanket(family: tuple[list[str], ...]) -> frozenset[str]:
    return frozenset().union(*family)


# Inference. A table lists P(node = 1) with its parents counting up in binary: 00, 01, 10, 11.


def factors_in(world: World, parents: Parents, tables: dict[str, Vector]) -> Vector:
    found = []
    for node, own in parents.items():
        row = sum(world[parent] << place for place, parent in enumerate(reversed(own)))
        found.append(tables[node][row] if world[node] else 1 - tables[node][row])
    return found


@graph.step
def factors(assignment: World, parents: Parents, tables: dict[str, Vector]) -> Vector:
    return factors_in(assignment, parents, tables)


@graph.step
def joint(factors: Vector) -> Number:
    return math.prod(factors)


@graph.step
def hidden(nodes: list[str], query: str, evidence: World) -> list[str]:
    return [node for node in nodes if node != query and node not in evidence]


def worlds_of(hidden: list[str], known: World) -> list[World]:
    return [
        {**known, **dict(zip(hidden, values, strict=True))} for values in product((0, 1), repeat=len(hidden))
    ]


@graph.step
def term_factors(
    hidden: list[str], query: str, evidence: World, parents: Parents, tables: dict[str, Vector]
) -> list[Matrix]:
    """For the query at 1 and then at 0, the factors for each setting of the hidden variables."""
    return [
        [factors_in(world, parents, tables) for world in worlds_of(hidden, {**evidence, query: value})]
        for value in (1, 0)
    ]


@graph.step
def terms(term_factors: list[Matrix]) -> tuple[Vector, ...]:
    """The product of each term's factors."""
    # A tuple has no rounding band. A band around so many small terms would let estimates through.
    return tuple(list(map(math.prod, rows)) for rows in term_factors)


@graph.step
def marginals(terms: Sequence[Vector]) -> Vector:
    return list(map(sum, terms))


@graph.step
def evidence_probability(marginals: Vector) -> Number:
    return sum(marginals)


@graph.step
def posterior(marginals: Vector, evidence_probability: Number) -> Number:
    if not evidence_probability:
        raise Refusal("the evidence has probability 0")
    return marginals[0] / evidence_probability
