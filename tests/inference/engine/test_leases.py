import random

import pytest
from django.db import OperationalError, connection

from benchmarks.engine.processes import wait_for
from stumper.inference.engine import leases, saving, watch
from stumper.inference.engine.tasks import Mark, Result
from stumper.inference.models import Attempt, Call, Verdict, Worker
from stumper.inference.outcomes import Reason, Stage
from stumper.inference.wire.reply import Reply
from tests.factories import work
from tests.inference.engine.driving import always, drive, state, tally, workers
from tests.racing import race


@pytest.fixture
def quick_beats(monkeypatch):
    monkeypatch.setattr("stumper.inference.engine.worker.BEAT_SECONDS", 0)


def lease(worker, run, stage=Stage.ASK, wanted=1):
    return leases.lease(worker, run.job, stage, wanted, untried_first=False)


def reply_to(task, text):
    return Result(task, Stage.CHECK, Reply(text), is_reply=True)


@pytest.mark.django_db(transaction=True)
def test_workers_share_a_run_and_ask_nothing_twice(start, provider):
    provider.options.hold = always
    run = start(300)
    with workers(3, concurrency=5):
        wait_for(lambda: provider.active == 15)
        provider.options.hold = None
        wait_for(lambda: state(run) == "finished")
    assert tally(run) == {"scored": 300}
    assert provider.stats["requests"] == Call.objects.count() == Verdict.objects.count() == 300
    assert not Worker.objects.exists()


def test_a_dead_workers_attempts_are_taken_over(start, provider, quick_beats):
    run = start(10)
    assert len(lease(Worker.objects.create(), run, wanted=4)) == 4
    work()
    assert (tally(run), provider.stats["requests"]) == ({"scored": 10}, 10)


@pytest.mark.django_db(transaction=True)
def test_a_long_call_keeps_its_lease(start, provider, quick_beats):
    provider.options.hold = always
    run = start(1)
    with workers(2):
        wait_for(lambda: provider.active)
        lapse = max(Worker.objects.values_list("beat", flat=True)) + 3 * watch.MISSED_BEATS
        wait_for(lambda: Worker.objects.filter(beat__gt=lapse).count() == 2)
        provider.options.hold = None
        wait_for(lambda: state(run) == "finished")
    assert (tally(run), provider.stats["requests"]) == ({"scored": 1}, 1)


@pytest.mark.django_db(transaction=True)
def test_a_stalled_worker_loses_its_leases_late_if_the_database_can_tell_that_it_lives(start):
    stalled, me, looking = Worker.objects.create(), Worker.objects.create(), watch.Watch()
    lease(stalled, start(1))
    watch.show_presence(stalled, is_present=True)

    def count_missed_beats():
        missed = -1  # The first look finds the beat.
        while stalled.attempts.exists() and missed < 100:
            looking.look(me)
            missed += 1
        return missed

    [missed] = race(count_missed_beats)
    watch.show_presence(stalled, is_present=False)
    assert missed == {"sqlite": 5, "postgresql": 60}[connection.vendor]


@pytest.fixture
def taken_over(start):
    """One attempt, as a worker that was taken for dead holds it and as its successor does."""
    run, slow, successor = start(1), Worker.objects.create(), Worker.objects.create()
    [old] = lease(slow, run)
    Attempt.objects.update(worker=None)
    [new] = lease(successor, run)
    return run, (slow, old), (successor, new)


def test_of_two_replies_both_are_kept_and_the_first_counts(taken_over):
    _, (slow, old), (successor, new) = taken_over
    saving.save(slow, [reply_to(old, "first").marked(Mark(True))])
    saving.save(successor, [reply_to(new, "second").marked(Mark(False))])
    attempt = Attempt.objects.get()
    assert (attempt.reply.text, attempt.correct, attempt.calls.count()) == ("first", True, 2)
    assert Verdict.objects.count() == 1


def test_a_late_failure_does_not_undo_a_takeover(taken_over):
    _, (slow, old), (successor, _) = taken_over
    saving.save(slow, [Result(old, call=Reply(), reason=Reason.TRANSPORT)])
    attempt = Attempt.objects.get()
    assert (attempt.stage, attempt.worker, attempt.reason) == (Stage.ASK, successor, "")


def test_a_late_reply_does_not_strand_the_next_stage(taken_over):
    run, (slow, old), (successor, new) = taken_over
    saving.save(successor, [reply_to(new, "first")])
    assert lease(slow, run, Stage.CHECK)
    saving.save(slow, [reply_to(old, "second")])
    assert Attempt.objects.get().worker is None


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("went_through", [True, False])
def test_commits_that_fail_or_go_unconfirmed_store_each_reply_once(
    start, provider, monkeypatch, went_through
):
    run, commit, chance, faults = start(150), connection.commit, random.Random(1), []

    def unreliable():
        if len(faults) == 6 or chance.random() < 0.5:
            return commit()
        if went_through:
            commit()
        faults.append(True)
        raise OperationalError("The connection was lost.")

    def script(engine):
        monkeypatch.setattr(connection, "commit", unreliable)
        yield lambda: state(run) == "finished"

    drive(script, concurrency=8)
    assert (len(faults), tally(run)) == (6, {"scored": 150})
    assert provider.stats["requests"] == Call.objects.count() == Verdict.objects.count() == 150


@pytest.mark.django_db(transaction=True)
def test_a_stopping_worker_waits_for_the_database_to_take_its_replies(start, provider, monkeypatch):
    provider.options.hold = always
    run, save, refusals = start(10), saving.save, iter(range(4))

    def save_after_an_outage(worker, results):
        if results and next(refusals, None) is not None:
            raise OperationalError("The database is starting up.")
        save(worker, results)

    def script(engine):
        yield lambda: provider.active == 4
        engine.stop()
        provider.options.hold = None

    monkeypatch.setattr(saving, "save", save_after_an_outage)
    drive(script, concurrency=4)
    assert tally(run) == {"scored": 4, "pending": 6}
    assert not Attempt.objects.exclude(worker=None).exists()
