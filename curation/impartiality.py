"""Who must be kept from whose questions.

An author bears marks (an address, the names of institutions) and a reviewer avoids some.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.db.models import F, QuerySet

from curation.institutions import names_and_acronyms
from curation.models import Coauthor, Question
from curation.models.assignments import Conflict, Credentials, ReviewPolicy
from stumper.accounts.models import Benchmark, Membership, User


@lru_cache(maxsize=20_000)
def marks_of(email: str, affiliation: str) -> frozenset[str]:
    names, acronyms = names_and_acronyms(affiliation)
    return frozenset({email.casefold(), *names, *(f"initials {each}" for each in acronyms)})


@lru_cache(maxsize=20_000)
def _marks_meant_by(institution: str) -> frozenset[str]:
    """An acronym matches a name that is written so, but not another with the same initials."""
    names, acronyms = names_and_acronyms(institution)
    return frozenset({*names, *acronyms, *(f"initials {each}" for each in names)})


def marks_avoided(policy: ReviewPolicy, reviewers: Sequence[User]) -> dict[int, set[str]]:
    """By each reviewer's id. Their own address is among them."""
    avoided = defaultdict(set)
    for reviewer in reviewers:
        avoided[reviewer.pk].add(reviewer.email.casefold())
        if policy.separates_institutions:
            avoided[reviewer.pk] |= _marks_meant_by(reviewer.affiliation)
    declared = Conflict.objects.filter(benchmark=policy.benchmark_id, reviewer__in=list(avoided))
    for pk, party in declared.values_list("reviewer", "party"):
        avoided[pk] |= {party.casefold()} if "@" in party else _marks_meant_by(party)
    return avoided


def confirmed_credentials(benchmark: Benchmark | int) -> QuerySet[Credentials]:
    """A confirmation holds for as long as the profile says what the organiser saw."""
    return Credentials.objects.filter(
        benchmark=benchmark,
        confirmed_by__isnull=False,
        confirmed_subjects=F("user__subjects"),
        confirmed_affiliation=F("user__affiliation"),
    )


def qualified_reviewers(policy: ReviewPolicy, roles: Iterable[str]) -> QuerySet[User]:
    members = Membership.objects.filter(benchmark=policy.benchmark_id, role__in=roles)
    people = User.objects.filter(pk__in=members.values("user"), is_active=True)
    if policy.needs_confirmation:
        return people.filter(pk__in=confirmed_credentials(policy.benchmark_id).values("user"))
    return people


def authors_of(questions: QuerySet[Question]) -> dict[int, dict[int, frozenset[str]]]:
    """By question, the ids of its author and co-authors, each with their marks."""
    written = questions.exclude(author=None)
    shared = Coauthor.objects.filter(question__in=questions)
    authors: dict[int, dict[int, frozenset[str]]] = defaultdict(dict)
    for pk, person, email, affiliation in (
        *written.values_list("pk", "author", "author__email", "author__affiliation"),
        *shared.values_list("question", "user", "user__email", "user__affiliation"),
    ):
        authors[pk][person] = marks_of(email, affiliation)
    return authors


def impartial(policy: ReviewPolicy, question: Question, reviewers: Sequence[User]) -> list[int]:
    """The ids of those who have no tie to any of the question's authors."""
    authors = User.objects.filter(pk__in=question.author_ids).values_list("email", "affiliation")
    marks = {mark for author in authors for mark in marks_of(*author)}
    return [pk for pk, some in marks_avoided(policy, reviewers).items() if some.isdisjoint(marks)]
