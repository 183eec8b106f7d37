"""Uploads that wait for an organiser to look at their preview."""
