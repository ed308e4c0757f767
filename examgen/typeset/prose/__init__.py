"""What the Markdown reader needs for text that was written for LaTeX, or that holds prices."""
