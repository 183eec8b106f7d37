from reviewers.models import quality
from reviewers.models.prizes import Award, LedgerEntry, PrizePlan
from reviewers.models.reviews import Decision, Review, ReviewPolicy

__all__ = ["Award", "Decision", "LedgerEntry", "PrizePlan", "Review", "ReviewPolicy", "quality"]
