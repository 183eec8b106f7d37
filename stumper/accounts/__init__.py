"""People, benchmarks and who holds which role in them."""
