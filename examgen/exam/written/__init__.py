"""What a teacher writes in the exam file: its TOML, their own questions, and the usual slips in both."""
