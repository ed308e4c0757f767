"""Exact mathematics: one module per method, each a graph of named steps."""
