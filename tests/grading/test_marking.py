"""Verdicts by people, and judging stored replies again."""

import pytest
from django.core.exceptions import PermissionDenied

from grading.actions.marking import mark_attempt
from grading.actions.runs import judge_again, resume_run
from grading.models import Run
from grading.reports import report_run
from stumper.accounts.audit import events_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.inference.models import Approval, Endpoint, Verdict
from stumper.inference.outcomes import Source
from stumper.simulated import Wire
from tests.factories import make_member
from tests.grading.lab import CUT_OFF, RIGHT, VAGUE, WRONG, attempts_of, finished, statuses
from tests.racing import race, successes

BLOCKED_FOR_NOW = Wire.error(400, "context_length_exceeded", "The prompt is too long.")


def mark(run, index, correct, reason="Checked.", actor=None):
    attempt = attempts_of(run)[index]
    actor = actor or run.started_by
    return mark_attempt(actor=actor, run=run, attempt=attempt, correct=correct, reason=reason)


def again(lab, run, judge, **options):
    return finished(judge_again(actor=lab.researcher, run=run, judge=judge, **options))


def test_an_overruled_verdict_holds_in_every_run_that_shares_the_reply(lab):
    first = lab.run([WRONG, WRONG])
    earlier = again(lab, first, lab.judge("no"), uses_rules=False)
    other_model = lab.run([WRONG, WRONG], "other")

    verdict = mark(first, 0, True, "The key allows 8.")
    later = again(lab, first, lab.judge("no", "later"), uses_rules=False)
    repeated = finished(lab.start(first.job.model, repeats=2))

    assert statuses(first) == statuses(earlier) == statuses(later) == ["right", "wrong"]
    assert statuses(repeated) == ["right", "wrong", "wrong", "wrong"]
    assert statuses(other_model) == ["wrong", "wrong"]
    assert attempts_of(later)[0].verdict == verdict
    assert len(lab.calls_to("later")) == 1
    assert Verdict.objects.filter(reply=verdict.reply, source=Source.RULE).count() == 1
    assert events_of(first).last().detail["verdict"] == verdict.pk


def test_a_verdict_given_while_another_run_waits_for_its_judge_wins(lab):
    first = lab.run([VAGUE + "\nConfidence: 40%"])
    waiting = judge_again(actor=lab.researcher, run=first, judge=lab.judge("no"))

    mark(first, 0, True, reason="")

    [attempt] = attempts_of(finished(waiting))
    assert (attempt.status, attempt.answer, attempt.confidence) == ("right", "seven-ish", 40)
    assert lab.calls_to("judge") == []


def test_a_reply_that_is_not_read_yet_cannot_be_marked(lab):
    first = lab.run([RIGHT])
    waiting = judge_again(actor=lab.researcher, run=first, judge=lab.judge("no"))

    with pytest.raises(InputError, match="has not been read yet"):
        mark(waiting, 0, False)
    assert attempts_of(first)[0].confidence == 90


def test_with_no_judge_a_person_completes_the_run(lab, page):
    run = lab.run([VAGUE, RIGHT, VAGUE])
    one, _, other = (lab.url("run-attempt", run.pk, a.pk) for a in attempts_of(run))
    assert report_run(run)["unscored_reasons"] == {"undecided": 2}
    assert "Mark 2 by hand" in page.get(lab.url("run", run.pk)).text

    assert page.post(other, {"correct": "false"}).url == one
    assert page.post(one, {"correct": "true"}).url == lab.url("run", run.pk)

    assert statuses(run) == ["right", "right", "wrong"]
    assert report_run(run)["complete"]


@pytest.mark.parametrize(
    ("posted", "message"),
    [
        ({"correct": "true", "reason": " "}, "Give your reason"),
        ({"reason": "Kept <b>"}, "true or false"),
        ({"correct": "true", "reason": "x" * 2001}, "at most 2000"),
    ],
)
def test_overruling_needs_a_verdict_and_a_reason(lab, page, posted, message):
    run = lab.run([WRONG])
    shown = page.post(lab.url("run-attempt", run.pk, attempts_of(run)[0].pk), posted)

    assert message in shown.text
    assert shown.context["form"]["reason"].value() == posted["reason"]
    assert statuses(run) == ["wrong"]


def test_a_reply_that_was_cut_off_or_never_came_cannot_be_marked(lab):
    run = lab.run([CUT_OFF, BLOCKED_FOR_NOW])
    for index in (0, 1):
        with pytest.raises(InputError, match="no finished reply"):
            mark(run, index, True)


