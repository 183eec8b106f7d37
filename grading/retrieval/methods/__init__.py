"""Reading data sets, retrieving, reranking and scoring. docs/retrieval-methods.md has the rules.

Only `endpoints` needs Django, since it calls through the engine.
"""
