from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from grading.actions.marking import mark_attempt
from grading.actions.predictions import import_predictions
from grading.actions.runs import judge_again, start_run, steer_run
from grading.estimates import estimate_run
from grading.private import quota
from grading.private.running import run_privately
from grading.private.totals import totals_of
from grading.publishing.boards import publish_leaderboard
from grading.rescoring.following import follow_corrections
from stumper.errors import InputError
from stumper.inference.models import Approval
from stumper.inference.protocols import ToolSettings
from tests.factories import work
from tests.grading.lab import NO_CREDIT, RIGHT, finished, picture, says
from tests.traces import give_tools


def only_total(release):
    [total] = totals_of(release)
    return total


def test_a_researcher_runs_a_private_set_and_gets_only_totals(split, lab, api, page):
    body = {"release": split.private.pk, "model": split.model().pk}
    started = api.post(lab.url("api-private-runs"), body, content_type="application/json")
    [total] = started.json()["totals"]
    assert (total["status"], total["figures"]) == ("running", None)
    assert total.keys() == {"model", "prompt", "text_only", "status", "scored_on", "figures"}
    work()

    [total] = api.get(lab.url("api-private-runs")).json()["totals"]
    figures = total["figures"]
    assert figures["accuracy_all"] == round(100 * sum(n % 2 for n in split.secret) / 12, 1)
    assert figures.keys() == {
        *("questions", "unscored", "accuracy_all", "accuracy_all_ci", "rms_calibration_error")
    }
    assert f"{figures['accuracy_all']}%" in page.get(lab.url("private-sets")).text
    run = split.private.runs.get()
    for name in ("run", "run-progress", "run-attempts", "run-judge"):
        assert page.get(lab.url(name, run.pk)).status_code == 404
    assert page.get(lab.url("run-export", run.pk, "csv")).status_code == 404
    assert page.get(lab.url("leaderboard"), {"release": split.private.pk}).status_code == 404
    assert api.get(lab.url("api-runs")).json()["results"] == []


def test_no_action_lets_a_researcher_slice_or_steer_a_private_run(split, lab):
    model, judge, mine = split.model(), lab.judge(), {"actor": lab.researcher}
    for odd in ({"repeats": 2}, {"budget": 1}, {"judge": judge}, {"tools": ToolSettings()}):
        with pytest.raises(InputError, match="whole and once"):
            start_run(**mine, release=split.private, model=model, **odd)
    run = split.run_privately(model)
    for refused in (
        lambda: steer_run(**mine, run=run, command="pause"),
        lambda: steer_run(**mine, run=run, command="resume", budget=1),
        lambda: judge_again(**mine, run=run, judge=judge),
        lambda: mark_attempt(**mine, run=run, attempt=run.job.attempts.first(), correct=True),
        lambda: import_predictions(**mine, release=split.private, predictions={}),
    ):
        with pytest.raises(PermissionDenied):
            refused()
    assert not estimate_run(split.public, model, 1).is_from_history


def test_an_unapproved_model_gets_no_private_question_and_costs_no_quota(split, lab):
    model = split.model()
    Approval.objects.all().delete()
    with pytest.raises(InputError, match="approved"):
        split.run_privately(model)
    assert not lab.provider.requests
    assert quota.quota_of(lab.researcher, lab.benchmark).left == 3


