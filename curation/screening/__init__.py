"""What a screening shows, and what it means for a question."""
