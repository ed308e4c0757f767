"""Activation functions, exact where their value is rational."""

import math
from fractions import Fraction

from solvers.values import Number, Refusal, as_float

SATURATED = 1e-6
# Below it σ(z) is under 0.1 and needs a fifth decimal, which e^z / (1 + e^z) from a rounded e^z gets wrong.
LOWEST_NET = -2.15


def exponential(z: Number) -> Number:
    return math.exp(z) if z else Fraction(1)


def sigmoid(z: Number) -> Number:
    if not z:
        return Fraction(1, 2)
    z = as_float(z)
    small = math.exp(-abs(z))
    return (1 if z > 0 else small) / (1 + small)


def tanh(z: Number) -> Number:
    return math.tanh(z) if z else Fraction(0)


def relu(z: Number) -> Number:
    return z if z > 0 else Fraction(0)


def cross_entropy(target: Number, probability: Number, z: Number) -> float:
    """−t ln p − (1 − t) ln(1 − p), where p = σ(z)."""
    if not 0 <= probability <= 1:
        raise Refusal("a probability must lie between 0 and 1")
    if min(probability, 1 - probability) < SATURATED:
        # So near 0 or 1, p has lost the digits that its logarithms need.
        return float(max(z, 0) - target * z) + math.log1p(math.exp(-abs(z)))
    t = as_float(target)
    return -t * math.log(probability) - (1 - t) * math.log(1 - probability)
