"""Leaderboards for visitors."""
