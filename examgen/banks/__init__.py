"""Questions as teachers already have them: their text, and the banks that other programs write."""
