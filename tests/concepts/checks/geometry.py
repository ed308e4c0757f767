"""Nearest neighbours, clustering, mixtures and dimensionality reduction."""

from itertools import product

import numpy as np
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.cluster.vq import kmeans2, vq
from scipy.spatial.distance import cdist, pdist
from scipy.special import softmax
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from tests.concepts.checks.tools import (
    SMALL,
    SQUARE,
    always,
    can,
    equals,
    is_separable,
    less,
    never_falls,
    never_rises,
    same,
    throughout,
)


def _nearest(x, metric="euclidean"):
    return cdist(x, x, metric).argsort(1)[:, :3]


def one_neighbour_error(rng):
    x, y = rng.normal(size=(40, 2)), rng.integers(0, 3, 40)
    return always(KNeighborsClassifier(1).fit(x, y).predict(x) == y)


def larger_k(rng):
    x, line = rng.normal(size=(80, 1)), np.linspace(-2, 2, 400)[:, None]
    y = x[:, 0] + rng.normal(size=80) > 0
    return less(*(np.diff(KNeighborsClassifier(k).fit(x, y).predict(line)).sum() for k in (25, 1)))


def all_neighbours(rng):
    x, y = np.array([[0], [1], [2], [10], [11]]), [0, 0, 0, 1, 1]
    return equals(KNeighborsClassifier(5).fit(x, y).predict(x), [0] * 5, vq(x, np.array([[1], [10.5]]))[0])


def knn_units(rng):
    x, at, y = *rng.normal(size=(2, 30, 2)), np.arange(30) % 2
    plain, scaled = (KNeighborsClassifier(3).fit(x * scale, y).predict(at * scale) for scale in (1, [100, 1]))
    return can(plain != scaled)


def knn_rotation(rng):
    x = rng.normal(size=(40, 2))
    turned = x @ np.array([[1, 1], [-1, 1]]) / 2**0.5
    return tuple(same(_nearest(x, metric), _nearest(turned, metric)) for metric in ("euclidean", "cityblock"))


def squared_distance(rng):
    return always(same(_nearest(x), _nearest(x, "sqeuclidean")) for x in rng.normal(size=(5, 20, 3)))


def distance_concentration(rng):
    distances = cdist(rng.random((1, 5000)), rng.random((20, 5000)))
    return equals(distances.min() / distances.max(), 1, 0, within=0.1)


def knn_range(rng):
    x = np.arange(10.0)[:, None]
    return always(KNeighborsRegressor(2).fit(x, x[:, 0]).predict(rng.normal(0, 50, (50, 1))) <= 9)


def _k_means(x, centres, steps=20):
    """Give the centres, and the sum of squared distances."""
    centres, _ = kmeans2(x, centres, steps, minit="matrix")
    return centres, np.sum(vq(x, centres)[1] ** 2)


def k_means_monotone(rng):
    x = rng.normal(size=(60, 2))
    return always([never_rises([_k_means(x, x[:4], steps)[1] for steps in range(1, 9)])[0]])


def k_means_start(rng):
    x = SQUARE * [3, 1]
    return can([not same(_k_means(x, x[[0, 1]])[1], _k_means(x, x[[0, 2]])[1])])


def more_clusters(rng):
    x = rng.normal(size=5)

    def least(k):
        groups = (np.array(labels) for labels in product(range(k), repeat=5))
        return min(sum(x[g == at].var() * sum(g == at) for at in set(g)) for g in groups)

    return never_rises([least(k) for k in (1, 2, 3)])


def k_means_convex(rng):
    centres, (a, b) = rng.normal(size=(5, 2)), rng.normal(size=(2, 500, 2))
    first, second, between = (vq(points, centres)[0] for points in (a, b, (a + b) / 2))
    return always((between == first)[first == second])


def centre_not_sample(rng):
    x = SQUARE * [3, 1]
    model = KMeans(2, n_init=3, random_state=0).fit(x)
    clusters = [(centre, x[model.labels_ == at]) for at, centre in enumerate(model.cluster_centers_)]
    return throughout((same(c, points.mean(0)), any(same(c, p) for p in points)) for c, points in clusters)


def single_linkage(rng):
    x = np.array([[0], [1], [5], [7]])
    return equals(linkage(x, "single")[-1, 2], cdist(x[:2], x[2:]).min(), cdist(x[:2], x[2:]).max())


def chaining(rng):
    x = rng.random((80, 2))

    def longest(method):
        labels = fcluster(linkage(x, method), 5, "maxclust")
        return max(pdist(x[labels == label]).max(initial=0) for label in set(labels))

    return less(longest("complete"), longest("single"))


def linkage_monotone(rng):
    cases = [pdist(x) for x in rng.normal(size=(9, 15, 2))]
    return tuple(
        all(same(linkage(d, method)[:, :2], linkage(d**2, method)[:, :2]) for d in cases)
        for method in ("complete", "average")
    )


def dbscan_core(rng):
    x = rng.normal(size=(50, 2))
    cores = [
        set(order[DBSCAN(0.5).fit(x[order]).core_sample_indices_]) for order in map(rng.permutation, [50] * 4)
    ]
    return always(core == cores[0] != set() for core in cores)


def _three_groups(rng):
    return np.concatenate([rng.normal(centre, 1, (size, 1)) for centre, size in ((0, 10), (5, 20), (12, 30))])


