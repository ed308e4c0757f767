"""The pages of the teacher and the markers."""
