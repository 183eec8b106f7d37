"""Template tags for writing and comparing questions."""
