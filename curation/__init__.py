"""Questions, from a first draft to a sealed release."""
