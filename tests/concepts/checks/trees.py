"""Decision trees and ensembles."""

from itertools import combinations, product

import numpy as np
from scipy import stats
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.concepts.checks.tools import (
    SMALL,
    SQUARE,
    XOR,
    always,
    bias_and_variance,
    can,
    equals,
    is_separable,
    labellings,
    less,
    never_falls,
    never_rises,
    regression_data,
    same,
    throughout,
)


def _entropy(counts):
    return stats.entropy(counts, base=2, axis=-1)


def _gain(table):
    """`table` counts the samples of each class, with a row for each child."""
    table = np.array(table)
    return _entropy(table.sum(0)) - np.average(_entropy(table), weights=table.sum(1))


def _splits():
    return [np.reshape(counts, (2, 2)) for counts in product((1, 2, 5), repeat=4)]


def _cube(inputs):
    return np.array(list(product((0, 1), repeat=inputs)))


def entropy_largest(rng):
    return less(_entropy(rng.dirichlet(np.ones(3), 50)), _entropy([1, 1, 1]))


def entropy_four_classes(rng):
    return equals(_entropy([5, 5, 5, 5]), 2, 1)


def gain_non_negative(rng):
    return always(_gain(table) > -SMALL for table in _splits())


def child_entropy(rng):
    return can(_gain(t) > 0.01 and _entropy(t).max() > _entropy(t.sum(0)) + 0.01 for t in _splits())


def gain_many_values(rng):
    """Both attributes are noise."""
    return less(*(np.mean([_gain(1 + rng.poisson(20 / n, (n, 2))) for _ in range(30)]) for n in (2, 10)))


def gain_ratio(rng):
    """Only C4.5's divisor does what it is there for: it ranks an identifier below a good two-way split."""
    identifier, good = np.tile(np.eye(2), (8, 1)), np.array([[8, 1], [0, 7]])
    return tuple(
        _gain(identifier) / _entropy(identifier.sum(axis)) < _gain(good) / _entropy(good.sum(axis))
        for axis in (1, 0)
    )


def gini_largest(rng):
    roots = (DecisionTreeClassifier().fit(np.zeros((10, 1)), np.arange(10) < ones) for ones in range(11))
    return equals(max(root.tree_.impurity[0] for root in roots), 0.5, 1)


def tree_monotone(rng):
    def partitions(values):
        return {tuple(values <= threshold) for threshold in values}

    return always(partitions(x) == partitions(np.log(x)) for x in rng.exponential(size=(9, 8)))


def continuous_reused(rng):
    x, y = [[1], [2], [3]], [0, 1, 0]
    once, twice = (DecisionTreeClassifier(max_depth=depth).fit(x, y).score(x, y) for depth in (1, 2))
    return can([twice > once])


def xor_gain(rng):
    gains = [_gain(stats.contingency.crosstab(column, XOR).count) for column in SQUARE.T]
    return equals(gains, [0, 0], [0.5, 0.5])


def _errors(table):
    """Count the errors of a split's two leaves, and of one leaf in its place."""
    return table.min(1).sum(), table.sum(0).min()


def pruning_training_error(rng):
    return throughout(never_falls(_errors(table)) for table in _splits())


def full_tree_fits(rng):
    fits = {y: DecisionTreeClassifier().fit(SQUARE, y).score(SQUARE, y) == 1 for y in labellings(4)}
    return all(fits.values()), all(is_separable(SQUARE, y) for y, fitted in fits.items() if fitted)


def greedy_tree(rng):
    x, y = _cube(3), _cube(3)[:, 0] ^ _cube(3)[:, 1]
    x[:, 2] = np.where([1, 0, 1, 0, 0, 0, 0, 0], 1 - y, y)  # a third attribute that helps a little
    greedy, without = (DecisionTreeClassifier(criterion="entropy").fit(data, y) for data in (x, x[:, :2]))
    return can([without.score(x[:, :2], y) == 1 and without.get_n_leaves() < greedy.get_n_leaves()])


