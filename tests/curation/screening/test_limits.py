from datetime import timedelta
from functools import partial

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from curation.actions.questions import withdraw_question
from curation.actions.screening import choose_models, screen_question, settle_screenings
from curation.models import ModelPolicy, Screening, State
from curation.screening.spending import Spending
from stumper.accounts.access import find_invitation
from stumper.accounts.actions.members import accept_invitation, create_invitation, join_benchmark
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.inference.models import Attempt, Call, Worker
from stumper.notices.models import Notice
from tests.api.conftest import Api
from tests.curation.screening.steps import limit, revise, screened
from tests.factories import make_member, make_question, make_user
from tests.racing import race, successes


def starts(questions):
    return (partial(screen_question, actor=q.author, question=q) for q in questions)


@pytest.mark.parametrize("proof", ["address", "invitation"])
def test_someone_who_walked_in_needs_a_verified_address_or_an_invitation(
    seat, benchmark, organiser, proof
):
    seat("0")
    benchmark.is_open, user = True, make_user()
    join_benchmark(actor=user, benchmark=benchmark)
    address = EmailAddress.objects.create(user=user, email=user.email)
    question = make_question(benchmark, user)
    with pytest.raises(InputError, match="verified e-mail address or an invitation"):
        screened(question)
    if proof == "address":
        address.set_verified()
    else:
        link = {"role": Role.CONTRIBUTOR, "uses": 1, "days": 1}
        token = create_invitation(actor=organiser, benchmark=benchmark, **link)
        accept_invitation(actor=user, invitation=find_invitation(token))
    assert screened(question) == State.STUMPED


@pytest.mark.django_db(transaction=True)
def test_the_daily_limit_holds_under_concurrent_requests_and_lifts_after_a_day(
    seat, write, benchmark, organiser
):
    seat("41")
    limit(organiser, benchmark, daily_limit=2)
    results = race(*starts([write(text=f"{n}?") for n in range(6)]))
    assert len(successes(results)) == Screening.objects.count() == 2
    assert sum("limit of 2 screenings" in str(result) for result in results) == 4
    Screening.objects.update(requested_at=timezone.now() - timedelta(hours=24))
    assert screened(write()) == State.STUMPED


@pytest.mark.django_db(transaction=True)
def test_the_budget_holds_under_concurrent_requests_with_unpriced_models_and_later_stages(
    seat, benchmark, organiser
):
    seat("0", "0", first=[0], judge=False)
    limit(organiser, benchmark, budget=5)
    authors = [make_member(benchmark, Role.CONTRIBUTOR) for _ in range(6)]
    questions = [make_question(benchmark, author) for author in authors]
    assert len(successes(race(*starts(questions)))) == 2
    assert benchmark.questions.filter(state=State.DRAFT).count() == 4
    assert Notice.objects.filter(user=organiser, text__contains="budget").count() == 1
    assert Spending(ModelPolicy.of(benchmark)).promised == 4


def test_a_call_in_flight_counts_even_after_its_question_is_withdrawn(
    seat, write, benchmark, organiser, contributor
):
    seat("41", judge=False)
    limit(organiser, benchmark, budget=1)
    question = write()
    screen_question(actor=contributor, question=question)
    Attempt.objects.update(worker=Worker.objects.create())
    withdraw_question(actor=contributor, question=question)
    settle_screenings()
    with pytest.raises(InputError, match="budget"):
        screen_question(actor=contributor, question=write(text="Another?"))


def test_a_spent_budget_still_lets_stored_replies_be_marked_again(
    seat, write, benchmark, organiser
):
    seat("41", judge=False)
    limit(organiser, benchmark, budget=1)
    question = write()
    screened(question)
    with pytest.raises(InputError, match="budget"):
        screened(write(text="Another?"))
    revise(question, answer="41")
    assert screened(question) == State.TOO_EASY


def test_what_was_set_aside_gives_way_to_what_was_spent(model, write, benchmark, organiser):
    panel = [model("priced", "41", input_price=10, output_price=100)]
    choose_models(actor=organiser, benchmark=benchmark, panel=panel, judge=None)
    screened(write())
    call, spent = Api(organiser), Call.objects.get().cost
    limits = call("GET", "screening/limits/").json()
    assert (limits["spent"], limits["promised"], limits["left"]) == (spent, 0, 200 - spent)
    assert spent > 0
    assert call("PUT", "screening/limits/", limits | {"budget": 3}).json()["left"] == 3 - spent
    assert call("PUT", "screening/limits/", limits | {"budget": "nan"}).status_code == 400


def test_the_policy_can_be_read_changed_and_sent_back(seat, organiser):
    cheap, _ = seat("1", "2")
    call = Api(organiser)
    policy = call("GET", "screening/policy/").json() | {"ask_first": [cheap.pk]}
    assert call("PUT", "screening/policy/", policy).json() == policy
    for bad in ([10**30], "x", [[1]], cheap.pk):
        assert call("PUT", "screening/policy/", policy | {"panel": bad}).status_code == 400
