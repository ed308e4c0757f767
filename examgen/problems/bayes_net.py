"""Factorise a drawn Bayesian network, count its parameters and test d-separation; or infer a posterior in it."""

from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from random import Random
from typing import Annotated, Any, Literal

from markupsafe import Markup
from pydantic import Field

from examgen.authoring import Exact, Given, Options, Part, ProblemType, Refusal
from examgen.authoring.givens import check
from examgen.authoring.kinds.selections import SELECTION
from examgen.figures import Digraph
from solvers import bayes_net as solver
from solvers.bayes_net import Arrows, Claim, Parents, Path, World
from solvers.choices import letters_where
from solvers.values import Kept, Matrix, Number, Vector

Task = Literal["structure", "inference"]
NEEDS = {
    "structure": ("states", "rivals", "claims", "focus"),
    "inference": ("tables", "assignment", "query", "evidence"),
}
MOST_ARROWS = 12
MOST_HIDDEN = 4


class NetOptions(Options):
    task: Task = Field(
        "structure",
        description="The factorisation, parameters, d-separation and a Markov blanket; "
        "or a joint and a posterior probability from tables, which would give the factorisation away.",
    )


class NetGiven(Given):
    task: Task = "structure"
    nodes: list[Annotated[str, Field(pattern="^[A-Z]$")]] = Field(min_length=2, max_length=8)
    arrows: list[tuple[str, str]] = Field(max_length=MOST_ARROWS)
    states: dict[str, Annotated[int, Field(ge=2, le=100)]] | None = None
    rivals: list[list[tuple[str, str]]] | None = Field(None, min_length=2, max_length=8)
    """The arrows behind each factorisation on offer."""
    claims: list[Claim] | None = Field(None, min_length=1, max_length=10)
    focus: str | None = None
    """The node whose Markov blanket is asked."""
    tables: dict[str, list[Exact]] | None = None
    """P(node = 1), with its parents counting up in binary."""
    assignment: dict[str, Literal[0, 1]] | None = None
    query: str | None = None
    evidence: dict[str, Literal[0, 1]] | None = Field(None, min_length=1)

    @check
    def _is_a_network(self) -> None:
        self.require_only(self.task, *NEEDS[self.task])
        named = [*self.arrows, self.evidence or (), *((x, y, *given) for x, y, given in self.claims or ())]
        if unknown := {self.focus or self.query or ""}.union(*named) - set(self.nodes):
            raise ValueError(f"{min(unknown)!r} is not one of the nodes")
        if any(len(set(names)) < len(names) for names in (self.nodes, self.arrows, *named)):
            raise ValueError("a node or an arrow is named twice")
        if any(
            each is not None and each.keys() != set(self.nodes)
            for each in (self.states, self.tables, self.assignment)
        ):
            raise ValueError("states, tables and the assignment need an entry for each node")
        parents = solver.parents(self.nodes, self.arrows)
        try:
            TopologicalSorter(parents).prepare()
        except CycleError:
            raise ValueError("the arrows form a cycle") from None
        if self.rivals and solver.offered(self.nodes, [*self.rivals]).count(parents) != 1:
            raise ValueError("exactly one of the rivals must have the network's own arrows")
        for node, table in (self.tables or {}).items():
            if len(table) != 2 ** len(parents[node]) or not all(0 <= p <= 1 for p in table):
                raise ValueError(f"the table of {node} needs {2 ** len(parents[node])} probabilities")
        if self.evidence and (
            self.query in self.evidence or len(self.nodes) - len(self.evidence) - 1 > MOST_HIDDEN
        ):
            raise ValueError(f"the query must be unobserved, and at most {MOST_HIDDEN} other nodes")


problem = ProblemType(NetGiven, NetOptions, solver.graph)

