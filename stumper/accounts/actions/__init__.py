"""Every write to people, benchmarks and roles."""
