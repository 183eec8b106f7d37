"""Repeated attempts and use of the Python tool, question by question."""
