class InputError(ValueError):
    """Something that a person gave us cannot be used. The message tells them why."""
