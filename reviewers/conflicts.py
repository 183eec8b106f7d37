"""Conflicts of interest, seen from a question and from a reviewer."""

from django.db.models import Q, QuerySet

from curation.access import ROLE_OF_ROUND
from curation.impartiality import impartial, marks_avoided, marks_of, qualified_reviewers
from curation.models import Coauthor, Question
from curation.models.assignments import ReviewPolicy
from stumper.accounts.models import User


def eligible_reviewers(question: Question) -> QuerySet[User]:
    """The benchmark's reviewers and senior reviewers who may review this question."""
    policy = ReviewPolicy.of(question.benchmark)
    qualified = list(qualified_reviewers(policy, ROLE_OF_ROUND.values()))
    return User.objects.filter(pk__in=impartial(policy, question, qualified))


def in_conflict_with(reviewer: User, policy: ReviewPolicy) -> Q:
    """Questions by the reviewer, or by anyone to whom they have a tie."""
    avoided = marks_avoided(policy, [reviewer])[reviewer.pk]
    barred = [reviewer.pk]
    if len(avoided) > 1:
        people = User.objects.values_list("pk", "email", "affiliation")
        barred += [pk for pk, email, at in people if not avoided.isdisjoint(marks_of(email, at))]
    shared = Coauthor.objects.filter(user__in=barred).values("question")
    return Q(author__in=barred) | Q(pk__in=shared)
