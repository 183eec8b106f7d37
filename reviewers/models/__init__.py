"""Reviews, audits, prizes and payouts."""

from curation.models.assignments import ReviewPolicy
from reviewers.models import quality
from reviewers.models.prizes import Award, LedgerEntry, PrizePlan
from reviewers.models.reviews import Decision, Review

__all__ = ["Award", "Decision", "LedgerEntry", "PrizePlan", "Review", "ReviewPolicy", "quality"]
