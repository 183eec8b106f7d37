import pytest
from scipy.stats import binomtest

from grading.actions.audits import end_audit, mark_audit_item, start_audit
from grading.actions.marking import mark_attempt
from grading.audits import report_audit
from stumper.errors import InputError
from stumper.inference.outcomes import Source
from tests.grading.lab import RIGHT, VAGUE, WRONG, attempts_of, statuses


def test_rates_count_against_what_people_said(lab):
    run = lab.run([RIGHT] * 6 + [WRONG] * 4)
    audit = start_audit(actor=lab.researcher, run=run, size=50, source=Source.RULE)
    people = [True, True, True, False, False, None, False, False, False, True]
    for attempt, correct in zip(attempts_of(run), people, strict=True):
        assert report_audit(audit)["figures"] is None
        assert report_audit(audit)["disagreements"] == []
        item = audit.items.get(attempt=attempt)
        mark_audit_item(actor=lab.organiser, audit=audit, item=item.pk, correct=correct)
    assert statuses(run) == ["right"] * 6 + ["wrong"] * 4
    # Correcting a verdict afterwards must not flatter the audit.
    wrongly_accepted = attempts_of(run)[3]
    mark_attempt(actor=lab.organiser, run=run, attempt=wrongly_accepted, correct=False, reason="No")

    report = report_audit(audit)
    figures = report["figures"]
    for name, (count, of) in {
        "agreement": (6, 9),
        "false_accept": (2, 5),
        "false_reject": (1, 4),
    }.items():
        expected = binomtest(count, of).proportion_ci(method="wilson")
        assert (figures[name]["count"], figures[name]["of"]) == (count, of)
        assert figures[name]["percent"] == pytest.approx(100 * count / of)
        assert figures[name]["ci"] == pytest.approx([100 * expected.low, 100 * expected.high])
    assert (figures["unsure"], report["size"], report["ended"]) == (1, 10, True)
    assert set(report["disagreements"]) == {attempts_of(run)[n].pk for n in (3, 4, 9)}


def test_the_sample_is_drawn_at_random_from_the_judges_verdicts(lab):
    run = lab.run([RIGHT] * 5 + [VAGUE] * 30, judge=lab.judge())
    judged = {attempt.pk for attempt in attempts_of(run)[5:]}

    audits = [start_audit(actor=lab.researcher, run=run, size=20) for _ in range(2)]

    draws = [list(a.items.order_by("pk").values_list("attempt", flat=True)) for a in audits]
    assert all(len(set(draw)) == 20 and set(draw) <= judged for draw in draws)
    assert draws[0] != draws[1]
    assert audits[0].population == 30


def test_an_open_audit_shows_neither_the_verdict_nor_the_model(lab, page, api):
    run = lab.run([VAGUE] * 2, "secret-model", judge=lab.judge("yes"))
    url = page.post(lab.url("run-audits", run.pk), {"size": 2, "source": "judge"}).url
    audit = run.audits.get()

    shown, served = page.get(url), api.get(lab.url("api-audit", audit.pk))

    for text in (shown.text, served.text):
        assert "seven-ish" in text
        assert not any(clue in text for clue in ("secret-model", "Compared.", "✓", "/attempts/"))
    page.post(url, {"item": served.json()["next"]["item"], "correct": "false"})
    last = page.get(url).context["item"].pk
    ended = api.post(
        lab.url("api-audit", audit.pk), {"item": last, "correct": None}, "application/json"
    ).json()
    assert (ended["next"], ended["figures"]["false_accept"]["percent"]) == (None, 100)
    assert "Disagreements" in page.get(url).text


def test_a_mark_is_final_and_an_ended_audit_takes_no_more(lab):
    run = lab.run([VAGUE] * 3, judge=lab.judge())
    audit, other = (start_audit(actor=lab.researcher, run=run, size=3) for _ in range(2))
    first, second, _ = audit.items.order_by("pk")
    marking = {"actor": lab.researcher, "audit": audit, "correct": True}
    mark_audit_item(item=first.pk, **marking)

    for item in (first, other.items.first()):
        with pytest.raises(InputError, match="not waiting"):
            mark_audit_item(item=item.pk, **marking)
    end_audit(actor=lab.researcher, audit=audit)
    with pytest.raises(InputError, match="has ended"):
        mark_audit_item(item=second.pk, **marking)

    figures = report_audit(audit)["figures"]
    assert (figures["agreement"]["of"], figures["false_accept"]["percent"]) == (1, None)


def test_forms_start_on_a_choice_that_makes_sense(lab, page):
    run = lab.run([RIGHT], judge=lab.judge(name="a-judge", usual=True))

    assert page.get(lab.url("run-audits", run.pk)).context["form"]["source"].value() == "rule"
    assert page.get(lab.url("run-new")).context["form"]["model"].value() == run.job.model_id


def test_a_run_without_such_verdicts_has_nothing_to_audit(lab, api):
    refusal = api.post(lab.url("api-run-audits", lab.run([RIGHT]).pk), {"size": 5})
    assert refusal.json() == {"detail": "No verdict of this run was given by a judge model."}
