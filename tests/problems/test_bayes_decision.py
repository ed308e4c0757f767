from itertools import product

import numpy as np
import pytest
from scipy import stats

from tests.problems.differences import floats
from tests.problems.marked import marks
from tests.problems.own_data import worked

CELLS = {"prior": 0.9, "losses": [6, 1], "observed": 1, "masses": [[0.2, 0.8], [0.4, 0.6]]}


def test_no_rule_on_a_table_has_less_risk(solutions):
    for solution in solutions("bayes-decision", model="table"):
        masses, priors, losses = floats(solution, "masses", "priors", "losses")
        costs = (masses.T * priors)[:, ::-1] * losses  # of each decision, at each x
        rules = {rule: costs[range(len(costs)), rule].sum() for rule in product((0, 1), repeat=len(costs))}
        best = min(rules, key=rules.get)
        assert float(solution["table_risk"]) == pytest.approx(rules[best])
        assert solution["region"] == {x for x, decision in enumerate(best, 1) if decision == 0}
        assert solution["least_risk"] == ("ω₁", "ω₂")[best[int(solution["observed"]) - 1]]


@pytest.mark.parametrize("model", ["equal-variances", "unequal-variances"])
def test_normal_classes_agree_with_a_fine_grid(solutions, model):
    grid, width = np.linspace(-40, 60, 50_001, retstep=True)
    for solution in solutions("bayes-decision", 6, model=model):
        normals, priors, losses, observed = floats(solution, "normals", "priors", "losses", "observed")
        at_point = priors * stats.norm.pdf(observed, *normals.T)
        assert solution["posteriors"] == pytest.approx(at_point / at_point.sum())
        logs = stats.norm.logpdf(grid[:, None], *normals.T) + np.log(priors)
        for name, weights in ("error_boundary", [1, 1]), ("risk_boundary", losses[::-1]):
            decisions = (logs + np.log(weights)).argmax(1)
            assert solution[name] == pytest.approx(grid[np.flatnonzero(np.diff(decisions))], abs=width)
        assert (solution["rule"] == "A") == (decisions[0] == (model == "unequal-variances"))
        errors = [np.exp(logs[decisions != k, k]).sum() * width / priors[k] for k in (0, 1)]
        # Rounding z to a tenth moves each area by at most 0.02.
        assert floats(solution, "tails")[0] == pytest.approx(
            errors, abs=0.02 * len(solution["risk_boundary"])
        )
        assert float(solution["normal_risk"]) == pytest.approx(
            losses[::-1] * priors @ floats(solution, "tails")[0]
        )


def test_a_costly_miss_overturns_the_likelier_class():
    steps = worked("bayes-decision", **CELLS)
    assert floats(steps, "posteriors", "risks") == [
        pytest.approx([9 / 11, 2 / 11]),
        pytest.approx([12 / 11, 9 / 11]),
    ]
    assert (steps["least_error"], steps["least_risk"]) == ("ω₁", "ω₂")


@pytest.mark.parametrize("tails", ["0.0968, 0.2743", "0.0808, 0.2743", "0.0968, 0.2420", "0.0808, 0.2420"])
def test_after_a_slip_midway_between_two_entries_of_the_table_either_is_followed(tails):
    given = {"prior": 0.4, "losses": [2, 5], "observed": 4, "normals": [[3, 2], [7, 2]]}
    found = marks("bayes-decision", {}, given, risk_boundary="5.7", rule="A", tails=tails)
    assert (found["risk_boundary"], found["tails"]) == (0, 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"masses": [[0.2, 0.7], [0.4, 0.6]]}, "add up to 1"),
        ({"observed": 3}, "number of a column"),
        ({"losses": [9, 2]}, "tie"),
        ({"masses": [], "normals": [[0, 2], [0, 1]]}, "no boundary"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(ValueError, match=cause):
        worked("bayes-decision", **CELLS | change)