def _mixture(x, means, steps):
    """Run EM for exactly so many steps. Gives the model, and the log-likelihood after each."""
    start = {"means_init": [[mean] for mean in means], "weights_init": [0.5, 0.5], "init_params": "random"}
    model = GaussianMixture(2, tol=1e9, warm_start=True, precisions_init=np.ones((2, 1, 1)), **start)
    model.set_params(max_iter=2, random_state=0)
    return model, [model.fit(x).score(x) for _ in range(steps)]


def em_monotone(rng):
    return always([never_falls(_mixture(_three_groups(rng), [0, 1], 12)[1])[0]])


def em_local(rng):
    x = np.concatenate([rng.normal(centre, 0.3, (size, 1)) for centre, size in ((0, 10), (6, 20), (12, 30))])
    return can([not same(*(_mixture(x, means, 15)[1][-1] for means in ([0, 8], [4, 12])), 0.01)])


def responsibilities_sum(rng):
    x = _three_groups(rng)
    shares = _mixture(x, [0, 1], 1)[0].predict_proba(x)
    return np.allclose(shares.sum(1), 1), np.allclose(shares.sum(0), 1)


def mixing_update(rng):
    x = rng.normal(size=(30, 1))
    model, _ = _mixture(x, [0, 1], 1)
    shares = model.predict_proba(x)
    model.set_params(max_iter=1).fit(x)
    return equals(model.weights_[0], shares[:, 0].mean(), np.mean(shares[:, 0] > 0.5))


def mixture_unbounded(rng):
    x = rng.normal(size=10)
    heights = [
        np.log(stats.norm.pdf(x) / 2 + stats.norm.pdf(x, x[0], 10.0**-k) / 2).sum() for k in (10, 40, 70)
    ]
    return can([min(np.diff(heights)) > 60])


def k_means_limit(rng):
    x = _three_groups(rng)
    centres = np.array([[1.0], [9.0]])

    def moved(sigma):
        shares = softmax(stats.norm.logpdf(x, centres.T, sigma), axis=1)
        return shares.T @ x / shares.sum(0)[:, None]

    return equals(_k_means(x, centres, 1)[0], moved(1e-3), moved(1e3))


def diagonal_covariance(rng):
    density, x = stats.multivariate_normal([0, 0], np.diag([1, 4])).pdf, rng.normal(size=(9, 2))
    return equals(density(x), density(x * [-1, 1]), density(x[:, ::-1]))


def mixture_modes(rng):
    x = np.linspace(-4, 5, 901)
    return can([np.diff(np.diff(stats.norm.pdf(x) + stats.norm.pdf(x, 1)) > 0).sum() == 1])


def _cloud(rng, samples=30):
    x = rng.normal(size=(samples, 2)) @ [[2, 1], [0, 1]]
    return x - x.mean(0)


def _axis(x):
    return PCA(1).fit(x).components_[0]


def first_component(rng):
    x = _cloud(rng)
    smallest, largest = np.linalg.eigh(np.cov(x.T))[1].T
    return equals(1, abs(_axis(x) @ largest), abs(_axis(x) @ smallest))


def reconstruction(rng):
    x, slopes = _cloud(rng), np.linspace(-2, 2, 4001)
    vertical = ((x[:, 1:] - x[:, :1] * slopes) ** 2).sum(0)
    best = slopes[[(vertical / (1 + slopes**2)).argmin(), vertical.argmin()]]
    return equals(_axis(x)[1] / _axis(x)[0], *best, within=2e-3)


def scores_uncorrelated(rng):
    t = np.linspace(-1, 1, 21)
    first, second = PCA().fit_transform(np.c_[3 * t, t**2]).T
    return equals(0, np.cov(first, second)[0, 1], np.cov(first**2, second)[0, 1])


def pca_units(rng):
    x = _cloud(rng)
    return can([abs(_axis(x) @ _axis(x * [1, 100])) < 0.9])


def singular_values(rng):
    x = _cloud(rng)
    variances, singular = PCA().fit_transform(x).var(0), np.linalg.svd(x)[1]
    return equals(0, np.ptp(variances / singular**2), np.ptp(variances / singular**0.5))


def right_singular_vectors(rng):
    x = rng.normal(size=(4, 4))  # square, so that both have the right size
    u, _, v_transposed = np.linalg.svd(x - x.mean(0))
    return equals(1, abs(_axis(x) @ v_transposed[0]), abs(_axis(x) @ u[:, 0]))


def pca_rank(rng):
    return equals(np.sum(PCA().fit(rng.normal(size=(10, 100))).explained_variance_ > SMALL), 9, 10)


def pca_ignores_labels(rng):
    x, y = SQUARE * [10, 1], SQUARE[:, 1]
    return can([is_separable(x, y) and not is_separable(PCA(1).fit_transform(x).round(9), y)])


def fisher_directions(rng):
    means = rng.normal(size=(3, 20, 10)).mean(1)
    return equals(np.linalg.matrix_rank(np.cov(means.T)), 2, 3)


def projection_distances(rng):
    x = rng.normal(size=(20, 4))
    return always(pdist(PCA(2).fit_transform(x)) <= pdist(x))


def fisher_direction(rng):
    first, second = _cloud(rng), _cloud(rng) + np.array([1, 2])
    found = LinearDiscriminantAnalysis().fit(np.r_[first, second], np.repeat([0, 1], 30)).coef_[0]
    scatter, gap = np.cov(first.T) + np.cov(second.T), first.mean(0) - second.mean(0)
    return equals(*(w[1] / w[0] for w in (found, np.linalg.solve(scatter, gap), scatter @ gap)))
