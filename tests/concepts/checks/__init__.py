"""A computed example or counterexample for each claim, under the claim's name. Nothing here uses examgen.

A check takes a seeded NumPy generator. It gives two verdicts: whether the claim held, and whether its twin did.
"""
