"""Draws dendrograms."""

from collections.abc import Sequence

from examgen.authoring import Refusal
from examgen.figures import Curve, Layer, Plot
from solvers.hierarchical_clustering import Cluster, Merge, Shape
from solvers.values import Number


def by_rank(shape: Shape, count: int) -> list[Merge]:
    """Turn a shape into merges at the heights 1, 2, …."""
    clusters: list[Cluster] = [(number,) for number in range(1, count + 1)]
    merges = []
    for rank, cluster in enumerate(shape, 1):
        halves = [half for half in clusters if set(half) <= set(cluster)]
        if len(shape) != count - 1 or len(halves) != 2 or sorted(halves[0] + halves[1]) != list(cluster):
            raise Refusal(f"a shape needs {count - 1} merges, each of two clusters and in rising order")
        merges.append(Merge(halves[0], halves[1], rank))
        clusters = sorted([*(other for other in clusters if other not in halves), cluster])
    return merges


def drawn(merges: Sequence[Merge], small: bool, more: Sequence[Layer] = ()) -> Plot:
    leaves: dict[Cluster, list[int]] = {(number,): [number] for number in merges[-1].cluster}
    for merge in merges:
        leaves[merge.cluster] = leaves[merge.left] + leaves[merge.right]
    order = leaves[merges[-1].cluster]
    tops: dict[Cluster, tuple[float, Number]] = {(number,): (at, 0) for at, number in enumerate(order, 1)}
    layers = list(more)
    for merge in merges:
        left, right = tops[merge.left], tops[merge.right]
        layers.append(Curve([left, (left[0], merge.height), (right[0], merge.height), right], "bold"))
        tops[merge.cluster] = ((left[0] + right[0]) / 2, merge.height)
    across, up = (0.5, len(order) + 0.5), (0, merges[-1].height * 1.1)
    return Plot(layers, "", "" if small else "height", across, up, small=small, x_names=list(map(str, order)))
