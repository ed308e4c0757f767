"""Neural networks, convolutions, attention and sequence models."""

from itertools import product

import numpy as np
from scipy.signal import correlate, correlate2d
from scipy.special import expit, softmax
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPRegressor

from tests.concepts.checks.tools import (
    SMALL,
    SQUARE,
    XOR,
    always,
    can,
    equals,
    fit_error,
    is_affine,
    is_convex,
    is_separable,
    labellings,
    less,
    same,
    slope,
    throughout,
)


def _relu(z):
    return np.maximum(z, 0)


def _loss(weights, activation=np.tanh):
    """Of a network with one input, two hidden units and a linear output: first the hidden weights, then the rest."""
    x = np.linspace(0.2, 2, 6)
    return np.sum((activation(np.outer(x, weights[:2])) @ weights[2:] - np.sin(3 * x)) ** 2)


def linear_layers(rng):
    a, b, c = rng.normal(size=(3, 3, 3))
    return always([is_affine(lambda x: c[0] @ (b @ (a @ x + c[1]) + c[2]), rng, 3)])


def sigmoid_slope(rng):
    return equals(max(slope(expit, z) for z in np.linspace(-5, 5, 101)), 1 / 4, 1 / 2)


def saturation(rng):
    return equals([slope(expit, 30.0), slope(_relu, 30.0)], [0, 1], [1, 0])


def dead_relu(rng):
    gradient = slope(lambda w: _loss(w, _relu), np.array([-1, 1, 0.5, 0.5]))[0]
    return gradient == 0, gradient < 0


def equal_initial_weights(rng):
    w = np.array([0.3, 0.3, -0.2, -0.2])
    for _ in range(50):
        w = w - 0.02 * slope(_loss, w)
    return always([same(w[::2], w[1::2])])


def backprop_order(rng):
    w, x = rng.normal(size=(3, 2, 2)), rng.normal(size=2)
    sums = [w[0] @ x]
    for matrix in w[1:]:
        sums.append(matrix @ np.tanh(sums[-1]))

    def loss_from(layer, z):
        return z @ z if layer == 2 else loss_from(layer + 1, w[layer + 1] @ np.tanh(z))

    before, here, after = (slope(lambda z, at=at: loss_from(at, z), sums[at]) for at in range(3))
    local = 1 - np.tanh(sums[1]) ** 2
    return equals(here, local * (w[2].T @ after), local * (w[1] @ before))


def weight_gradient(rng):
    w, a = rng.normal(size=(2, 3))
    delta = slope(np.tanh, w @ a)
    return equals(slope(lambda v: np.tanh(v @ a), w), delta * a, delta * w)


def branches_add(rng):
    def loss(ends):
        return np.sin(ends[0]) * np.exp(ends[1])

    each = slope(loss, np.array([0.7, 0.7]))
    return equals(slope(lambda value: loss([value, value]), 0.7), each.sum(), each.prod())


def xor_network(rng):
    hidden = _relu(SQUARE @ np.ones((2, 2)) + [0, -1])
    return can([same(fit_error(hidden, XOR), 0)])


def dense_parameters(rng):
    model = MLPRegressor(hidden_layer_sizes=[3]).partial_fit(rng.normal(size=(4, 5)), np.zeros(4))
    return equals(model.coefs_[0].size + model.intercepts_[0].size, 5 * 3 + 3, 5 * 3 + 5)


def network_not_convex(rng):
    return is_convex(lambda output: _loss(np.r_[1, -2, output]), rng, 2), is_convex(_loss, rng, 4)


def step_activation(rng):
    gradients = np.array([slope(lambda w: _loss(w, np.sign), at)[:2] for at in rng.normal(size=(9, 4))])
    return np.all(gradients == 0), np.all(abs(gradients) > 1e3)


def relu_piecewise(rng):
    w, b, out = rng.normal(size=(3, 8))
    bends = np.diff(_relu(np.outer(np.linspace(-5, 5, 2001), w) + b) @ out, 2)
    return np.sum(abs(bends) > SMALL) <= 2 * 8, bends.min() > -SMALL


def dropout_scaling(rng):
    kept = 3 * (rng.random(20_000) < 0.8)
    return equals(3, np.mean(kept / 0.8), np.mean(kept * 0.8), within=0.05)


def batch_norm_bias(rng):
    x, w, other = rng.normal(size=(3, 4, 4))

    def normalised(z):
        return (z - z.mean(0)) / z.std(0)

    return equals(normalised(x @ w), normalised(x @ w + other[0]), normalised(x @ other))


def perceptron_converges(rng):
    fits = {y: Perceptron(max_iter=40, tol=None).fit(SQUARE, y).score(SQUARE, y) == 1 for y in labellings(4)}
    return all(fitted for y, fitted in fits.items() if is_separable(SQUARE, y)), all(fits.values())


def _convolved(image, side=3):
    return correlate2d(image, np.ones((side, side)), "valid")


