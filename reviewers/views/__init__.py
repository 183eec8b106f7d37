"""Pages for reviewing, deciding and awarding."""
