"""What reviewers say of themselves: their degree, their subjects and their conflicts."""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from curation.access import REVIEWERS
from curation.impartiality import confirmed_credentials
from curation.institutions import names_and_acronyms
from curation.models import Assignment
from curation.models.assignments import Conflict, Credentials
from reviewers.access.pool import open_assignments
from reviewers.actions.auditors import give_up_audits
from reviewers.actions.rounds import end_assignments
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.actions.profile import update_profile
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.problems import digest
from stumper.notices.actions import notify, notify_once


def statement_of(credentials: Credentials) -> str:
    """Names what the reviewer claims, so that organisers confirm just what they read."""
    return digest(credentials.degree, credentials.user.subjects, credentials.user.affiliation)


@transaction.atomic
def state_credentials(
    *, actor: User, benchmark: Benchmark, degree: str, subjects: str, affiliation: str
) -> None:
    require_role(actor, benchmark, *REVIEWERS)
    lock_benchmark(benchmark)
    update_profile(actor=actor, name=actor.name, affiliation=affiliation, subjects=subjects)
    actor.affiliation, actor.subjects = affiliation, subjects
    if confirmed_credentials(benchmark).filter(user=actor, degree=degree).exists():
        return
    Credentials.objects.update_or_create(
        benchmark=benchmark, user=actor, defaults={"degree": degree, "confirmed_by": None}
    )
    record(actor, "credentials.stated", benchmark, degree=degree, subjects=subjects)
    text = "Reviewers' degrees and subjects await confirmation."
    notify_once(set(organiser_ids(benchmark)) - {actor.pk}, benchmark, text, "reviewers")


@transaction.atomic
def confirm_credentials(*, actor: User, credentials: Credentials, shown: str) -> None:
    benchmark = credentials.benchmark
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    credentials = Credentials.objects.select_related("user").get(pk=credentials.pk)
    reviewer = credentials.user
    if reviewer == actor:
        raise InputError("Another organiser must confirm your own credentials.")
    if shown != statement_of(credentials):
        raise InputError("The reviewer has changed this since you read it. Read it again.")
    credentials.confirmed_by = actor
    credentials.confirmed_subjects = reviewer.subjects
    credentials.confirmed_affiliation = reviewer.affiliation
    credentials.save()
    record(actor, "credentials.confirmed", credentials, reviewer=reviewer.pk)
    notify([reviewer.pk], benchmark, "Your degree and subjects are confirmed.", "review-queue")


@transaction.atomic
def withdraw_confirmation(*, actor: User, credentials: Credentials) -> None:
    benchmark = credentials.benchmark
    require_role(actor, benchmark, Role.ORGANISER)
    Credentials.objects.filter(pk=credentials.pk).update(confirmed_by=None)
    record(actor, "credentials.unconfirmed", credentials, reviewer=credentials.user_id)
    text = "Your degree and subjects are no longer confirmed."
    notify([credentials.user_id], benchmark, text, "review-credentials")


@transaction.atomic
def declare_conflict(*, actor: User, benchmark: Benchmark, party: str) -> int:
    """Keep the reviewer from a person or an institution. Return how many reviews they give up.

    All their unfinished ones go, for good: taking only the party's would show who wrote those.
    """
    require_role(actor, benchmark, *REVIEWERS)
    lock_benchmark(benchmark)
    party = " ".join(party.split())
    _check_party(party)
    _, is_new = Conflict.objects.get_or_create(benchmark=benchmark, reviewer=actor, party=party)
    if not is_new:
        return 0
    record(actor, "conflict.declared", benchmark, party=party)
    held = open_assignments(benchmark).filter(reviewer=actor)
    return len(end_assignments(held, Assignment.Status.DECLINED)) + give_up_audits(actor, benchmark)


def _check_party(party: str) -> None:
    if "@" in party:
        try:
            validate_email(party)
        except ValidationError as error:
            raise InputError("Give one e-mail address, with nothing else.") from error
    elif not names_and_acronyms(party)[0]:
        raise InputError("Give an e-mail address, or the name of an institution.")


@transaction.atomic
def remove_conflict(*, actor: User, conflict: Conflict) -> None:
    """Not for its reviewer, who could learn who wrote what by switching it on and off."""
    require_role(actor, conflict.benchmark, Role.ORGANISER)
    if conflict.reviewer_id == actor.pk:
        raise InputError("Another organiser must remove your own conflict.")
    record(actor, "conflict.removed", conflict, reviewer=conflict.reviewer_id, party=conflict.party)
    conflict.delete()
