"""Where a person stands in the call for questions."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from curation.models import Question, State
from curation.models.call import CallPolicy
from stumper.accounts.audit import events_of
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.problems import digest


@dataclass(frozen=True)
class Standing:
    deadline: datetime | None
    is_extended: bool
    terms: str
    accepted_at: datetime | None

    @property
    def is_late(self) -> bool:
        return self.deadline is not None and self.deadline < timezone.now()

    @property
    def fingerprint(self) -> str:
        return digest(self.terms)

    @property
    def must_accept(self) -> bool:
        return bool(self.terms) and not self.accepted_at


def standing_of(user: User, benchmark: Benchmark) -> Standing:
    policy = CallPolicy.of(benchmark)
    extension = policy.deadline and (
        benchmark.extensions.filter(user=user, until__gt=policy.deadline).first()
    )
    accepted = policy.terms and benchmark.acceptances.filter(user=user, terms=policy.terms).first()
    return Standing(
        deadline=extension.until if extension else policy.deadline,
        is_extended=bool(extension),
        terms=policy.terms,
        accepted_at=accepted.at if accepted else None,
    )


def require_open_call(actor: User, question: Question) -> None:
    """For screening and submitting. Drafts can always be saved, so no text is ever lost."""
    if question.author_id is None:
        return
    standing = standing_of(actor, question.benchmark)
    if standing.must_accept:
        raise InputError("First accept the terms, on the benchmark’s Guidelines page.")
    if standing.is_late and not _was_sent_back(question):
        raise InputError(
            f"The deadline passed on {standing.deadline:%d %B %Y at %H:%M} UTC. "
            "An organiser can give you an extension."
        )


def _was_sent_back(question: Question) -> bool:
    """Changes that reviewers asked for can be made after the deadline, until it is resubmitted."""
    turns = events_of(question).filter(detail__after__in=[State.CHANGES_REQUESTED, State.ROUND_1])
    last = turns.last()
    return last is not None and last.detail["after"] == State.CHANGES_REQUESTED
