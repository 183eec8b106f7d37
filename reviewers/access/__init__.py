"""Who may see reviews and money."""