def error_blind_split(rng):
    cases = [(_gain(table) > SMALL, np.less(*_errors(table))) for table in _splits()]
    return (True, False) in cases, (False, True) in cases


def tree_leaves(rng):
    leaves = DecisionTreeClassifier(max_depth=3).fit(_cube(5), _cube(5).sum(1) % 2).get_n_leaves()
    return leaves <= 2**3, leaves <= 2 * 3


def bagging_variance(rng):
    def nearest(x, y, at):
        """A full tree on one feature predicts the nearest sample's target."""
        return y[abs(at[:, None] - x).argmin(1)]

    def bagged(x, y, at):
        return np.mean([nearest(x[rows], y[rows], at) for rows in rng.integers(0, len(x), (15, len(x)))], 0)

    return less(*np.subtract(bias_and_variance(nearest, rng, 40), bias_and_variance(bagged, rng, 40)))


def bootstrap_share(rng):
    return equals(1 - len(set(rng.integers(0, 20_000, 20_000))) / 20_000, 0.37, 0.63, within=0.01)


def forest_features(rng):
    x, at = rng.normal(size=(2, 100, 6))

    def correlation(features):
        forest = RandomForestRegressor(8, max_features=features, random_state=0).fit(
            x, x @ [5, 1, 1, 1, 0, 0]
        )
        return np.corrcoef([tree.predict(at) for tree in forest.estimators_]).mean()

    return less(correlation(1), correlation(6))


def correlated_average(rng):
    covariance = 4 * (np.full((400, 400), 0.2) + 0.8 * np.eye(400))
    return equals(covariance.mean(), 0.2 * 4, 0.8 * 4, within=0.01)


def _boosted(rng, rounds=12):
    """Give the model, whether each round is right on each sample, and the margins after each round."""
    x, y = rng.normal(size=(40, 2)), rng.choice([-1, 1], 40)
    model = AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(x, y)
    right = np.array([stump.predict(x) == y for stump in model.estimators_])
    return model, right, np.cumsum(model.estimator_weights_[:, None] / 2 * (2 * right - 1), 0)


def _weights_after_one_round(rng):
    model, right, margins = _boosted(rng, 2)
    weights = np.exp(-margins[0]) / np.exp(-margins[0]).sum()
    assert same(weights[~right[1]].sum(), model.estimator_errors_[1])  # they are scikit-learn's too
    return weights, right[0]


def adaboost_weights(rng):
    weights, right = _weights_after_one_round(rng)
    return all(weights[~right] > 1 / 40), all(weights[right] > 1 / 40)


def adaboost_half(rng):
    weights, right = _weights_after_one_round(rng)
    return equals(weights[~right].sum(), 1 / 2, right.mean())


def adaboost_vote(rng):
    model, *_ = _boosted(rng)
    return never_rises(model.estimator_weights_[model.estimator_errors_.argsort()])


def adaboost_training_error(rng):
    *_, margins = _boosted(rng, 25)
    return never_rises(np.exp(-margins).sum(1))[0], never_rises((margins < 0).sum(1))[0]


def boosting_residuals(rng):
    x, y = regression_data(rng, 30, 1)
    model = GradientBoostingRegressor(n_estimators=2, max_depth=1).fit(x, y)
    so_far = next(model.staged_predict(x))
    stumps = (DecisionTreeRegressor(max_depth=1).fit(x, target).predict(x) for target in (y - so_far, so_far))
    return equals(model.estimators_[1, 0].predict(x), *stumps)


def majority_vote(rng):
    error = stats.binom.sf(1, 3, 0.3)
    return error < 0.3 - SMALL, same(error, 0.3)


def boosted_boundary(rng):
    lines = [np.sign(SQUARE.sum(1) - 0.5), np.sign(1.5 - SQUARE.sum(1)), np.sign(SQUARE[:, 0] - 9)]
    return can(not is_separable(SQUARE, sum(voters)) for voters in combinations(lines, 3))


def tree_depth(rng):
    x = np.arange(5)[:, None]
    return always(DecisionTreeClassifier().fit(x, y).get_depth() < 5 for y in labellings(5))
