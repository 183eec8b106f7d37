"""Every write to reviews, decisions and the ledger."""
