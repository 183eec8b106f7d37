import pytest
from django.db.models import Sum

from benchmarks.engine.processes import wait_for
from grading.actions.runs import resume_run
from grading.estimates import estimate_run
from grading.reports import report_run
from stumper.errors import InputError
from stumper.inference.models import Call
from stumper.simulated import Wire
from tests.factories import make_model, make_release, work
from tests.inference.engine.driving import state, tally, workers

PRICES = {"input_price": 100, "output_price": 1000}  # About 65 cents for a simulated reply.


@pytest.fixture
def priced(provider, benchmark):
    return make_model(provider, benchmark, max_tokens=1000, **PRICES)


def paid():
    return Call.objects.aggregate(total=Sum("cost"))["total"]


def test_the_cost_is_that_of_the_tokens_of_model_and_judge(start, priced, provider, benchmark):
    judge = make_model(provider, benchmark, "judge", input_price=1, output_price=2)
    run = start(10, priced, judge=judge, uses_rules=False)
    work()
    by_hand = sum(
        (call.input_tokens * 100 + call.completion_tokens * 1000) / 1e6
        if call.model == priced
        else (call.input_tokens + call.completion_tokens * 2) / 1e6
        for call in Call.objects.all()
    )
    assert (state(run), Call.objects.count()) == ("finished", 20)
    assert report_run(run)["cost"] == pytest.approx(by_hand)


def test_a_budget_pauses_the_run_just_short_and_a_larger_one_finishes_it(
    start, priced, provider, organiser
):
    run = start(50, priced, budget=10)
    work()
    assert (state(run), set(tally(run))) == ("paused", {"scored", "pending"})
    assert "budget" in run.job.notice
    assert 9 < run.job.cost == pytest.approx(paid()) and paid() <= 10
    assert not report_run(run)["complete"]

    resume_run(actor=organiser, run=run, budget=100)
    work()
    assert (state(run), tally(run), run.job.notice) == ("finished", {"scored": 50}, "")
    assert provider.stats["requests"] == 50


@pytest.mark.django_db(transaction=True)
def test_a_budget_holds_across_workers(start, priced, provider):
    provider.options.latency = 0.02
    run = start(100, priced, budget=20)
    with workers(3, concurrency=4):
        wait_for(lambda: state(run) == "paused")
    assert 19 < paid() <= 20
    assert provider.stats["requests"] == tally(run)["scored"]


def test_replies_without_usage_are_not_taken_to_be_free(start, priced, provider):
    choice = {"message": {"content": "Answer: 7"}, "finish_reason": "stop"}
    provider.options.script = lambda request: Wire(200, {"choices": [choice]})
    run = start(50, priced, budget=10)
    work()
    assert state(run) == "paused"
    assert run.job.calls_of_unknown_cost == provider.stats["requests"] == 10


def test_a_budget_of_nothing_calls_nothing(start, priced, provider):
    run = start(5, priced, budget=0)
    work()
    assert (state(run), provider.stats["requests"]) == ("paused", 0)


def test_a_budget_needs_prices(start):
    with pytest.raises(InputError, match="needs prices"):
        start(5, budget=10)


def test_the_estimate_learns_from_earlier_replies(start, priced, benchmark, organiser):
    release = make_release(benchmark, organiser, 30)
    before = estimate_run(release, priced, repeats=2)
    start(release, priced, repeats=2)
    work()
    after = estimate_run(release, priced, repeats=2)
    assert (before.calls, before.completion_tokens, before.is_from_history) == (60, 1000, False)
    assert before.cost == before.cost_at_token_limit > paid()
    assert after.is_from_history and after.cost == pytest.approx(paid(), rel=0.02)
