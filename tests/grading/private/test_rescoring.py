import threading

import pytest

from grading.actions.marking import mark_attempt
from grading.actions.predictions import import_predictions
from grading.prediction_files import Prediction
from grading.rescoring import following
from grading.rescoring.following import follow_corrections
from stumper.chores import CHORES
from stumper.inference.models import Approval
from stumper.notices.models import Notice
from tests.factories import work
from tests.grading.lab import CUT_OFF, RIGHT, VAGUE, WRONG, attempts_of, picture, statuses


@pytest.fixture
def first(exam):
    exam.write(range(3))
    return exam.seal("v1")


def follow(exam, name="v2", **recipe):
    release = exam.seal(name, **recipe)
    follow_corrections()
    return list(release.runs.order_by("pk"))


def test_a_fixed_key_moves_the_ranking_with_no_call(exam, lab, first, api, page):
    old = [lab.run([RIGHT, RIGHT, CUT_OFF], "a"), lab.run([WRONG, RIGHT, WRONG], "b")]
    asked = len(lab.provider.requests)
    exam.write([0, 2], answer="8")
    new = follow(exam)
    follow_corrections()
    work()
    assert len(lab.provider.requests) == asked
    assert [statuses(run) for run in new] == [["wrong", "right", "unscored"], ["right"] * 3]
    assert statuses(old[0]) == ["right", "right", "unscored"]
    assert lab.benchmark.runs.count() == 4

    moved = api.get(lab.url("api-corrections")).json()
    summary = [(m["model"], m["before"]["place"], m["places_gained"]) for m in moved["moves"]]
    assert summary == [("b", 2, 1), ("a", 1, -1)]
    assert not moved["provisional"] and not moved["to_ask"]
    assert "Down 1" in page.get(lab.url("corrections")).text


def test_only_new_and_reworded_questions_are_asked_and_only_when_told(exam, lab, first, api):
    lab.run([RIGHT] * 4, repeats=2)
    exam.write([1], wording=" Reworded.")
    exam.write([3])
    [run] = follow(exam)
    work()
    assert len(lab.calls_to("model")) == 6
    assert Notice.objects.filter(user=lab.organiser, text__contains="not been asked").exists()
    moved = api.get(lab.url("api-corrections")).json()
    assert moved["provisional"] and moved["kept_questions"] == 2
    [bill] = moved["to_ask"]
    assert bill["calls"] == 4 and 0.8 < bill["cost"] < 2  # 100 tokens at $0.002 each, and input.

    body = {"release": run.release_id}
    assert api.post(lab.url("api-corrections-ask"), body).status_code == 200
    work()
    assert len(lab.calls_to("model")) == 10
    assert statuses(run) == ["right"] * 8
    assert api.post(lab.url("api-corrections-ask"), body).status_code == 400


def test_imported_runs_follow_through_several_releases_and_a_readded_question(exam, lab, first):
    predictions = {f"q{n}": Prediction(model="theirs", response=WRONG, usage={}) for n in range(3)}
    import_predictions(actor=lab.researcher, release=first, predictions=predictions)
    work()
    exam.seal("v2", remove={"q2": "Ambiguous."})
    exam.write([2], answer="8")
    exam.write([3])
    [run] = follow(exam, "v3", readd={"q2": "Mended."})
    found = {a.problem.revision.question.uid: (a.correct, a.reason) for a in attempts_of(run)}
    assert found == {
        "q0": (False, ""),
        "q1": (False, ""),
        "q2": (True, ""),
        "q3": (None, "missing"),
    }
    assert run.is_imported and not lab.provider.requests


def test_a_persons_verdict_stands_only_while_its_key_does(exam, lab, first):
    old = lab.run([WRONG] * 3)
    for attempt in attempts_of(old)[:2]:
        mark_attempt(actor=lab.organiser, run=old, attempt=attempt, correct=True, reason="Fine.")
    exam.write([1], answer="9")
    assert statuses(follow(exam)[0]) == ["right", "wrong", "wrong"]


@pytest.mark.parametrize("case", ["approved", "withdrawn", "for a command"])
def test_the_judge_sees_only_changed_keys_and_only_with_leave(exam, lab, first, case):
    old = lab.run([VAGUE, VAGUE, WRONG], judge=lab.judge())
    if case == "withdrawn":
        Approval.objects.all().delete()
    old.job.model.endpoint.is_for_commands = case == "for a command"
    old.job.model.endpoint.save()
    exam.write([1, 2], answer="8")
    [run] = follow(exam)
    work()
    middle = {"approved": "right", "withdrawn": "unscored", "for a command": "pending"}[case]
    assert statuses(run) == ["right", middle, "right"]
    assert len(lab.calls_to("judge")) == 2 + (case == "approved")
    assert ("stumper run resume" in run.job.notice) == (case == "for a command")


def test_a_run_that_is_still_asking_follows_when_it_ends(exam, lab, first):
    lab.start(exam.model())
    exam.write([0], answer="8")
    assert follow(exam) == []
    work()
    follow_corrections()
    assert statuses(exam.public.runs.get()) == ["right", "right", "wrong"]


def test_a_model_that_cannot_see_is_not_given_new_images(exam, lab, first):
    lab.run([RIGHT] * 3, sees_images=False)
    exam.write([3], image=picture())
    [run] = follow(exam)
    assert run.is_text_only and statuses(run) == ["right"] * 3


def test_a_worker_takes_it_up_unasked(transactional_db, exam, lab, first):
    lab.run([WRONG] * 3)
    exam.write([0], answer="8")
    release = exam.seal("v2")
    [chore] = [each for each in CHORES if each.do is following.follow_corrections_in_background]
    chore.do()
    for thread in threading.enumerate():
        if thread.name == following.THREAD_NAME:
            thread.join()
    assert statuses(release.runs.get()) == ["right", "wrong", "wrong"]
