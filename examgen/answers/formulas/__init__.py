"""Typed text to a formula. Nothing is evaluated as code: a formula is a tree of known operations."""
