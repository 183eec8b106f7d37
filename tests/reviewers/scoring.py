"""Reviews written straight into the database, for the tests of what is made from them."""

from curation.models import Assignment
from reviewers.models import Review


def give_score(question, reviewer, score, round_number=1, **review):
    assignment = Assignment.objects.create(
        revision=question.current,
        reviewer=reviewer,
        round=round_number,
        status="unsure" if score is None else "scored",
    )
    return Review.objects.create(assignment=assignment, score=score, **review)
