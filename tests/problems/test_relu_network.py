import numpy as np
import pytest

from tests.problems.differences import floats, slopes
from tests.problems.own_data import worked

DEEP = {"task": "collapse", "first": [[1, 2], [-1, -3]], "second": [[2, 5]], "last": [3], "probe": [1, -1]}


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_pieces_agree_with_the_network_and_its_numerical_slopes(solutions, difficulty):
    for solution in solutions("relu-network", difficulty=difficulty):
        units, offset, kinks = floats(solution, "units", "offset", "kinks")
        weights, biases, outgoing = units.T

        def output(x, weights=weights, biases=biases, outgoing=outgoing, offset=offset):
            return outgoing @ np.maximum(weights * x + biases, 0) + offset

        below, above = (weights * (kinks + move) + biases > 0 for move in (-1e-6, 1e-6))
        assert all(below != above)
        assert solution["rising"] == set(np.flatnonzero(above) + 1)
        inside = [min(kinks) - 0.1, *np.sort(kinks) + 0.1]
        assert solution["slopes"] == pytest.approx([slopes(output, [x])[0] for x in inside], abs=1e-6)
        assert solution["heights"] == pytest.approx(list(map(output, np.sort(kinks))))


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_the_linear_unit_equals_the_network_on_positive_inputs(solutions, difficulty):
    for solution in solutions("relu-network", task="collapse", difficulty=difficulty):
        first, second, last, probe, sums, equivalent = floats(
            solution, "first", "second", "last", "probe", "second_sums", "equivalent"
        )
        inputs = np.c_[probe, np.random.default_rng(0).lognormal(0, 3, (len(probe), 50))]
        hidden = np.maximum(first @ inputs, 0)
        outputs = last @ np.maximum(second @ hidden, 0)
        assert sums @ inputs[:, 1:] == pytest.approx(second @ hidden[:, 1:])
        assert equivalent @ inputs[:, 1:] == pytest.approx(outputs[1:])
        assert [*solution["first_values"], solution["output"]] == [*hidden[:, 0], outputs[0]]


def test_own_data_is_solved():
    assert worked("relu-network", units=[[1, 0, 1], [-1, 1, 1]], offset=0)["slopes"] == [-1, 0, 1]
    assert worked("relu-network", **DEEP)["equivalent"] == [6, 12]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"units": [[0, 1, 1]], "offset": 0}, "no kink"),
        ({"units": [[1, 1, 1], [2, 2, 1]], "offset": 0}, "same kink"),
        (DEEP | {"first": [[1, -2], [1, 3]]}, "no linear unit fits"),
        (DEEP | {"last": [1, 2]}, "a weight for each value"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(ValueError, match=cause):
        worked("relu-network", **given)
