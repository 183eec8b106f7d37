"""Filters for retrieval figures."""
