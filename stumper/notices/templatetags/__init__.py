"""The template tag that counts unread notices."""
