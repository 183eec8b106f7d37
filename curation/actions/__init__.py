"""Every write to questions, screenings and releases."""
