from datetime import timedelta

import pytest
from django.db.models import F

from grading.actions.runs import steer_run
from grading.reports import report_run
from stumper.inference.models import Endpoint, Job
from stumper.inference.progress import progress_of
from stumper.simulated import Wire, simulated_provider
from tests.factories import make_model, work
from tests.inference.engine.driving import always, asked, drive, state, tally


@pytest.mark.parametrize(("command", "stopped"), [("pause", "paused"), ("cancel", "cancelled")])
def test_stopping_keeps_the_calls_in_flight_and_starts_no_more(
    start, provider, organiser, command, stopped
):
    provider.options.hold = always
    run = start(30)

    def script(engine):
        yield lambda: provider.active == 4
        steer_run(actor=organiser, run=run, command=command)
        yield engine.later(1)
        provider.options.hold = None

    drive(script, concurrency=4)
    assert (state(run), tally(run)) == (stopped, {"scored": 4, "pending": 26})
    assert not report_run(run)["complete"]

    steer_run(actor=organiser, run=run, command="resume")
    work()
    assert (state(run), tally(run)) == ("finished", {"scored": 30})
    assert provider.stats["requests"] == 30


def test_a_retry_asks_again_only_where_the_provider_was_at_fault(start, provider, organiser):
    cut_off = {"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}
    wires = {"What is 1 + 7?": Wire.error(400, "bad"), "What is 2 + 7?": Wire(200, cut_off)}
    provider.options.script = lambda request: wires.get(asked(request))
    run = start(10)
    work()
    assert tally(run) == {"scored": 8, "settings": 1, "cut_off": 1}
    assert not report_run(run)["complete"]

    wires.clear()
    provider.reset()
    steer_run(actor=organiser, run=run, command="retry")
    work()
    assert [asked(request) for request in provider.requests] == ["What is 1 + 7?"]
    assert tally(run) == {"scored": 9, "cut_off": 1}
    assert report_run(run)["complete"]


def test_a_question_that_always_fails_does_not_end_the_run(start, provider, short_waits):
    broken = Wire.error(500, "server_error")
    provider.options.script = lambda request: asked(request) == "What is 0 + 7?" and broken
    run = start(20)
    drive(concurrency=1)
    assert tally(run) == {"scored": 19, "transport": 1}


@pytest.mark.parametrize(
    ("wire", "reason"),
    [(Wire.error(503, "down"), "transport"), (Wire.error(429, "slow_down"), "rate_limit")],
)
def test_a_lasting_outage_leaves_the_rest_unscored_until_a_retry(
    start, provider, organiser, short_waits, wire, reason
):
    provider.options.script = lambda request: provider.stats["requests"] > 20 and wire
    run = start(500)
    drive(concurrency=8)
    assert (state(run), tally(run)) == ("finished", {"scored": 20, reason: 480})
    assert provider.stats["requests"] < 100
    assert f"HTTP {wire.status}" in Endpoint.objects.get().alert

    provider.options.script = None
    steer_run(actor=organiser, run=run, command="retry")
    work()
    assert (tally(run), provider.stats["completed"]) == ({"scored": 500}, 500)
    assert Endpoint.objects.get().alert == ""


@pytest.mark.parametrize("size", [1, 200])
def test_an_address_where_nothing_listens_is_named(start, benchmark, short_waits, size):
    with simulated_provider() as gone:
        model = make_model(gone, benchmark)
    run = start(size, model)
    work()
    assert tally(run) == {"transport": size}
    assert report_run(run)["errors"]["transport"].startswith("Could not connect to 127.0.0.1:")


def test_a_wrong_key_is_not_tried_on_every_question(start, provider):
    provider.options.api_key = "another"
    run = start(200)
    drive(concurrency=4)
    assert tally(run) == {"key": 200}
    assert provider.stats["requests"] == 4


def test_progress_gives_the_rate_and_the_time_left(start, provider):
    provider.options.hold = lambda request: int(asked(request).split()[2]) >= 10
    run, seen = start(40), []

    def script(engine):
        yield lambda: tally(run)["scored"] == 10
        Job.objects.update(resumed_at=F("resumed_at") - timedelta(hours=10))
        seen.append(progress_of(Job.objects.get()))
        provider.options.hold = None

    drive(script)
    assert (seen[0].done, seen[0].pending) == (10, 30)
    assert seen[0].per_second == pytest.approx(1 / 3600, rel=0.01)
    assert seen[0].seconds_left == pytest.approx(30 * 3600, rel=0.01)
