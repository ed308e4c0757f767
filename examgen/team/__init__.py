"""Marking by hand, alone or as a team: what awaits whom, rubrics, comments on pages, and second looks."""
