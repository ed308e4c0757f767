"""Sets the questions of a paper, with their boxes and room to work."""
