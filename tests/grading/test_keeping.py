"""Figures are worked out once, and are never stale."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.models import ErrorReport
from grading import preparing
from grading.actions.marking import mark_attempt
from grading.actions.runs import stop_run
from grading.groups import groups_of
from grading.pairs import pair_up
from grading.reports import calibration_of, tallies_of
from grading.results import result_of
from stumper.chores import CHORES, PREPARER
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import Reason, Stage
from tests.grading.lab import RIGHT, WRONG, attempts_of


def test_every_figure_follows_a_persons_verdict(lab):
    run, other = lab.run([RIGHT, WRONG], "a"), lab.run([RIGHT, RIGHT], "b")

    def shares():
        return {
            result_of(run).figures.accuracy_all,
            tallies_of([run])[run.pk]["percent"],
            groups_of(run, "type")[0].figures.accuracy_all,
            100 - calibration_of(run).risk_coverage[-1].risk,
            100 + pair_up(run, other).comparison.difference,
        }

    assert shares() == {50}
    mark_attempt(
        actor=lab.organiser, run=run, attempt=attempts_of(run)[1], correct=True, reason="Yes"
    )
    assert shares() == {100}


def test_a_paused_run_is_read_again_when_a_call_that_was_in_flight_ends(lab):
    lab.seal(2)
    run = lab.start(lab.answering([RIGHT, RIGHT]))
    stop_run(actor=lab.organiser, run=run, state=Job.State.PAUSED)
    assert result_of(run).open == 2
    late = Attempt.objects.filter(pk=attempts_of(run)[0].pk)
    late.update(stage=Stage.DONE, reason=Reason.CUT_OFF)
    assert result_of(run).open == 1


def test_once_prepared_no_first_view_reads_a_whole_run(lab, page, stumper, monkeypatch):
    monkeypatch.setattr("os.setpriority", lambda *given: None)
    runs = [lab.run([WRONG, RIGHT], name) for name in "ab"]
    stumper("run prepare")
    assert ErrorReport.objects.count() == 1
    for route in ("runs", "leaderboard", "grid", "saturation", "drift", "run"):
        with CaptureQueriesContext(connection) as queries:
            assert page.get(lab.url(route, *[runs[0].pk] * (route == "run"))).status_code == 200
        assert not [q for q in queries if '"inference_attempt"."problem_id"' in q["sql"]], route


def test_the_worker_leaves_preparing_to_one_process_at_a_time(lab, monkeypatch):
    started = []

    class Process:
        status = None

        def __init__(self, command):
            started.append(command[-2:])

        def poll(self):
            return self.status

        def terminate(self):
            self.status = -15

    monkeypatch.setattr(preparing.subprocess, "Popen", Process)
    assert {PREPARER.prepare_figures, PREPARER.check_finished_runs} <= {c.do for c in CHORES}
    preparer = preparing.Preparer()
    preparer.prepare_figures()
    assert not started
    for name in "ab":
        lab.run([RIGHT], name)
        preparer.prepare_figures()
    assert started == [["run", "prepare"]]
    for _ in range(2):
        preparer.process.status = 0
        preparer.prepare_figures()
    assert len(started) == 2
    preparer.check_finished_runs()
    assert len(started) == 3
