"""Retrieval beside mteb, and search at full size."""
