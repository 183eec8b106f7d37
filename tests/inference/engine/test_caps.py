from datetime import timedelta

import pytest
from django.db.models import F, Sum

from benchmarks.engine.processes import wait_for
from stumper.inference.models import Call, Grant
from tests.factories import make_model, work
from tests.inference.engine.driving import always, drive, state, tally, workers


def pass_a_minute():
    Grant.objects.update(at=F("at") - timedelta(seconds=62))


def tokens_used():
    return Call.objects.aggregate(n=Sum(F("input_tokens") + F("completion_tokens"), default=0))["n"]


def wait_for_beats(engines, beats=2):
    """Gives each worker time to do what it should not."""
    began = [wait_for(lambda e=e: getattr(e, "worker", None)).beat for e in engines]
    wait_for(lambda: all(e.worker.beat >= b + beats for e, b in zip(engines, began, strict=True)))


@pytest.mark.django_db(transaction=True)
def test_the_cap_on_calls_in_flight_holds_across_workers_and_covers_the_judge(
    start, capped_model, benchmark, provider
):
    model = capped_model(max_in_flight=5)
    judge = make_model(provider, benchmark, "judge", model.endpoint)
    provider.options.hold, provider.options.latency = always, 0.01
    run = start(40, model, judge=judge, uses_rules=False)
    with workers(3, concurrency=3):
        wait_for(lambda: provider.active >= 5)
        provider.options.hold = None
        wait_for(lambda: state(run) == "finished")
    assert tally(run) == {"scored": 40}
    assert (provider.stats["peak_concurrency"], provider.stats["requests"]) == (5, 80)


@pytest.mark.django_db(transaction=True)
def test_the_cap_on_requests_a_minute_holds_across_workers(start, capped_model, provider):
    run = start(35, capped_model(requests_per_minute=20))
    with workers(3, concurrency=3) as engines:
        wait_for(lambda: tally(run)["scored"] >= 20)
        wait_for_beats(engines)
        assert provider.stats["requests"] == 20
        pass_a_minute()
        wait_for(lambda: state(run) == "finished")
    assert tally(run) == {"scored": 35}


@pytest.mark.django_db(transaction=True)
def test_the_cap_on_tokens_a_minute_holds_across_workers_and_is_used(start, capped_model):
    run = start(40, capped_model(max_tokens=2000, tokens_per_minute=20_000))
    with workers(3, concurrency=3) as engines:
        # Calls use a third of what they reserve, and give the rest back.
        wait_for(lambda: tokens_used() > 17_000)
        wait_for_beats(engines)
        assert tokens_used() <= 20_000
        pass_a_minute()
        wait_for(lambda: state(run) == "finished")
    assert tally(run) == {"scored": 40}


def test_tokens_used_beyond_the_reservation_count_too(start, capped_model, provider):
    start(6, capped_model(max_tokens=10, tokens_per_minute=2000))

    def script(engine):
        yield lambda: tokens_used() > 2000
        yield engine.later()
        assert provider.stats["requests"] == 3
        pass_a_minute()

    drive(script, concurrency=1)
    assert provider.stats["requests"] == 6


def test_a_call_larger_than_the_whole_cap_still_goes(start, capped_model):
    run = start(1, capped_model(max_tokens=50_000, tokens_per_minute=1000))
    work()
    assert tally(run) == {"scored": 1}
