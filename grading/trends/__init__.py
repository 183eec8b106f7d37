"""Saturation of a release, and drift over time."""
