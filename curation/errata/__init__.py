"""Error reports, from the first claim to the ruling."""
