"""Error reports, from the first claim to the ruling, and the pages for what follows."""
