"""Conflicts of interest, seen from a reviewer."""

from django.db.models import Q

from curation.impartiality import marks_avoided, marks_of
from curation.models import Coauthor
from curation.models.assignments import ReviewPolicy
from stumper.accounts.models import User


def in_conflict_with(reviewer: User, policy: ReviewPolicy) -> Q:
    """Questions by the reviewer, or by anyone to whom they have a tie."""
    avoided = marks_avoided(policy, [reviewer])[reviewer.pk]
    barred = [reviewer.pk]
    if len(avoided) > 1:
        people = User.objects.values_list("pk", "email", "affiliation")
        barred += [pk for pk, email, at in people if not avoided.isdisjoint(marks_of(email, at))]
    shared = Coauthor.objects.filter(user__in=barred).values("question")
    return Q(author__in=barred) | Q(pk__in=shared)
