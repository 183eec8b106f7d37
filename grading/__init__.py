"""Runs of models on releases, and their figures."""
