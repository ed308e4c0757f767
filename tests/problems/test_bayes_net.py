import numpy as np
import pytest

from tests.problems.own_data import worked

EXPLAINING_AWAY = {
    "task": "inference",
    "nodes": ["A", "B", "C"],
    "arrows": [["A", "C"], ["B", "C"]],
    "tables": {"A": ["0.5"], "B": ["0.5"], "C": [0, 1, 1, 1]},
    "assignment": {"A": 1, "B": 0, "C": 1},
    "query": "A",
    "evidence": {"C": 1},
}


def joint_of(solution, table):
    """The whole joint distribution, with an axis for each node."""
    families = [[a for a, b in solution["arrows"] if b == node] + [node] for node in solution["nodes"]]
    axes = ",".join(map("".join, families)) + "->" + "".join(solution["nodes"])
    return np.einsum(axes, *map(table, families))


def test_d_separation_is_independence_under_random_tables(solutions):
    rng = np.random.default_rng(0)
    for solution in solutions("bayes-net", difficulty="hard"):
        joint = joint_of(solution, lambda family: rng.dirichlet([1, 1], [2] * (len(family) - 1)))

        def independent(xs, ys, given, joint=joint):
            def over(kept):
                return joint.sum(tuple(at for at, n in enumerate("RSTUVWX") if n not in kept), keepdims=True)

            left, right = over([*xs, *ys, *given]) * over(given), over([*xs, *given]) * over([*ys, *given])
            return np.allclose(left, right, rtol=1e-11, atol=0)

        claims = zip("ABCDEFG", solution["claims"], strict=True)
        assert solution["separated"] == {letter for letter, claim in claims if independent(*claim)}
        focus, others = solution["focus"], set("RSTUVWX") - {solution["focus"]}
        assert solution["blanket"] == {n for n in others if not independent(focus, n, others - {n})}
        assert solution["rivals"]["ABCDEF".index(solution["factorisation"])] == solution["arrows"]


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_inference_agrees_with_the_whole_joint_distribution(solutions, difficulty):
    for solution in solutions("bayes-net", 5, task="inference", difficulty=difficulty):

        def table(family, tables=solution["tables"]):
            ones = np.array(tables[family[-1]], float).reshape([2] * (len(family) - 1))
            return np.stack([1 - ones, ones], -1)

        def probability(world, nodes=solution["nodes"], joint=joint_of(solution, table)):  # noqa: B008
            return joint[tuple(world.get(node, slice(None)) for node in nodes)].sum()

        evidence = solution["evidence"]
        assert solution["joint"] == pytest.approx(probability(solution["assignment"]))
        wanted = probability({**evidence, solution["query"]: 1}) / probability(evidence)
        assert solution["posterior"] == pytest.approx(wanted)


def test_a_complete_graph_needs_as_many_parameters_as_the_joint_distribution():
    arrows = [["A", "B"], ["A", "C"], ["B", "C"]]
    given = {"states": {"A": 2, "B": 3, "C": 4}, "claims": [["A", "C", ["B"]]], "focus": "A"}
    steps = worked("bayes-net", nodes=list("ABC"), arrows=arrows, rivals=[arrows[:2], arrows], **given)
    assert (steps["table_sizes"], steps["parameters"], steps["full_parameters"]) == ([1, 4, 18], 23, 23)


def test_a_second_cause_explains_the_first_away():
    assert worked("bayes-net", **EXPLAINING_AWAY)["posterior"] == pytest.approx(2 / 3)
    assert worked("bayes-net", **EXPLAINING_AWAY | {"evidence": {"B": 1, "C": 1}})["posterior"] == 0.5


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"arrows": [["A", "C"], ["C", "A"]]}, "cycle"),
        ({"arrows": [["A", "C"]]}, "C needs 2 probabilities"),
        ({"query": "Z"}, "'Z' is not one of the nodes"),
        ({"query": "C"}, "must be unobserved"),
        ({"evidence": {"B": 1, "C": 0}}, "probability 0"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("bayes-net", **EXPLAINING_AWAY | given)
