"""What the marks say about the exam and the class."""