SIZES = {
    "structure": {"easy": (5, 4), "standard": (6, 6), "hard": (7, 8)},
    "inference": {"easy": (3, 2), "standard": (4, 4), "hard": (5, 5)},
}
"""Nodes and arrows."""
NAMES = "RSTUVWX"  # not A, B, …, which are the letters of the choices
CLAIMS = {"easy": 5, "standard": 6, "hard": 7}
PROBABILITIES = [Fraction(tenths, 10) for tenths in (1, 2, 3, 4, 6, 7, 8, 9)]


def _connected_arrows(rng: Random, nodes: list[str], count: int) -> list[tuple[str, str]]:
    order = rng.sample(nodes, len(nodes))
    while True:
        arrows = sorted(rng.sample(list(combinations(order, 2)), count))
        is_sparse = max(map(len, solver.parents(nodes, arrows).values())) <= 2
        if is_sparse and all(solver.paths_between(nodes[0], node, (), arrows) for node in nodes[1:]):
            return arrows


def _structure(rng: Random, nodes: list[str], arrows: Arrows, difficulty: str) -> dict[str, Any]:
    apart = [(x, y) for x, y in combinations(nodes, 2) if (x, y) not in arrows and (y, x) not in arrows]
    claims = [
        (x, y, sorted(rng.sample([node for node in nodes if node not in (x, y)], rng.choice((0, 1, 1, 2)))))
        for x, y in rng.sample(apart, CLAIMS[difficulty])
    ]
    # The rivals vary two links independently, so the key is not the one that is most like the others.
    first, second = rng.sample(arrows, 2)
    second = rng.choice([second, rng.choice(apart)])
    rest = [arrow for arrow in arrows if arrow not in (first, second)]
    rivals = [rest + one + other for one in ([], [first], [first[::-1]]) for other in ([], [second])]
    return {
        "states": {node: rng.randint(2, 3 if difficulty == "easy" else 5) for node in nodes},
        "rivals": [sorted(rival) for rival in rng.sample(rivals, len(rivals))],
        "claims": claims,
        "focus": rng.choice(nodes),
    }


def _inference(rng: Random, nodes: list[str], arrows: Arrows, difficulty: str) -> dict[str, Any]:
    """Draw the tables, the query and the evidence.

    Every leaf is observed, so no hidden variable drops out of the sum.
    """
    leaves = [node for node in nodes if not solver.descendants(node, arrows)]
    inner = rng.sample([node for node in nodes if node not in leaves], len(nodes) - len(leaves))
    unobserved = 3 if difficulty == "hard" else 2
    if len(inner) < unobserved:
        raise Refusal("enough variables have children")
    return {
        "tables": {
            node: rng.sample(PROBABILITIES, 2 ** len(own))
            for node, own in solver.parents(nodes, arrows).items()
        },
        "assignment": {node: rng.randrange(2) for node in nodes},
        "query": inner[0],
        "evidence": {node: rng.randrange(2) for node in sorted(leaves + inner[unobserved:])},
    }


@problem.sampler
def sample(rng: Random, options: NetOptions) -> NetGiven:
    size, links = SIZES[options.task][options.difficulty]
    nodes = list(NAMES[:size])
    arrows = _connected_arrows(rng, nodes, links)
    rest = (_structure if options.task == "structure" else _inference)(rng, nodes, arrows, options.difficulty)
    return NetGiven(task=options.task, nodes=nodes, arrows=arrows, **rest)


@problem.requires
def the_claims_are_mixed(separated: frozenset[str], claims: list[Claim]) -> bool:
    return 2 <= len(separated) <= len(claims) - 2


@problem.requires
def a_collider_matters(paths: list[list[Path]], claims: list[Claim], nodes: list[str], family: Any) -> bool:
    has_spouse = no_spouses(family) is not None and len(solver.blanket(family)) < len(nodes) - 1
    return has_spouse and collider_like_any_node(paths, claims) is not None


@problem.requires
def the_assignment_has_both_values(assignment: World) -> bool:
    return set(assignment.values()) == {0, 1}


@problem.requires
def no_probability_is_tiny(joint: Number, marginals: Vector) -> bool:
    return bool(min(joint, *marginals) > 0.02)


