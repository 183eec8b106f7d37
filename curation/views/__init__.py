"""Pages for writing, screening, importing and releasing questions."""
