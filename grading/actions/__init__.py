"""Every write to runs."""
