"""Audits of accepted questions."""