@problem.requires
def the_posterior_is_not_round(posterior: Number) -> bool:
    return bool(0.05 < posterior < 0.95 and posterior * 100 % 1)


def _product(parents: Parents) -> Markup:
    factors = (rf"P({node} \mid {', '.join(own)})" if own else f"P({node})" for node, own in parents.items())
    return Markup("$" + r"\, ".join(factors) + "$")


def _statement(x: str, y: str, given: list[str]) -> Markup:
    return Markup(rf"${x} \perp {y} \mid {', '.join(given)}$" if given else rf"${x} \perp {y}$")


@problem.parts
def parts(task: str, nodes: list[str], offered: Any, claims: Any, focus: Any, query: Any) -> list[Part]:
    if task == "inference":
        return [
            Part("joint", 2.5),
            Part("marginals", 5, columns=[Markup(f"${query} = {value}$") for value in (1, 0)]),
            Part("evidence_probability"),
            Part("posterior", 1.5),
        ]
    return [
        Part("factorisation", 1.5, texts=list(map(_product, offered)), standalone=True),
        Part("table_sizes", 2, columns=[Markup(f"${node}$") for node in nodes]),
        Part("parameters", 0.5),
        Part("full_parameters"),
        Part("separated", 3.5, texts=[_statement(*claim) for claim in claims], standalone=True),
        Part("blanket", 1.5, choices=nodes, kind=SELECTION, standalone=True),
        Part("proof", 3, by_hand=True, optional=True),
    ]


@problem.route("marginals", unstable=True)
def each_term_rounded(terms: Matrix, kept: Kept) -> Vector:
    return [sum(map(kept, row)) for row in terms]


@problem.route("posterior")
def from_the_odds(marginals: Vector, kept: Kept) -> Number:
    return 1 / (1 + kept(marginals[1] / marginals[0]))


@problem.mistake("table_sizes")
def every_entry_counted(table_sizes: list[int], nodes: list[str], states: dict[str, int]) -> list[int]:
    return [size // (states[n] - 1) * states[n] for size, n in zip(table_sizes, nodes, strict=True)]


@problem.mistake("full_parameters")
def sum_to_one_forgotten(full_parameters: int) -> int:
    return full_parameters + 1


def _unless_right(wrong: frozenset[str], paths: list[list[Path]]) -> frozenset[str] | None:
    return None if wrong == solver.separated(paths) else wrong


@problem.mistake("separated")
def collider_like_any_node(paths: list[list[Path]], claims: list[Claim]) -> frozenset[str] | None:
    pairs = zip(paths, claims, strict=True)
    wrong = letters_where(
        all(set(path.nodes) & set(claim[2]) for path in between) for between, claim in pairs
    )
    return _unless_right(wrong, paths)


@problem.mistake("separated")
def descendant_overlooked(paths: list[list[Path]], claims: list[Claim]) -> frozenset[str] | None:
    wrong = letters_where(
        all(path.blocker or set(path.colliders) - set(claim[2]) for path in between)
        for between, claim in zip(paths, claims, strict=True)
    )
    return _unless_right(wrong, paths)


@problem.mistake("blanket")
def no_spouses(family: tuple[list[str], ...]) -> frozenset[str] | None:
    wrong = solver.blanket(family[:2])
    return None if wrong == solver.blanket(family) else wrong


@problem.mistake("factors")
def no_complement(factors: Vector, nodes: list[str], assignment: World) -> Vector:
    return [factor if assignment[node] else 1 - factor for factor, node in zip(factors, nodes, strict=True)]


@problem.mistake("marginals")
def hidden_not_summed(terms: Matrix) -> Vector:
    return [row[-1] for row in terms]


@problem.mistake("posterior")
def other_value(posterior: Number) -> Number:
    return 1 - posterior


@problem.figure
def network(nodes: list[str], arrows: Arrows) -> Digraph:
    return Digraph(nodes, arrows)
