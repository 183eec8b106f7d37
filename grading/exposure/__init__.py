"""Who and what has seen a release's questions."""
