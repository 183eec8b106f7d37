"""Every write to endpoints, models, jobs and verdicts, apart from the engine's own."""
