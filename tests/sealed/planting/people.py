"""People, their ways of signing in, and their money."""

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from reviewers.actions.credentials import declare_conflict, state_credentials
from reviewers.actions.ledger import approve_awards
from reviewers.actions.payouts import apply_results
from stumper.accounts.actions.members import create_invitation, suspend_member
from stumper.accounts.actions.profile import create_api_token
from stumper.accounts.actions.site import setup_token
from stumper.accounts.models import ApiToken, Role
from tests.factories import make_benchmark, make_member, make_user
from tests.reviewers.paying import batch_up, finalise, give_details, reported, uploaded
from tests.sealed.secrets import (
    ADMINISTRATOR,
    AUTHOR,
    NOBODY,
    ORGANISER,
    OTHER_AUTHOR,
    OWNERS,
    RESEARCHER,
    REVIEWER,
)
from tests.sealed.site import overwrite

ROLES = {
    "author": Role.CONTRIBUTOR,
    "other_author": Role.CONTRIBUTOR,
    "reviewer": Role.REVIEWER,
    "senior": Role.SENIOR_REVIEWER,
    "auditor": Role.REVIEWER,
    "organiser": Role.ORGANISER,
    "researcher": Role.RESEARCHER,
}


def add_people(site):
    secrets, people = site.secrets, site.people
    people |= {who: make_member(site.benchmark, role) for who, role in ROLES.items()}
    people["outsider"] = make_member(make_benchmark("Other"), *Role)
    people["administrator"] = make_user(is_administrator=True)
    for who, person in people.items():
        known = {who} | (ORGANISER if who in ROLES else NOBODY)
        # Exports credit the author, a ledger names who approved, and one address is typed.
        credited = {"author": RESEARCHER, "organiser": AUTHOR}.get(who, NOBODY)
        typist = OTHER_AUTHOR if who == "organiser" else NOBODY
        person.name = site.secret(f"{who}'s name", known | credited | ADMINISTRATOR)
        person.email = f"{secrets.word(f'address of {who}', known | typist)}@example.org"
        person.set_password("a long password")
        person.save()
        name = site.secret(f"{who}'s token name", {who})
        site.tokens[who] = create_api_token(actor=person, name=name, scope="write")
        stored = person.api_tokens.get().token_hash
        secrets.known_by("tokens and passwords", NOBODY, site.tokens[who], stored)
        secrets.known_by("tokens and passwords", NOBODY, person.password)
    author = people["author"]
    EmailAddress.objects.create(user=author, email=author.email, verified=True, primary=True)
    seed = {"secret": secrets.word("second factor", NOBODY)}
    Authenticator.objects.create(user=author, type="totp", data=seed)

    absent = make_member(site.benchmark, Role.CONTRIBUTOR)
    identity = secrets.word("outside identity", NOBODY)
    SocialAccount.objects.create(
        user=absent, provider="orcid", uid=identity, extra_data={"id": identity}
    )
    (browser := Client()).force_login(absent)
    secrets.known_by("a session", NOBODY, browser.session.session_key)
    reason = site.secret("reason for a suspension", ORGANISER)
    suspend_member(**site.by("organiser"), user=absent, reason=reason)

    link = create_invitation(**site.by("organiser"), role="contributor", uses=5, days=1)
    unsent = create_invitation(**site.by("organiser"), role="organiser", uses=1, days=1)
    invitation = site.benchmark.invitations.latest("pk")
    secrets.known_by("an invitation", NOBODY, unsent, invitation.token_hash)
    known = REVIEWER | ORGANISER
    state_credentials(
        **site.by("reviewer"),
        degree=site.secret("degree", known),
        subjects=site.secret("reviewer's subjects", known),
        affiliation=site.secret("reviewer's affiliation", known),
    )
    reviewer = people["reviewer"]
    reviewer.refresh_from_db()
    confirmed = {
        "confirmed_subjects": reviewer.subjects,
        "confirmed_affiliation": reviewer.affiliation,
    }
    overwrite(site.benchmark.credentials.all(), **confirmed)
    declare_conflict(**site.by("reviewer"), party=site.secret("conflict", known))
    site.rows |= {
        "person": author,
        "suspended": absent,
        "reviewer": people["reviewer"],
        "link": link,
        "invitation": invitation,
        "setup_token": setup_token(),
        "token": ApiToken.objects.get(user=author),
        "credentials": site.benchmark.credentials.get(),
        "conflict": site.benchmark.conflicts.get(),
    }


def pay(site):
    organiser, benchmark = site.people["organiser"], site.benchmark
    awards = finalise(organiser, benchmark)
    approve_awards(**site.by("organiser"))
    recipient = f"{site.secrets.word('payout details', OWNERS)}@example.org"
    give_details(site.people["author"], benchmark, recipient)
    paid, _ = batch_up(organiser, benchmark)
    transaction = site.secrets.word("transaction", OWNERS)
    results = uploaded(organiser, benchmark, reported(paid, "success", transaction))
    apply_results(actor=organiser, file=results)
    overwrite(benchmark.results_files.all(), name=site.secret("results file", ORGANISER))
    overwrite(paid.entries.all(), note=site.secret("ledger note", OWNERS))
    site.rows |= {"award": awards[0], "batch": paid.batch, "results": results}