def test_the_quota_holds_in_the_action_and_comes_free_with_time(split, lab, monkeypatch):
    quota.set_quota(actor=lab.organiser, benchmark=lab.benchmark, runs=1, days=7)
    first, second, third = (split.model(name) for name in "abc")
    mine = {"actor": lab.researcher, "release": split.private}
    assert start_run(**mine, model=first) == start_run(**mine, model=first)
    with pytest.raises(InputError, match="1 in 7 days"):
        start_run(**mine, model=second)
    start_run(actor=lab.organiser, release=split.private, model=third)
    later = timezone.now() + timedelta(days=7, minutes=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    start_run(**mine, model=second)
    quota.set_quota(actor=lab.organiser, benchmark=lab.benchmark, runs=0, days=7)
    with pytest.raises(InputError, match="closed"):
        start_run(**mine, model=split.model("d"))


def test_an_incomplete_run_has_no_total_and_its_retry_is_free(split, lab, page):
    replies = [RIGHT] * 24
    replies[split.secret[-1]] = NO_CREDIT
    model = lab.answering(replies)
    split.run_privately(model)
    total = only_total(split.private)
    assert (total.status, total.figures) == ("incomplete", None)
    assert "insufficient_quota" not in page.get(lab.url("private-sets")).text
    replies[split.secret[-1]] = RIGHT
    split.run_privately(model)
    assert only_total(split.private).figures.accuracy_all == 100
    assert quota.quota_of(lab.researcher, lab.benchmark).left == 2


def test_a_set_of_a_few_questions_gives_no_total(exam, lab):
    exam.write(range(9))
    exam.seal("v1", 100)
    model = exam.model()
    with pytest.raises(InputError, match="fewer than 10"):
        exam.run_privately(model)
    finished(run_privately(actor=lab.organiser, release=exam.private, model=model))
    assert only_total(exam.private).status == "withheld"


def test_a_total_follows_corrections_only_once_ten_questions_differ(exam, lab):
    exam.write(range(20))
    exam.seal("v1", 100)
    assert exam.run_privately(exam.model(right=lambda n: True))
    assert only_total(exam.private).figures.accuracy_all == 100

    for name, changed, status, shown in (
        ("v2", 1, "stand_in", 100),
        ("v3", 9, "stand_in", 100),
        ("v4", 10, "complete", 50),
        ("v5", 11, "stand_in", 50),
    ):
        exam.write(range(changed), answer="8")
        exam.seal(name, 100)
        follow_corrections()
        total = only_total(exam.private)
        assert (total.status, total.figures.accuracy_all) == (status, shown)
        assert exam.private.runs.get().job.attempts.filter(correct=False).count() == changed


def test_questions_made_public_do_not_hide_a_small_difference(exam, lab):
    exam.write(range(24))
    exam.seal("v1", 100)
    model = exam.model()
    exam.run_privately(model)
    totals_of(exam.private)
    exam.write([24])
    exam.seal("v2", 100, publish=[f"q{n}" for n in range(12)])
    follow_corrections()
    with pytest.raises(InputError, match="would be withheld"):
        exam.run_privately(model)
    assert only_total(exam.private).counted.release.name == "v1"
    assert len(lab.calls_to("model")) == 24


def test_text_only_beside_whole_gives_no_score_on_the_few_images(exam, lab, api):
    exam.write(range(12))
    exam.write([12], image=picture())
    exam.seal("v1", 100)
    model = exam.model(sees_images=False)
    exam.run_privately(model)
    assert only_total(exam.private).figures.questions == 12
    model.sees_images = True
    model.save()
    with pytest.raises(InputError, match="would be withheld"):
        exam.run_privately(model)
    finished(run_privately(actor=lab.organiser, release=exam.private, model=model))
    assert only_total(exam.private).figures is None


def test_new_private_questions_are_asked_under_the_quota(exam, lab):
    exam.write(range(10))
    exam.seal("v1", 100)
    model = exam.model()
    exam.run_privately(model)
    exam.write(range(10, 20))
    exam.seal("v2", 100)
    follow_corrections()
    exam.run_privately(model)
    assert only_total(exam.private).figures.questions == len(lab.calls_to("model")) == 20
    assert quota.quota_of(lab.researcher, lab.benchmark).left == 1


def test_a_private_set_publishes_its_runs_with_the_tool_by_the_protocols_name(split, lab):
    release = split.private
    for name in ("plain", "with-tool"):
        model = lab.model(name, lambda body: says(RIGHT))
        run = finished(start_run(actor=lab.organiser, release=release, model=model))
    give_tools(run.job)

    published = publish_leaderboard(actor=lab.organiser, release=release, prompt="python-tool")

    assert [pin.run.job.model.model_id for pin in published.pins.all()] == ["with-tool"]
