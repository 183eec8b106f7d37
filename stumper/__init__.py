"""Stumper: collect, screen, review and run expert-written AI benchmarks."""
