"""Decision trees on discrete attributes with no missing values."""

import math
from collections import Counter
from fractions import Fraction

from tests.marking.students.calculator import Calculator, student


class Node:
    def __init__(self, given, rows, k, route, inherited=None):
        self.given, self.rows, self.k, self.route = given, rows, k, route
        self.counts = Counter(row[-1] for row in rows)
        self.label = max(given["class_order"], key=self.counts.__getitem__) if rows else inherited
        self.children, self.gains = {}, {}
        attributes = range(len(given["data"]["columns"]) - 1)
        usable = [j for j in attributes if len({row[j] for row in rows}) > 1]
        if len(self.counts) > 1 and usable:
            self.scores = [self.score(j) for j in attributes]
            self.attribute = (min if given["criterion"] == "gini" else max)(
                usable, key=self.scores.__getitem__
            )
            for value in dict.fromkeys(row[self.attribute] for row in given["data"]["rows"]):
                branch = [row for row in rows if row[self.attribute] == value]
                self.children[value] = Node(given, branch, k, route, self.label)

    def log2(self, share):
        if self.route == "log2":
            return self.k(math.log2(share))
        if self.route == "logarithms of counts":
            return self.k(math.log2(share.numerator)) - self.k(math.log2(share.denominator))
        log = math.log if self.route == "ln" else math.log10
        return self.k(self.k(log(share)) / self.k(log(2)))

    def impurity(self, rows, j=-1):
        shares = [Fraction(count, len(rows)) for count in Counter(row[j] for row in rows).values()]
        if self.given["criterion"] == "gini":
            return 1 - self.k.dot(self.k(shares), self.k(shares))
        if self.route != "logarithms of counts":
            shares = self.k(shares)
        return -self.k.dot(shares, [self.log2(share) for share in shares])

    def score(self, j):
        branches = [[row for row in self.rows if row[j] == value] for value in {row[j] for row in self.rows}]
        shares = self.k([Fraction(len(branch), len(self.rows)) for branch in branches])
        left = self.k.dot(shares, [self.impurity(branch) for branch in branches])
        if self.given["criterion"] == "gini":
            return left
        gain = self.gains[j] = self.impurity(self.rows) - left
        if self.given["criterion"] == "gain" or len(branches) == 1:
            return gain
        return self.k(gain / self.impurity(self.rows, j))

    def levels(self):
        level = [self]
        while level:
            yield level
            level = [child for node in level for child in node.children.values() if child.children]

    def classify(self, row, split=None):
        if not self.children or (split is not None and self not in split):
            return self.label
        return self.children[row[self.attribute]].classify(row, split)

    def reached(self, split):
        below = (node for child in self.children.values() for node in child.reached(split))
        return {self, *below} if self in split else set()


@student("decision-tree", "log2", "ln", "log10", "logarithms of counts")
def decision_tree(given, k, route):
    root = Node(given, given["data"]["rows"], k, route)
    found = {"impurity": root.impurity(root.rows), "prediction": root.classify(given["query"]["rows"][0])}
    found["gains"] = list(root.gains.values())
    inner = [node for level in root.levels() for node in level]
    for prefix, node in zip(["", "second_", "third_"], inner, strict=False):
        found |= {prefix + "scores": node.scores, prefix + "root": given["data"]["columns"][node.attribute]}
    return found


@student("tree-pruning")
def pruning(given, k, route):
    training, checks = (
        [given["data"]["rows"][n - 1] for n in given[f"{use}_rows"]] for use in ("train", "validation")
    )
    root = Node(given, training, Calculator(11), "log2")  # the paper prints the tree
    is_post = given["method"] == "post"
    nodes = [node for level in list(root.levels())[:: -1 if is_post else 1] for node in level]

    def accuracy(split):
        return k(Fraction(sum(root.classify(row, split) == row[-1] for row in checks), len(checks)))

    found = {
        "shares": k([Fraction(node.counts[given["class_order"][0]], len(node.rows)) for node in nodes]),
        "full_accuracy": accuracy(nodes),
        "root_accuracy": accuracy([]),
    }
    split = set(nodes if is_post else ())
    for number, node in enumerate(nodes, 1):
        found[f"trial_{number}"] = accuracy(split ^ {node})
        if accuracy(split ^ {node}) > accuracy(split):
            split ^= {node}
    return {
        **found,
        "kept": {nodes.index(node) + 1 for node in root.reached(split)},
        "accuracy": accuracy(split),
    }
