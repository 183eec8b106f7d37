"""Closing an account empties its row, which releases, reviews and the ledger still point at."""

import secrets

from django.apps import apps
from django.db import transaction
from django.db.models import Q, QuerySet

from reviewers.access.money import with_balances
from stumper.accounts.access import organiser_ids
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError

FORMER_MEMBER = "Former member"
ERASED = (
    ("account.EmailAddress", "user"),
    ("socialaccount.SocialAccount", "user"),
    ("mfa.Authenticator", "user"),
    ("accounts.ApiToken", "user"),
    ("accounts.Membership", "user"),
    ("accounts.Suspension", "user"),
    ("curation.Autosave", "user"),
    ("curation.CoauthorInvitation", "user"),
    ("curation.Conflict", "reviewer"),
    ("curation.Credentials", "user"),
    ("notices.MailSetting", "user"),
    ("notices.Notice", "user"),
    ("reviewers.PayoutAccount", "person"),
)


def obstacle_to_closing(user: User) -> str:
    if user.is_administrator:
        return "The site's administrator cannot close their account."
    awards: QuerySet = with_balances(user.awards.all())
    if award := awards.filter(owed__gt=0).first():
        return f"{award.benchmark} owes you money. Have it paid, or ask an organiser to revoke it."
    for benchmark in _benchmarks_of(user):
        if organiser_ids(benchmark) == [user.pk]:
            return f"You are the only organiser of {benchmark}. Make someone else one first."
    return ""


@transaction.atomic
def close_account(*, actor: User, keeps_name: bool) -> None:
    benchmarks = _benchmarks_of(actor)
    for benchmark in benchmarks:  # Awards and changes of role take this lock too.
        lock_benchmark(benchmark)
    if obstacle := obstacle_to_closing(actor):
        raise InputError(obstacle)
    for table, path in ERASED:
        apps.get_model(table).objects.filter(**{path: actor}).delete()
    for benchmark in benchmarks:
        benchmark.invitations.filter(created_by=actor).update(uses_left=0)
        record(actor, "account.closed", benchmark)
    if not keeps_name:
        actor.name, actor.affiliation = FORMER_MEMBER, ""
    actor.email, actor.subjects = f"closed-{secrets.token_hex(8)}@stumper.invalid", ""
    actor.is_active = False
    actor.set_unusable_password()
    actor.save()


def _benchmarks_of(user: User) -> list[Benchmark]:
    held, owed = user.memberships.values("benchmark"), user.awards.values("benchmark")
    return list(Benchmark.objects.filter(Q(pk__in=held) | Q(pk__in=owed)).order_by("pk"))
