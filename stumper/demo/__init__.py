"""A benchmark to click through with no API key."""
