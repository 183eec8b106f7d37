"""The deadline, the terms and co-authors."""

import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from curation.access import may_write, questions_for
from curation.actions.call import accept_terms, extend_deadline, set_call
from curation.actions.coauthors import accept_invitation, remove_coauthor, set_coauthor
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.call import require_open_call, standing_of
from curation.models import State
from curation.transitions import move
from reviewers.actions.prizes import set_prize_tiers
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question


def in_days(days):
    return timezone.now() + timedelta(days=days)


def test_after_the_deadline_only_those_with_an_extension_go_on(benchmark, organiser, contributor):
    set_call(actor=organiser, benchmark=benchmark, deadline=in_days(-1), terms="")
    draft = make_question(benchmark, contributor)
    stumped = make_question(benchmark, contributor, State.STUMPED)
    for act, question in ((screen_question, draft), (submit_question, stumped)):
        with pytest.raises(InputError, match="deadline passed"):
            act(actor=contributor, question=question)

    email = contributor.email.upper()
    with pytest.raises(InputError, match="after the deadline"):
        extend_deadline(actor=organiser, benchmark=benchmark, email=email, until=in_days(-300))
    extend_deadline(actor=organiser, benchmark=benchmark, email=email, until=in_days(1))
    submit_question(actor=contributor, question=stumped)
    assert stumped.state == State.ROUND_1
    assert standing_of(make_member(benchmark, Role.CONTRIBUTOR), benchmark).is_late


def test_changes_that_were_asked_for_can_be_made_late_once(benchmark, organiser, contributor):
    question = make_question(benchmark, contributor, State.ROUND_1)
    set_call(actor=organiser, benchmark=benchmark, deadline=in_days(-1), terms="")
    for state in (State.CHANGES_REQUESTED, State.DRAFT, State.SCREENING, State.STUMPED):
        move(question, state, None)
    submit_question(actor=contributor, question=question)
    move(question, State.WITHDRAWN, contributor)
    with pytest.raises(InputError, match="deadline passed"):
        require_open_call(contributor, question)


def test_the_very_terms_that_were_shown_are_accepted_and_recorded(
    benchmark, organiser, contributor
):
    question = make_question(benchmark, contributor)
    set_call(actor=organiser, benchmark=benchmark, deadline=None, terms="CC BY 4.0")
    shown = standing_of(contributor, benchmark).fingerprint
    accept_terms(actor=contributor, benchmark=benchmark, shown=shown)
    require_open_call(contributor, question)

    set_call(actor=organiser, benchmark=benchmark, deadline=None, terms="All rights are ours.")
    with pytest.raises(InputError, match="terms changed"):
        accept_terms(actor=contributor, benchmark=benchmark, shown=shown)
    with pytest.raises(InputError, match="accept the terms"):
        screen_question(actor=contributor, question=question)
    assert [(a.user, a.terms) for a in benchmark.acceptances.all()] == [(contributor, "CC BY 4.0")]


def test_terms_can_be_accepted_in_the_editor(client, benchmark, organiser, contributor):
    set_call(actor=organiser, benchmark=benchmark, deadline=None, terms="CC BY 4.0")
    client.force_login(contributor)
    url = reverse("question-new", args=[benchmark.slug])
    terms = client.get(url).context["standing"].fingerprint
    values = {"text": "?", "answer": "1", "rationale": "So.", "subject": "A", "category": "Math"}
    page = client.post(url, {**values, "screen": ""}, follow=True)
    assert "First accept the terms" in page.text
    client.post(url, {**values, "screen": "", "terms": terms})
    states = benchmark.questions.order_by("pk").values_list("state", flat=True)
    assert [state == State.DRAFT for state in states] == [True, False]


def test_a_coauthor_reads_the_question_but_does_not_change_it(benchmark, contributor):
    question, other = (
        make_question(benchmark, contributor),
        make_member(benchmark, Role.CONTRIBUTOR),
    )
    set_coauthor(actor=contributor, question=question, email=other.email, share=40)
    assert not questions_for(other, benchmark)
    accept_invitation(actor=other, invitation=question.invitations.get())
    assert list(questions_for(other, benchmark)) == [question]
    assert not may_write(other, question)
    with pytest.raises(PermissionDenied):
        set_coauthor(actor=other, question=question, email=other.email, share=100)
    remove_coauthor(actor=contributor, question=question, user_id=other.pk)
    assert not questions_for(other, benchmark)


