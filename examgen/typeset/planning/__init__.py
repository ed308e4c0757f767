"""Decides where blocks go on the pages of a paper, before either engine sets them."""
