"""Retrieval and reranker benchmarks. The arithmetic is in `methods`, which needs no Django."""
