"""Formulas as values: held as plain trees, compared at sampled points, and handed to steps as SymPy's."""
