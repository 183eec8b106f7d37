"""A person's own data, across every app: taking a copy, and closing the account."""
