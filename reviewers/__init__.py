"""Reviews, decisions and the money that follows them."""