def test_invited_shares_must_fit(benchmark, contributor):
    question = make_question(benchmark, contributor)
    first, second = (make_member(benchmark, Role.CONTRIBUTOR) for _ in range(2))
    set_coauthor(actor=contributor, question=question, email=first.email, share=70)
    for user, share, why in (
        (second, 31, "30% at most"),
        (contributor, 1, "yourself"),
    ):
        with pytest.raises(InputError, match=why):
            set_coauthor(actor=contributor, question=question, email=user.email, share=share)


def test_shares_pass_to_organisers_on_submission_and_are_then_fixed(
    benchmark, organiser, contributor
):
    question = make_question(benchmark, contributor, State.STUMPED)
    early, late = (make_member(benchmark, Role.CONTRIBUTOR) for _ in range(2))
    values = {"question": question, "email": early.email}
    set_coauthor(actor=contributor, question=question, email=late.email, share=5)
    submit_question(actor=contributor, question=question)
    with pytest.raises(PermissionDenied):
        set_coauthor(actor=contributor, share=10, **values)
    set_coauthor(actor=organiser, share=20, **values)
    accept_invitation(actor=early, invitation=early.coauthor_invitations.get())
    move(question, State.ROUND_2, None)
    move(question, State.AWAITING_APPROVAL, None)
    with pytest.raises(PermissionDenied):
        set_coauthor(actor=organiser, share=30, **values)
    with pytest.raises(InputError, match="too late"):
        accept_invitation(actor=late, invitation=late.coauthor_invitations.get())
    assert question.coauthors.get().share == 20


def test_inviting_tells_nothing_of_who_has_the_address(client, benchmark, contributor, outsider):
    question, seen = make_question(benchmark, contributor), set()
    client.force_login(contributor)
    for email in (make_member(benchmark, Role.CONTRIBUTOR).email, outsider.email, "a@example.org"):
        url = reverse("coauthor-add", args=[benchmark.slug, question.pk])
        page = client.post(url, {"email": email, "share": 10}, follow=True).text
        sent = question.invitations.get()
        withdraw = reverse("coauthor-uninvite", args=[benchmark.slug, question.pk, sent.pk])
        seen.add(re.sub('value="[^"]{64}"', "", page).replace(email, "").replace(withdraw, ""))
        client.post(withdraw)
    assert len(seen) == 1


def test_only_the_invited_accept_and_with_the_terms(client, benchmark, organiser, contributor):
    set_call(actor=organiser, benchmark=benchmark, deadline=None, terms="CC BY.")
    question = make_question(benchmark, contributor, text="A quokka?")
    invited = make_member(benchmark, Role.CONTRIBUTOR)
    set_coauthor(actor=contributor, question=question, email=invited.email.upper(), share=10)
    url = invited.notices.get().path
    for person in (contributor, organiser):
        client.force_login(person)
        assert client.post(url, {"accept": ""}).status_code == 404
    client.force_login(invited)
    refusal = client.post(url, {"accept": ""}).text
    assert "First accept the terms" in refusal and "quokka" not in refusal
    client.post(url, {"accept": "", "terms": standing_of(invited, benchmark).fingerprint})
    assert (question.coauthors.get().user, question.invitations.count()) == (invited, 0)


def test_preset_prizes_are_not_promised_until_an_organiser_saves_them(
    client, benchmark, organiser, contributor
):
    client.force_login(contributor)
    guidelines = f"/b/{benchmark.slug}/guidelines/"
    assert "not announced any prizes" in client.get(guidelines).text
    set_prize_tiers(actor=organiser, benchmark=benchmark, currency="USD", tiers=[(2, 700)])
    assert "7.00 USD each for the top 2." in client.get(guidelines).text
