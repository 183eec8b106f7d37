"""One call to an OpenAI-compatible endpoint: the request, the reply, and what went wrong."""
