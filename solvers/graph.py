"""A solution as a graph of named pure steps. A step's parameters name the givens and steps that it needs."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Step(NamedTuple):
    name: str
    needs: tuple[str, ...]
    function: Callable[..., Any]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Step":
        return cls(function.__name__, tuple(inspect.signature(function).parameters), function)


class Graph:
    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self.reach = cache(self._reach)

    def step(self, function: Function) -> Function:
        """Decorator that adds a step under the function's name."""
        self.steps[function.__name__] = Step.of(function)
        return function

    @cached_property
    def ancestors(self) -> dict[str, frozenset[str]]:
        """For every given and step, all that it rests on. Each name comes after its ancestors."""
        needs = {name: step.needs for name, step in self.steps.items()}
        found: dict[str, frozenset[str]] = {}
        for name in TopologicalSorter(needs).static_order():
            parents = needs.get(name, ())
            found[name] = frozenset(parents).union(*(found[parent] for parent in parents))
        return found

    @cached_property
    def descendants(self) -> dict[str, frozenset[str]]:
        return {
            name: frozenset(later for later, above in self.ancestors.items() if name in above)
            for name in self.ancestors
        }

    def _reach(self, name: str, barriers: frozenset[str]) -> frozenset[str]:
        """This name, and all that it rests on by a path that meets no barrier."""
        needs = self.steps[name].needs if name in self.steps else ()
        return frozenset({name}).union(
            *(self.reach(need, barriers) for need in needs if need not in barriers)
        )

    def leading_to(self, names: Collection[str]) -> list[str]:
        """These steps and all the steps that they rest on, in an order in which they can be worked."""
        needed = set(names).union(*(self.ancestors[name] for name in names))
        return [name for name in self.ancestors if name in needed and name in self.steps]


class Solution(dict[str, Any]):
    """Givens and steps by name. A step is worked when it is first looked up."""

    def __init__(self, graph: Graph, known: Mapping[str, Any]) -> None:
        super().__init__(known)
        self.graph = graph

    def __missing__(self, name: str) -> Any:
        value = self[name] = self.call(self.graph.steps[name])
        return value

    def call(self, step: Step) -> Any:
        return step.function(*[self[need] for need in step.needs])

    def changed(self, name: str, value: Any, keep: Collection[str] = ()) -> "Solution":
        """A copy with one value replaced. All that rests on it is worked anew, but for the steps in `keep`."""
        copy = Solution(self.graph, self)
        for later in self.graph.descendants[name]:
            if later not in keep:
                copy.pop(later, None)
        copy[name] = value
        return copy

    def steps(self) -> dict[str, Any]:
        return {name: self[name] for name in self.graph.steps}
