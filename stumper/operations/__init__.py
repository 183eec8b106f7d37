"""Keeping a site going: backups, health checks, logs and metrics."""
