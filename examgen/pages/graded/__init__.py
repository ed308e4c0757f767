"""The documents that tell of marks: feedback, marked pages, appeals and the class reports."""
