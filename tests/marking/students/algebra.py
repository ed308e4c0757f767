"""Problems that come down to linear systems."""

import math
from fractions import Fraction
from itertools import combinations

import sympy

from tests.marking.students.calculator import adjugate, columns, cramer, det, dot, numbers, student


@student("linear-regression", "adjugate", "slope first", "deviations", "means", "inverse", "elimination")
def regression(given, k, route):
    *features, y = columns(numbers(given["data"]["rows"]))
    design, n = [[1] * len(y), *features], len(y)
    gram, moments = [[dot(a, b) for b in design] for a in design], [dot(a, y) for a in design]
    means, mean_y = k([sum(x) / n for x in features]), k(sum(y) / n)
    theta = k(cramer(gram, moments))
    if route == "deviations":
        centred = [[a - mean for a in x] for x, mean in zip(features, means, strict=True)]
        scatter = [[k.dot(a, b) for b in centred] for a in centred]
        theta[1:] = k(cramer(scatter, [k.dot(a, [b - mean_y for b in y]) for a in centred]))
    elif route == "means":
        pairs = list(zip(features, means, strict=True))
        scatter = [[k(dot(a, b) - n * p * q) for b, q in pairs] for a, p in pairs]
        theta[1:] = k(cramer(scatter, [k(dot(a, y) - n * p * mean_y) for a, p in pairs]))
    if route in ("slope first", "deviations", "means"):
        theta[0] = mean_y - k.dot(theta[1:], means)
    elif route == "inverse":
        theta = [k.dot(k([a / det(gram) for a in row]), moments) for row in adjugate(gram)]
    elif route == "elimination":
        theta = k.solve(gram, moments)
    predictions = [k.dot(theta, [1, *row]) for row in numbers(given["query"])]
    working = {"XtX": gram, "Xty": moments, "det": det(gram), "adjugate": adjugate(gram)}
    return {**working, "theta": theta, "prediction": predictions}


@student("matrix-inverse", "usual", "other")
def inverse(given, k, route):
    matrix, size = numbers(given["matrix"]), len(given["matrix"])
    identity = [[int(i == j) for j in range(size)] for i in range(size)]
    found = {"det": det(matrix), "adjugate": adjugate(matrix)}
    if given["method"] == "adjugate":
        factor = k(1 / det(matrix)) if route == "other" else 1 / det(matrix)
        result = [k([factor * entry for entry in row]) for row in adjugate(matrix)]
    elif given["method"] == "row-reduction":
        rows = [a + b for a, b in zip(matrix, identity, strict=True)]
        for j, name in enumerate(["first_sweep", "second_sweep", "third_sweep"][:size]):
            pivot = k([entry / rows[j][j] for entry in rows[j]])
            rows = [k([a - row[j] * b for a, b in zip(row, pivot, strict=True)]) for row in rows]
            rows[j] = pivot
            found[name] = [row[j + 1 : j + 1 + size] for row in rows]
        result = [row[size:] for row in rows]
    else:
        solved = [k.solve(matrix, column, jordan=route == "usual") for column in identity]
        found["first_column"], found["second_column"], *_ = solved
        result = columns(solved)
    return {**found, "inverse": result, "x": [k.dot(row, numbers(given["b"])) for row in result]}


class Programme:
    """½xᵀHx + c·x + d, under constraints a·x + b that are at most 0, or equal to it."""

    def __init__(self, given):
        self.symbols = sympy.symbols(given["variables"])
        self.objective = self.parsed(given["objective"])
        self.hessian = [self.affine(self.objective.diff(x))[:-1] for x in self.symbols]
        self.slope = self.affine(self.objective)[:-1]
        self.rows, self.equalities = [], []
        for index, text in enumerate(given["constraints"]):
            relation = next(sign for sign in ("<=", ">=", "=") if sign in text)
            left, right = map(self.parsed, text.split(relation))
            self.rows.append(self.affine(right - left if relation == ">=" else left - right))
            self.equalities += [index] * (relation == "=")
        self.free = cramer(self.hessian, [-c for c in self.slope])
        self.offsets = [dot(row, [*self.free, 1]) for row in self.rows]
        self.moves = [cramer(self.hessian, [-a for a in row[:-1]]) for row in self.rows]
        self.tight = next(case for case in self.cases() if self.holds(case))

    def parsed(self, text):
        return sympy.Poly(text.replace("^", "**"), *self.symbols)

    def affine(self, polynomial):
        return [Fraction(str(polynomial.coeff_monomial(x))) for x in (*self.symbols, 1)]

    def cases(self):
        others = [i for i in range(len(self.rows)) if i not in self.equalities]
        for count in range(len(others) + 1):
            yield from (sorted([*chosen, *self.equalities]) for chosen in combinations(others, count))

    def reduced(self, case):
        matrix = [[dot(self.rows[i][:-1], self.moves[j]) for j in case] for i in case]
        return matrix, [-self.offsets[i] for i in case]

    def in_full(self, case, values):
        return [values[case.index(i)] if i in case else 0 for i in range(len(self.rows))]

    def point(self, multipliers):
        return [x + dot(row, multipliers) for x, row in zip(self.free, columns(self.moves), strict=True)]

    def holds(self, case):
        if not det(self.reduced(case)[0]):
            return False
        multipliers = self.in_full(case, cramer(*self.reduced(case)))
        feasible = all(dot(row, [*self.point(multipliers), 1]) <= 0 for row in self.rows)
        return feasible and all(m >= 0 or i in self.equalities for i, m in enumerate(multipliers))

    def value(self, x, k):
        return sum(
            k(Fraction(str(c)) * math.prod(map(pow, x, powers))) for powers, c in self.objective.terms()
        )


