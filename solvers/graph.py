"""A solution as a graph of named pure steps. A step's parameters name the givens and steps that it needs."""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache, cached_property
from graphlib import TopologicalSorter
from types import NoneType
from typing import Any, NamedTuple, TypeVar

from solvers.boundary import Form, as_sympy, as_typed, made_plain, typed_formulas
from solvers.formulas.formula import Formula
from solvers.formulas.limits import require_tame, within_budget

Function = TypeVar("Function", bound=Callable[..., Any])
_NONE: frozenset[str] = frozenset()


class Step(NamedTuple):
    name: str
    needs: tuple[str, ...]
    function: Callable[..., Any]
    takes_plain: bool = False
    """It takes a formula as it is held, and not as SymPy's."""
    takes_none: bool = False
    """It is worked even where it needs a value of another task."""

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Step":
        return cls(function.__name__, tuple(inspect.signature(function).parameters), function)


class Graph:
    """The steps of one method, by name."""

    def __init__(self, branches: bool = False) -> None:
        self.branches = branches
        """It holds several tasks. The givens of the others are None, and so is all that needs them."""
        self.steps: dict[str, Step] = {}
        self.reach = cache(self._reach)
        self.between = cache(self._between)
        self.moved_by = cache(self._moved_by)
        self._orders = cache(self._order)
        self.forms: dict[str, Form] = {}
        """For each step that has given a NumPy or SymPy value, how to make such a value again."""
        self.tried: set[str] = set()
        """The givens and steps for which `forms` is known."""

    def step(self, function: Function) -> Function:
        """Decorator that adds a step under the function's name."""
        self.steps[function.__name__] = Step.of(function)
        return function

    def plain_step(self, function: Function) -> Function:
        """Decorator that adds a step which takes formulas as they are held, and not as SymPy's."""
        self.steps[function.__name__] = Step.of(function)._replace(takes_plain=True)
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

    def _moved_by(self, name: str, barriers: frozenset[str]) -> frozenset[str]:
        """The steps that rest on this name by a path that meets no barrier."""
        later = self.descendants[name] - barriers
        return frozenset(step for step in later if name in self.reach(step, barriers - {name}))

    def _between(self, name: str, targets: tuple[str, ...], keep: frozenset[str]) -> list[Step]:
        """The steps to work anew, in order, for a change at `name` to reach the targets past those in `keep`."""
        needed = frozenset().union(*(self.reach(target, keep) for target in targets if target not in keep))
        return [
            self.steps[step] for step in self.ancestors if step in needed and name in self.ancestors[step]
        ]

    def leading_to(self, names: Collection[str]) -> list[str]:
        """These steps and all the steps that they rest on, in an order in which they can be worked."""
        return self._orders(frozenset(names)).copy()

    def _order(self, names: frozenset[str]) -> list[str]:
        needed = names.union(*(self.ancestors[name] for name in names))
        return [name for name in self.ancestors if name in needed and name in self.steps]


class Solution(dict[str, Any]):
    """Givens and steps by name. A step is worked when it is first looked up."""

    __slots__ = ("_base", "_moved", "_originals", "graph")

    def __init__(self, graph: Graph, known: Mapping[str, Any]) -> None:
        self.update(known)
        self.graph = graph
        self._originals: dict[str, tuple[Any, Any]] = {}
        """Steps' plain values, each with the library's value that it was made from."""
        self._base: Solution | None = None
        """The solution that this is a changed copy of. It works the steps that are not `_moved`, once for both."""
        self._moved = _NONE

    def __missing__(self, name: str) -> Any:
        if self._base is not None and name not in self._moved:
            value = self[name] = self._base[name]
            return value
        value, original, form = self._worked(self.graph.steps[name])
        self[name] = value
        if value is not None or not self.graph.branches:
            self.graph.tried.add(name)
        if form:
            self.graph.forms[name] = form
            if original is not value:
                self._originals[name] = value, original
        return value

    def take(self, known: Mapping[str, Any]) -> None:
        """Take these steps' right values as known, so that they need not be worked."""
        self._learn_forms(known)
        self.update(known)

    def call(self, step: Step) -> Any:
        return self._worked(step)[0]

    def _worked(self, step: Step) -> tuple[Any, Any, Form | None]:
        """A step's plain value, the value as the step gave it, and the way from one to the other."""
        graph, values = self.graph, list(map(self.__getitem__, step.needs))
        if graph.branches and not step.takes_none and NoneType in map(type, values):
            return None, None, None
        if not graph.tried.issuperset(step.needs):
            self._learn_forms(step.needs)
        if step.takes_plain or not (graph.forms or Formula in map(type, values)):
            result = step.function(*values)
        elif typed := typed_formulas(values):
            for formula in typed:
                require_tame(formula.tree)
            plain, form = within_budget(lambda: made_plain(self._with_libraries(step)))
            plain = as_typed(plain)
            return plain, plain, form
        else:
            result = self._with_libraries(step)
        plain, form = made_plain(result)
        return plain, result, form

    def _learn_forms(self, names: Collection[str]) -> None:
        """Work these steps once, to learn whether they give a library's values.

        A student's answer, or a stored key, may stand in for a step that this process has never worked.
        """
        for name in names:
            if name not in self.graph.tried:
                with suppress(Exception):
                    if name in self.graph.steps and (form := self._worked(self.graph.steps[name])[2]):
                        self.graph.forms[name] = form
                    self.graph.tried.add(name)

    def _with_libraries(self, step: Step) -> Any:
        return step.function(*map(self.as_made, step.needs))

    def as_made(self, name: str) -> Any:
        """A value in the form in which its step gives it."""
        value = self[name]
        if self._base is not None and self._base.get(name) is value:
            return self._base.as_made(name)
        plain, original = self._originals.get(name, (None, None))
        if plain is value:
            return original
        self._learn_forms([name])
        form = self.graph.forms.get(name) or (as_sympy if isinstance(value, Formula) else None)
        return form(value) if form else value

    def changed(self, name: str, value: Any, keep: Collection[str] = ()) -> "Solution":
        """A copy with one value replaced. All that rests on it is worked anew, up to the steps in `keep`."""
        copy = Solution(self.graph, self)
        copy._base, copy._moved = self, self.graph.moved_by(name, frozenset(keep))
        for later in copy._moved.intersection(copy):
            del copy[later]
        copy[name] = value
        return copy

    def varying(
        self, name: str, targets: tuple[str, ...], keep: frozenset[str]
    ) -> Callable[[Any], Mapping[str, Any]]:
        """Prepare to give the targets, as `changed` does, for one value after another. Each result ends the last."""
        steps = self.graph.between(name, targets, keep)
        values = {need: self[need] for step in steps for need in step.needs} | {t: self[t] for t in targets}
        if self.graph.branches or self.graph.forms or Formula in map(type, values.values()):
            return lambda value: self.changed(name, value, keep)

        def worked(value: Any) -> Mapping[str, Any]:
            values[name] = value
            for step in steps:
                values[step.name] = step.function(*map(values.__getitem__, step.needs))
            return values

        return worked

    def steps(self) -> dict[str, Any]:
        return {name: self[name] for name in self.graph.steps}