def test_only_the_runs_owner_or_an_organiser_marks_and_an_organiser_has_the_last_word(lab):
    run = lab.run([WRONG])
    with pytest.raises(PermissionDenied):
        mark(run, 0, True, actor=make_member(lab.benchmark, Role.RESEARCHER))

    mark(run, 0, False)
    mark(run, 0, True)
    mark(run, 0, False, actor=lab.organiser)
    with pytest.raises(InputError, match="Only an organiser"):
        mark(run, 0, True)
    assert statuses(run) == ["wrong"]


def test_the_api_marks_and_shows_the_history(lab, api):
    run = lab.run([WRONG])
    url = lab.url("api-run-verdict", run.pk, attempts_of(run)[0].pk)
    assert api.post(url, {"correct": "perhaps"}, "application/json").status_code == 400

    marked = api.post(url, {"correct": True, "reason": "Fine."}, "application/json").json()

    assert (marked["status"], marked["response"]) == ("right", WRONG)
    assert [(v["source"], v["correct"], v["in_force"], v["by"]) for v in marked["verdicts"]] == [
        ("person", True, True, lab.researcher.name),
        ("rule", False, False, None),
    ]


@pytest.mark.django_db(transaction=True)
def test_of_two_people_who_mark_an_undecided_attempt_one_is_asked_for_a_reason(lab):
    run = lab.run([VAGUE])
    marks = [lambda c=c: mark(run, 0, c, "", lab.organiser) for c in (True, False)]

    [verdict] = successes(race(*marks))

    assert attempts_of(run)[0].verdict == verdict


def test_judging_again_never_asks_the_model_even_for_missing_replies(lab):
    replies = [RIGHT, VAGUE, CUT_OFF, BLOCKED_FOR_NOW]
    first = lab.run(replies, judge=lab.judge("yes"))
    asked = len(lab.calls_to("model"))
    Approval.objects.filter(model=first.job.model).delete()
    strict = lab.judge("no", "strict")

    other, alone = again(lab, first, strict), again(lab, first, strict, uses_rules=False)

    assert statuses(first) == ["right", "right", "unscored", "unscored"]
    assert statuses(other) == ["right", "wrong", "unscored", "unscored"]
    assert statuses(alone) == ["wrong", "wrong", "unscored", "unscored"]
    assert [a.reason for a in attempts_of(alone)] == [a.reason for a in attempts_of(first)]
    assert again(lab, first, strict) == other
    assert (len(lab.calls_to("model")), len(lab.calls_to("strict"))) == (asked, 2)


def test_a_run_judged_again_is_the_run_that_those_conditions_would_start(lab):
    replies = [VAGUE, BLOCKED_FOR_NOW]
    first, judge = lab.run(replies), lab.judge("yes")
    second = again(lab, first, judge)
    replies[1] = RIGHT

    assert lab.start(first.job.model, judge=judge) == second
    assert statuses(finished(second)) == ["right", "right"]
    resume_run(actor=lab.researcher, run=first)
    assert attempts_of(finished(first))[1].reply == attempts_of(second)[1].reply


def test_judging_again_is_refused_with_its_cause(lab):
    run, judge = lab.run([RIGHT]), lab.judge()
    unpriced = lab.model("unpriced", None, input_price=None)
    unapproved, elsewhere = lab.judge(name="unapproved"), lab.judge(name="elsewhere")
    unapproved.approvals.all().delete()
    Endpoint.objects.filter(pk=elsewhere.endpoint_id).update(is_for_commands=True)
    elsewhere.endpoint.refresh_from_db()
    unasked = lab.start(lab.answering([RIGHT], "slow"))

    for message, options in {
        "needs a judge": {"run": run, "judge": None, "uses_rules": False},
        "needs prices": {"run": run, "judge": unpriced, "budget": 1},
        "No organiser has approved": {"run": run, "judge": unapproved},
        "both be the site's": {"run": run, "judge": elsewhere},
        "still to ask": {"run": unasked, "judge": judge},
    }.items():
        with pytest.raises(InputError, match=message):
            judge_again(actor=lab.researcher, **options)
    assert Run.objects.count() == lab.benchmark.jobs.count() == 2


def test_the_page_and_the_api_judge_again(lab, page, api):
    run, judge = lab.run([RIGHT]), lab.judge("no")

    moved = page.post(lab.url("run-judge", run.pk), {"judge": judge.pk, "judge_alone": "on"})
    alone = finished(Run.objects.latest("pk"))
    values = {"judge": judge.pk, "judge_alone": False}
    with_rules = api.post(lab.url("api-run-judge", run.pk), values, "application/json").json()

    assert (moved.url, statuses(alone)) == (lab.url("run", alone.pk), ["wrong"])
    assert (with_rules["judge"], with_rules["uses_rules"]) == ("judge", True)
