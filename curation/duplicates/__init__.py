"""Near-duplicates: a sketch of every question picks candidates, and their words decide."""

from curation.duplicates.search import Match, near_duplicates_beside, near_duplicates_for

__all__ = ["Match", "near_duplicates_beside", "near_duplicates_for"]