def output_size(rng):
    return equals(len(_convolved(np.ones((32, 32)), 5)), 28, 27)


def same_padding(rng):
    return equals(16, *(len(_convolved(np.pad(np.ones((16, 16)), pixels), 7)) for pixels in (3, 6)))


def _field(network):
    """Count the pixels of the top row that reach the first output."""
    return sum(network(np.outer(np.eye(12)[0], row))[0, 0] != 0 for row in np.eye(12))


def stacked_field(rng):
    return equals(_field(lambda image: _convolved(_convolved(image))), 5, 6)


def pooling_field(rng):
    pooled = _field(lambda image: _convolved(_convolved(_convolved(image), 2)[::2, ::2]))
    return less(_field(lambda image: _convolved(_convolved(image))), pooled)


def equivariance(rng):
    image, kernel = np.pad(rng.normal(size=(3, 3)), 5), rng.normal(size=(3, 3))
    before, after = (correlate2d(np.roll(image, shift, 1), kernel, "valid") for shift in (0, 2))
    return equals(after, np.roll(before, 2, 1), before)


def max_pool_gradient(rng):
    return equals(slope(np.max, np.array([1.0, 4, 2, 3])), [0, 1, 0, 0], [1 / 4] * 4)


def dense_imitates(rng):
    images, kernel = rng.normal(size=(40, 4, 4)), rng.normal(size=(3, 3))

    def outputs(kernel):
        return np.array([correlate2d(image, kernel, "same").ravel() for image in images])

    rows, by_entry = (
        images.reshape(40, 16),
        np.array([outputs(k).ravel() for k in np.eye(9).reshape(9, 3, 3)]),
    )
    dense = (rows @ rng.normal(size=(16, 16))).ravel()
    return equals(0, fit_error(rows, outputs(kernel)), fit_error(by_entry.T, dense))


def one_by_one(rng):
    kernel = rng.normal(size=(3, 1, 1))
    reach = slope(lambda pixels: correlate(pixels.reshape(3, 2, 2), kernel, "valid")[0, 0, 0], np.ones(12))
    channels, positions = np.nonzero(abs(reach.reshape(3, 4)) > SMALL)
    return len(set(channels)) > 1, len(set(positions)) > 1


def _attention(tokens):
    """Give the weights, with a row for each query, and the outputs."""
    query, key, value = np.random.default_rng(0).normal(size=(3, 2, 2))
    weights = softmax((tokens @ query) @ (tokens @ key).T / 2**0.5, axis=1)
    return weights, weights @ tokens @ value


def attention_cost(rng):
    short, long = (_attention(rng.normal(size=(length, 2)))[0].size for length in (4, 12))
    return equals(long / short, 3**2, 3)


def attention_rows(rng):
    weights, _ = _attention(rng.normal(size=(4, 2)))
    return equals(np.ones(4), weights.sum(1), weights.sum(0))


def attention_permutation(rng):
    tokens, order = rng.normal(size=(4, 2)), [2, 0, 3, 1]
    return equals(_attention(tokens[order])[1], _attention(tokens)[1][order], _attention(tokens)[1])


def attention_scale(rng):
    return equals(rng.normal(size=(2, 4000, 16)).prod(0).sum(1).var(), 16, 4, within=1.5)


def causal_mask(rng):
    return equals(0, softmax([1, 2, -np.inf])[2], softmax([1, 2, 0])[2])


def _recurrence(w, inputs, state=0.0):
    for x in inputs:
        state = w * state + x
    return state


def rnn_vanishing(rng):
    vanishes = {
        w: abs(slope(lambda start, w=w: _recurrence(w, np.zeros(200), start), 1.0)) < 1e-6
        for w in (-1.1, -0.9, 0.5, 0.9, 1.1)
    }
    return throughout((gone or abs(w) >= 1, gone or w >= 1) for w, gone in vanishes.items())


def _hidden_markov(rng):
    """Give a model's tables for three observations, and the joint probability of each path."""
    start, moves, emitted = rng.dirichlet([1, 1]), rng.dirichlet([1, 1], 2), rng.random((3, 2))
    paths = np.zeros((2, 2, 2))
    for a, b, c in product((0, 1), repeat=3):
        paths[a, b, c] = start[a] * moves[a, b] * moves[b, c] * emitted[range(3), [a, b, c]].prod()
    return start, moves, emitted, paths


def viterbi_marginals(rng):
    def differs(paths):
        each = tuple(paths.sum(others).argmax() for others in ((1, 2), (0, 2), (0, 1)))
        return each != np.unravel_index(paths.argmax(), paths.shape)

    return can(differs(_hidden_markov(rng)[-1]) for _ in range(100))


def forward_sum(rng):
    start, moves, emitted, paths = _hidden_markov(rng)

    def forward(combine):
        reached = start * emitted[0]
        for row in emitted[1:]:
            reached = combine(reached[:, None] * moves, 0) * row
        return reached.sum()

    return equals(paths.sum(), forward(np.sum), forward(np.max))
