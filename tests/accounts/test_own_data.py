import json

import pytest
from django.urls import reverse

from curation.actions.amendments import approve_correction, content_of, propose_correction
from curation.models import Release
from curation.releases.hashing import content_hash
from reviewers.access.money import totals_of
from reviewers.actions.ledger import add_entry
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.personal.closing import close_account
from tests.accounts.signing_in import PASSWORD, sign_in
from tests.api.conftest import Api
from tests.factories import make_question
from tests.pages.site import SECRET, build_site


@pytest.fixture
def site(db, provider):
    return build_site(provider)


def copy_for(client, user):
    client.force_login(user)
    return json.loads(client.get(reverse("own-data-export")).getvalue())


def test_people_get_their_own_work_and_nobody_elses(client, site):
    author, reviewer = site.people["author"], site.people["reviewer"]
    copy = copy_for(client, author)
    assert copy["profile"][0]["email"] == author.email and copy["ledger"] and not copy["reviews"]
    assert SECRET in copy["questions"][0]["text"]
    assert copy["questions"][0]["image"].startswith("data:image/png;base64,")
    assert reviewer.name not in str(copy)

    copy = copy_for(client, reviewer)
    assert copy["reviews"] and not (copy["questions"] or copy["ledger"])
    assert SECRET not in str(copy_for(client, site.people["other_author"]))


def test_an_account_that_is_needed_or_owed_stays_open(site):
    for who, why in (("organiser", "only organiser"), ("author", "owes"), ("administrator", "adm")):
        with pytest.raises(InputError, match=why):
            close_account(actor=site.people[who], keeps_name=True)
    assert not User.objects.filter(is_active=False).exists()


@pytest.mark.parametrize("keeps_name", [True, False])
def test_closing_erases_the_person_and_leaves_releases_and_the_ledger(client, site, keeps_name):
    author, organiser, release = (
        site.people["author"],
        site.people["organiser"],
        Release.objects.last(),
    )
    benchmark, name, email, api = release.benchmark, author.name, author.email, Api(author)
    for award in author.awards.all():
        add_entry(actor=organiser, award=award, kind="paid", note="By cheque")
    totals = totals_of(benchmark.awards.all())

    invitations = benchmark.questions.first().invitations
    invitations.create(email=email, user=author, share=1)

    sign_in(client, author)
    closing = (reverse("account-close"), {"is_sure": True, "keeps_name": keeps_name})
    assert "reauthenticate" in client.post(*closing).url
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    client.post(*closing)

    author.refresh_from_db()
    assert (author.name == name) == keeps_name and author.email != email
    assert not (author.is_active or author.memberships.exists() or author.has_usable_password())
    assert not benchmark.payout_accounts.filter(person=author).exists()
    assert not invitations.exists()
    assert api("GET", "questions/").status_code == 401
    assert totals_of(benchmark.awards.all()) == totals and totals["paid"]
    revisions = release.items.order_by("pk").values_list("revision", flat=True)
    assert content_hash(list(revisions)) == release.content_hash
    client.force_login(organiser)
    for route, row in (("release-export", release), ("statement", author)):
        assert client.get(reverse(route, args=[benchmark.slug, row.pk])).status_code == 200

    client.logout()
    client.post(reverse("account_signup"), {"name": "Back", "email": email, "password1": PASSWORD})
    assert User.objects.get(email=email).pk != author.pk


def test_someone_without_a_password_can_close_their_account(client, contributor):
    contributor.set_unusable_password()
    contributor.save()
    client.force_login(contributor)
    client.post(reverse("account-close"), {"is_sure": True})
    assert not User.objects.get(pk=contributor.pk).is_active


def test_an_author_who_has_left_gets_no_corrected_key(client, benchmark, contributor, organiser):
    question = make_question(benchmark, contributor, "accepted", answer="7")
    change = {"content": content_of(question.current, answer="8"), "based_on": 1, "reason": "Slip"}
    correction = propose_correction(actor=contributor, question=question, **change)
    approve_correction(actor=organiser, correction=correction)
    assert [each["answer"] for each in copy_for(client, contributor)["questions"]] == ["7", "8"]
    contributor.memberships.all().delete()
    assert [each["answer"] for each in copy_for(client, contributor)["questions"]] == ["7"]
