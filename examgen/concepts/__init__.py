"""Concept questions: a bank of claims, and the questions that are made of them."""
