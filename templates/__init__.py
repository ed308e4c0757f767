"""Problem wording, page layouts and web pages."""
