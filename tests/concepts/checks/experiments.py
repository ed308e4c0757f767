"""The design of experiments, bounds on the error, and the diagnosis of overfitting."""

import numpy as np
from scipy.optimize import brentq
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier

from tests.concepts.checks.tools import equals, fit, less, polynomial


def _memoriser(x, y):
    return DecisionTreeClassifier(random_state=0).fit(x, y)


def _is_chance(*accuracies):
    """The labels are coin tosses, so a sound design finds an accuracy near one half."""
    return tuple(abs(accuracy - 0.5) < 0.12 for accuracy in accuracies)


def _tosses(rng, count):
    return rng.normal(size=(count, 3)), rng.integers(2, size=count)


def _held_out_accuracy(x, y, held):
    return _memoriser(x[~held], y[~held]).score(x[held], y[held])


def design_held_out(rng):
    x, y = _tosses(rng, 400)
    return _is_chance(_held_out_accuracy(x, y, np.arange(400) < 200), _memoriser(x, y).score(x, y))


def design_groups(rng):
    x, y = _tosses(rng, 300)
    patients = np.repeat(np.arange(300), 5)
    scans = x[patients] + rng.normal(0, 0.001, (1500, 3))
    splits = patients < 150, rng.random(1500) < 0.5
    return _is_chance(*(_held_out_accuracy(scans, y[patients], held) for held in splits))


def design_oversampling(rng):
    x, y = rng.normal(size=(1000, 3)), rng.random(1000) < 0.1

    def balanced(rows):
        return np.repeat(rows, np.where(y[rows], 9, 1))

    def mean_recall(train, test):
        right = _memoriser(x[train], y[train]).predict(x[test]) == y[test]
        return (right[y[test]].mean() + right[~y[test]].mean()) / 2

    mixed = rng.permutation(balanced(np.arange(1000)))
    after = mean_recall(balanced(np.arange(500)), np.arange(500, 1000))
    return _is_chance(after, mean_recall(mixed[::2], mixed[1::2]))


def design_forecast(rng):
    days = np.arange(400)

    def error(series, train, test):
        model = KNeighborsRegressor(1).fit(train[:, None], series[train])
        return np.mean((model.predict(test[:, None]) - series[test]) ** 2)

    def errors():
        series, mixed = np.cumsum(rng.normal(size=400)), rng.permutation(300)
        splits = (days[:300], days[300:]), (days[:200], days[200:300]), (mixed[:200], mixed[200:])
        return [error(series, *split) for split in splits]

    future, *estimates = np.mean([errors() for _ in range(25)], axis=0)
    return tuple(1 / 3 < estimate / future < 3 for estimate in estimates)


def bound_needs_fresh_data(rng):
    limit = np.sqrt(np.log(2 / 0.001) / (2 * 200))
    x, y = _tosses(rng, 400)
    tree = _memoriser(x[:200], y[:200])
    on_training, on_test = (
        abs(tree.score(x[at], y[at]) - 0.5) < limit for at in (slice(200), slice(200, 400))
    )
    return on_test and not on_training, on_test and on_training


def selection_bound(rng):
    def limit(classifiers):
        return brentq(lambda gap: 2 * classifiers * np.exp(-2 * 1000 * gap**2) - 0.05, 0, 1)

    return equals(limit(1e80) / limit(1e20), np.sqrt(80 / 20), np.sqrt(1e60), within=0.1)


def _gap(rng, features, weights_of):
    """Give the mean excess of test over training error, where just the first feature matters."""

    def once():
        x = rng.normal(size=(230, features))
        y = x[:, 0] + rng.normal(size=230)
        squares = (x @ weights_of(x[:30], y[:30]) - y) ** 2
        return squares[30:].mean() - squares[:30].mean()

    return np.mean([once() for _ in range(10)])


def more_features_overfit(rng):
    return less(_gap(rng, 15, fit), _gap(rng, 24, fit))


def prior_against_overfit(rng):
    return less(
        _gap(rng, 22, lambda x, y: Ridge(10, fit_intercept=False).fit(x, y).coef_), _gap(rng, 22, fit)
    )


def more_data_diagnosis(rng):
    def errors(degree, samples):
        x, new = np.linspace(-1, 1, samples), np.linspace(-1, 1, 500)
        y, new_y = (np.sin(3 * at) + rng.normal(0, 0.2, len(at)) for at in (x, new))
        return [np.mean((polynomial(degree)(x, y, at) - to) ** 2) for at, to in ((x, y), (new, new_y))]

    def responds(degree):
        (training, new), (later_training, later_new) = (
            np.mean([errors(degree, samples) for _ in range(20)], axis=0) for samples in (14, 300)
        )
        return later_new < new / 2 and later_training > training

    return responds(12), responds(1)


def boosting_rounds(rng):
    x = rng.normal(size=(700, 1))
    y = x[:, 0] + rng.normal(size=700)
    model = GradientBoostingRegressor(n_estimators=60, learning_rate=0.3).fit(x[:60], y[:60])
    squares = (np.array(list(model.staged_predict(x))) - y) ** 2
    training, held, new = (squares[:, at].mean(1) for at in (slice(60), slice(60, 200), slice(200, 700)))
    return tuple(new[losses.argmin()] < 1.1 * new.min() for losses in (held, training))
