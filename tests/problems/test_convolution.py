import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import correlate2d

from tests.problems.own_data import worked

SMALL = {"image": [[1, 2, 3], [4, 5, 6]], "kernel": [[1, -1]]}
LAYER = {"height": 227, "width": 227, "channels": 3, "filters": 96, "kernel": 11, "stride": 4}


def solved(**changes):
    return worked("convolution", **SMALL | changes)


@pytest.mark.parametrize(
    ("difficulty", "pooling"), [("easy", "max"), ("standard", "average"), ("hard", "max")]
)
@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (1, 1), (2, 0), (2, 1)])
def test_agrees_with_scipy(solutions, difficulty, pooling, stride, padding):
    options = {"difficulty": difficulty, "pooling": pooling, "stride": stride, "padding": padding}
    for solution in solutions("convolution", 3, **options):
        image, kernel = (np.array(solution[name], float) for name in ("image", "kernel"))
        feature_map = correlate2d(np.pad(image, padding), kernel, "valid")[::stride, ::stride]
        feature_map += float(solution["bias"])
        assert solution["feature_map"] == feature_map.tolist()
        step = solution["pool_stride"]
        pools = sliding_window_view(feature_map.clip(0), (2, 2))[::step, ::step]
        assert solution["pooled"] == (np.max if pooling == "max" else np.mean)(pools, axis=(2, 3)).tolist()
        layer = solution["layer"]
        blank = np.pad(np.zeros((layer.height, layer.width)), layer.padding)
        windows = sliding_window_view(blank, (layer.kernel, layer.kernel))[:: layer.stride, :: layer.stride]
        assert solution["output_size"] == list(windows.shape[:2])


def test_the_first_layer_of_alexnet():
    steps = solved(layer=LAYER)
    assert (steps["output_size"], steps["parameter_count"]) == ([55, 55], 34944)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kernel": [[1], [1], [1]]}, "kernel is larger than the padded image"),
        ({"pooling": "max", "pool_size": 3}, "pooling window is larger"),
        ({"padding": 5}, "at most 12 × 12"),
        ({"image": [[1, 2], [3]]}, "same number of entries"),
        ({"layer": LAYER | {"stride": 0}}, "layer stride must lie between 1"),
        ({"layer": LAYER | {"width": 10}}, "larger than its padded input"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        solved(**changes)
