"""Pages for runs and their results."""
