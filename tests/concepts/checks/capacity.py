"""What a fitted model stores, and what it can and cannot express."""

import pickle
from itertools import product

import numpy as np
from scipy import stats
from scipy.cluster.vq import vq
from scipy.special import logit
from sklearn.cluster import DBSCAN, KMeans
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier

from tests.concepts.checks.tools import always, can, equals, less, regression_data, same, throughout


def knn_not_parametric(rng):
    def is_bounded(model):
        few, many = (
            len(pickle.dumps(model.fit(rng.normal(size=(n, 2)), np.arange(n) % 2))) for n in (50, 2000)
        )
        return many < 2 * few

    logistic, neighbours = is_bounded(LogisticRegression()), is_bounded(KNeighborsClassifier())
    return logistic and not neighbours, neighbours and not logistic


def condensed_neighbours(rng):
    x = rng.uniform(-1, 1, 2000)
    y = (x > 0) ^ (rng.random(2000) < 0.1)
    stored = np.array([0])
    for at in range(2000):
        if y[stored[np.abs(x[stored] - x[at]).argmin()]] != y[at]:
            stored = np.append(stored, at)
    added = np.histogram(stored, 4, (0, 2000))[0]
    return added[-1] > added[0] / 2, added[-1] < added[0] / 10


def clusters_over_samples(rng):
    filled = (len(set(vq(rng.normal(size=(4, 2)), rng.normal(size=(5, 2)))[0])) for _ in range(100))
    return always(count < 5 for count in filled)


def clusters_over_features(rng):
    def filled(samples, features):
        return len(set(vq(rng.normal(size=(samples, features)), rng.normal(size=(6, features)))[0]))

    on_a_line = len(set(KMeans(4, n_init=1, random_state=0).fit_predict(rng.normal(size=(20, 1)))))
    over_samples = any(filled(3, 10) > 3 for _ in range(50))
    return on_a_line > 1 and not over_samples, over_samples and on_a_line <= 1


def dbscan_restarts(rng):
    x = rng.uniform(0, 10, (80, 2))
    counts = [DBSCAN(1, min_samples=4).fit_predict(rng.permutation(x)).max() + 1 for _ in range(10)]
    assert counts[0] > 2
    return always(count == counts[0] for count in counts)


def dropped_term(rng):
    x, y = rng.uniform(0, 3, 10), rng.normal(size=10)
    return can([not same(np.polyfit(x, y, 2)[1:], np.polyfit(x, y, 1))])


def centred_predictions(rng):
    x, y = regression_data(rng)

    def is_unchanged(model):
        return same(*(model.fit(data, y).predict(data) for data in (x, x - x.mean(0))))

    return is_unchanged(LinearRegression()), is_unchanged(LinearRegression(fit_intercept=False))


def _line(rng):
    x = rng.uniform(0, 1, (30, 1))
    return x, 3 * x[:, 0] + rng.normal(0, 0.5, 30)


def forest_more_trees(rng):
    x, y = _line(rng)

    def spread(trees):
        runs = [RandomForestRegressor(trees, random_state=seed).fit(x, y).predict(x) for seed in range(4)]
        return np.var(runs, axis=0).mean()

    return less(spread(12), spread(1))


def forest_out_of_bag(rng):
    x, y = _line(rng)
    forest = RandomForestRegressor(25, oob_score=True, random_state=0).fit(x, y)
    votes = np.array([tree.predict(x[:1])[0] for tree in forest.estimators_])
    has_seen = np.array([0 in rows for rows in forest.estimators_samples_])
    return equals(forest.oob_prediction_[0], votes[~has_seen].mean(), votes[has_seen].mean())


def forest_extrapolation(rng):
    near, far = RandomForestRegressor(10, random_state=0).fit(*_line(rng)).predict([[5], [15]])
    return equals(far - near, 0, 30, within=5)


def asymptotic_winner(rng):
    """Every pattern of features and label, weighted by its probability, stands for unlimited data."""
    rows = np.array(list(product((0, 1), repeat=4)))
    x, y = rows[:, :3], rows[:, 3]

    def losses(chances):
        for model in LogisticRegression(C=1e9, tol=1e-8), BernoulliNB(alpha=1e-9):
            yield log_loss(y, model.fit(x, y, sample_weight=chances).predict_proba(x), sample_weight=chances)

    return throughout(less(*losses(rng.dirichlet(np.ones(16)))) for _ in range(3))


def many_to_one_logistic(rng):
    x = np.linspace(-2, 2, 9)

    def log_odds(mean, variance):
        first, second = (stats.norm(side * mean, variance**0.5).pdf(x) for side in (1, -1))
        return logit(first / (first + second))

    return can([same(log_odds(1, 1), log_odds(2, 2))])


def _mixture(rng):
    x = np.r_[rng.normal(0, 1, 45), rng.normal(3, 1, 15)][:, None]
    model = GaussianMixture(2, random_state=0).fit(x)
    return x, model


def responsibility_formula(rng):
    _, model = _mixture(rng)
    densities = stats.norm(model.means_.ravel(), model.covariances_.ravel() ** 0.5).pdf(1.5)
    claimed, twin = model.weights_ * densities, densities / model.weights_
    return equals(model.predict_proba([[1.5]])[0], claimed / claimed.sum(), twin / twin.sum())


def weighted_em(rng):
    x, model = _mixture(rng)
    terms = model.score_samples(x)
    repeated, scaled = np.r_[x[:1], x[:1], x], np.r_[3 * x[:1], x[1:]]
    return equals(
        terms.sum() + 2 * terms[0], *(model.score_samples(data).sum() for data in (repeated, scaled))
    )
