"""The server: a practice site, or exams for students and their teacher. `server.serve` starts it."""
