"""The parts of review_simulation.py."""