@student("lagrange-kkt", "substitution", "Gauss-Jordan", "Gauss")
def kkt(given, k, route):
    p = Programme(given)
    if route == "substitution":
        multipliers = p.in_full(p.tight, k.solve(*p.reduced(p.tight)))
        x = k(p.point(multipliers))
    else:
        tight, size = [p.rows[i] for i in p.tight], len(p.free)
        matrix = [row + [other[i] for other in tight] for i, row in enumerate(p.hessian)]
        matrix += [row[:-1] + [0] * len(tight) for row in tight]
        found = k.solve(matrix, [-c for c in p.slope + [row[-1] for row in tight]], route == "Gauss-Jordan")
        x, multipliers = found[:size], p.in_full(p.tight, found[size:])
    return {
        "free_minimum": p.free,
        "offsets": p.offsets,
        "multipliers": multipliers,
        "active": {i + 1 for i in p.tight if i not in p.equalities},
        "x": x,
        "value": p.value(x, k),
    }


@student("lagrange-dual", "Gauss-Jordan", "Gauss")
def dual(given, k, route):
    p = Programme(given)
    names = [f"lambda{i + 1}" for i in range(len(p.rows))] if len(p.rows) > 1 else ["lambda"]
    coupling = p.reduced(range(len(p.rows)))[0]
    terms = [(p.value(p.free, Fraction), []), *((offset, [i]) for i, offset in enumerate(p.offsets))]
    terms += [(entry / 2, [i, j]) for i, row in enumerate(coupling) for j, entry in enumerate(row)]
    multipliers = p.in_full(p.tight, k.solve(*p.reduced(p.tight), route == "Gauss-Jordan"))
    x = k(p.point(multipliers))
    return {
        "minimiser": columns([p.free, *p.moves]),
        "dual_function": " + ".join("*".join([f"({c})", *(names[i] for i in at)]) for c, at in terms),
        "multipliers": multipliers,
        "dual_value": sum(k(c * math.prod(multipliers[i] for i in at)) for c, at in terms),
        "x": x,
        "value": p.value(x, k),
    }


@student("svm", "fractions", "decimals", "last support vector", "mean of support vectors")
def svm(given, k, route):
    xs, ys = numbers(given["points"]), given["labels"]
    every = range(len(ys))
    gram = [[ys[i] * ys[j] * dot(xs[i], xs[j]) for j in every] for i in every]

    def system(chosen):
        matrix = [[gram[i][j] for j in chosen] + [ys[i]] for i in chosen] + [[ys[j] for j in chosen] + [0]]
        return matrix, [1] * len(chosen) + [0]

    def is_optimal(chosen):
        if not det(system(chosen)[0]):
            return False
        *alpha, b = cramer(*system(chosen))
        return min(alpha) > 0 and all(
            dot(alpha, [gram[i][j] for j in chosen]) + ys[i] * b >= 1 for i in every
        )

    chosen = next(chosen for count in (2, 3) for chosen in combinations(every, count) if is_optimal(chosen))
    solved = k.solve(*system(chosen)) if route == "decimals" else k(cramer(*system(chosen)))
    alpha = [solved[chosen.index(i)] if i in chosen else 0 for i in every]
    w = [k.dot([a * y for a, y in zip(alpha, ys, strict=True)], column) for column in columns(xs)]
    each_b = [ys[i] - k.dot(w, xs[i]) for i in chosen]
    b = {"last support vector": each_b[-1], "mean of support vectors": k(sum(each_b) / len(each_b))}
    b = b.get(route, each_b[0])
    quadratic = sum(k(alpha[i] * alpha[j] * gram[i][j]) for i in chosen for j in chosen)
    values = {"decimals": sum(alpha) - quadratic / 2, "last support vector": sum(alpha) / 2}
    score = k.dot(w, numbers(given["query"])) + b
    return {
        "signed_gram": gram,
        "alpha": alpha,
        "support_vectors": {i + 1 for i in chosen},
        "w": w,
        "b": b,
        "margin": k(2 / k(math.sqrt(k.dot(w, w)))),
        "dual_value": k(values.get(route, k.dot(w, w) / 2)),
        "score": score,
        "label": "+1" if score >= 0 else "-1",
    }


@student("pca", "first equation", "second equation", "first entry 1", "half the trace")
def pca(given, k, route):
    rows = numbers(given["data"]["rows"])
    mean = k([sum(column) / len(rows) for column in columns(rows)])
    centred = [[a - m for a, m in zip(row, mean, strict=True)] for row in rows]
    divisor = len(rows) - given["ddof"]
    (a, b), (_, c) = covariance = [
        [k(k.dot(p, q) / divisor) for q in columns(centred)] for p in columns(centred)
    ]
    if route == "half the trace":
        half = k(math.sqrt(k(k((a - c) / 2) ** 2) + k(b * b)))
    else:
        half = k(math.sqrt(k((a + c) ** 2) - 4 * (k(a * c) - k(b * b)))) / 2
    values = k([(a + c) / 2 + half, (a + c) / 2 - half])
    vectors = []
    for value in values:
        if route == "first entry 1":
            direction = [1, k((value - a) / b)]
        else:
            direction = [value - c, b] if route == "second equation" else [b, value - a]
        length = k(math.sqrt(k.dot(direction, direction))) * (1 if direction[0] > 0 else -1)
        vectors.append(k([entry / length for entry in direction]))
    queries = [[x - m for x, m in zip(row, mean, strict=True)] for row in numbers(given["query"]) or rows]
    return {
        "mean": mean,
        "centred": centred,
        "covariance": covariance,
        "eigenvalues": values,
        "eigenvectors": vectors,
        "explained": k(values[0] / sum(values)),
        "projection": [k.dot(row, vectors[0]) for row in queries],
    }
