"""Agglomerative clustering: merge the two closest clusters until one is left."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from solvers.choices import letter_of
from solvers.graph import Graph
from solvers.values import Kept, Matrix, Number, Vector

Cluster: TypeAlias = tuple[int, ...]
"""Its points' numbers, from 1 and in order."""
Distances: TypeAlias = dict[tuple[Cluster, Cluster], Number]
"""For each pair of clusters, in order."""
Shape: TypeAlias = Sequence[Cluster]
"""A dendrogram without heights: the cluster that each merge makes."""

graph = Graph(branches=True)


class Merge(NamedTuple):
    left: Cluster
    right: Cluster
    height: Number

    @property
    def cluster(self) -> Cluster:
        return tuple(sorted(self.left + self.right))


class Update(NamedTuple):
    """The distance from a new cluster to another, and those from its two halves."""

    other: Cluster
    from_left: Number
    from_right: Number
    distance: Number


class Round(NamedTuple):
    merge: Merge
    updates: list[Update]
    is_tied: bool


def _pair(first: Cluster, second: Cluster) -> tuple[Cluster, Cluster]:
    return (first, second) if first < second else (second, first)


def linked(linkage: str, merge: Merge, from_left: Number, from_right: Number) -> Number:
    """Give the distance from a merged cluster to another, from those of its two halves.

    The mean over all pairs of points is the halves' mean, weighted by their sizes. "unweighted" forgets those.
    """
    if linkage == "average":
        return (len(merge.left) * from_left + len(merge.right) * from_right) / len(merge.cluster)
    if linkage == "unweighted":
        return (from_left + from_right) / 2
    return min(from_left, from_right) if linkage == "single" else max(from_left, from_right)


def agglomerate(
    distances: Matrix, linkage: str, first_row: Vector | None = None, kept: Kept = lambda number: number
) -> Iterator[Round]:
    """Yield each round of merging.

    A tie goes to the pair with the lowest-numbered points. `first_row` stands in for the first updates.
    """
    clusters: list[Cluster] = [(number,) for number in range(1, len(distances) + 1)]
    table: Distances = {(a, b): distances[a[0] - 1][b[0] - 1] for a, b in combinations(clusters, 2)}
    while len(clusters) > 1:
        height, left, right = min((table[pair], *pair) for pair in combinations(clusters, 2))
        is_tied = sum(table[pair] == height for pair in combinations(clusters, 2)) > 1
        merge, updates = Merge(left, right, height), []
        others = [cluster for cluster in clusters if cluster not in (left, right)]
        for at, other in enumerate(others):
            halves = table[_pair(left, other)], table[_pair(right, other)]
            distance = first_row[at] if first_row else kept(linked(linkage, merge, *halves))
            table[_pair(merge.cluster, other)] = distance
            updates.append(Update(other, *halves, distance))
        yield Round(merge, updates, is_tied)
        clusters, first_row = sorted([*others, merge.cluster]), None


def shape_of(distances: Matrix, linkage: str) -> list[Cluster]:
    return [each.merge.cluster for each in agglomerate(distances, linkage)]


@graph.step
def distances(positions: Vector, matrix: Matrix) -> Matrix:
    return matrix or [[abs(a - b) for b in positions] for a in positions]


@graph.step
def rounds(distances: Matrix, linkage: str, others: list[str]) -> dict[str, list[Round]]:
    return {name: list(agglomerate(distances, name)) for name in (linkage, *others)}


@graph.step
def has_ties(rounds: dict[str, list[Round]]) -> bool:
    return any(each.is_tied for run in rounds.values() for each in run)


@graph.step
def first_row(distances: Matrix, linkage: str) -> Vector:
    return [update.distance for update in next(agglomerate(distances, linkage)).updates]


@graph.step
def merges(distances: Matrix, linkage: str, first_row: Vector) -> tuple[Merge, ...]:
    return tuple(each.merge for each in agglomerate(distances, linkage, first_row))


@graph.step
def heights(merges: Sequence[Merge]) -> Vector:
    return [merge.height for merge in merges]


@graph.step
def dendrogram(distances: Matrix, linkage: str, shapes: list[Shape]) -> str:
    return letter_of(shape_of(distances, linkage), shapes)


@graph.step
def clusters_at_cut(merges: Sequence[Merge], cut: Number) -> tuple[Cluster, ...]:
    clusters: set[Cluster] = {(number,) for number in range(1, len(merges) + 2)}
    for merge in merges:
        if merge.height > cut:
            break
        clusters = clusters - {merge.left, merge.right} | {merge.cluster}
    return tuple(sorted(clusters))


@graph.step
def companions(merges: Sequence[Merge], cut: Number, member: int) -> frozenset[int]:
    return next(frozenset(cluster) for cluster in clusters_at_cut(merges, cut) if member in cluster)


@graph.step
def other_merges(distances: Matrix, others: list[str]) -> tuple[tuple[Merge, ...], ...] | None:
    return tuple(tuple(each.merge for each in agglomerate(distances, name)) for name in others) or None


@graph.step
def other_heights(other_merges: Sequence[Sequence[Merge]]) -> Matrix:
    """The heights under each other linkage, without the first merge, which is the same under all."""
    return [heights(run)[1:] for run in other_merges]


@graph.step
def other_dendrograms(distances: Matrix, others: list[str], shapes: list[Shape]) -> list[str]:
    return [dendrogram(distances, name, shapes) for name in others]
