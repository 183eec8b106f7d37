"""The pages and API routes of a run."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading import api as api_urls
from grading import urls
from grading.actions.audits import end_audit, start_audit
from grading.groups import DIMENSIONS
from grading.models import Run
from stumper.inference.models import Endpoint
from tests.grading.lab import (
    CUT_OFF,
    NO_CREDIT,
    RIGHT,
    VAGUE,
    WRONG,
    attempts_of,
    finished,
    picture,
    statuses,
)

SCRIPT = "<script>alert(1)</script>"


def addresses(lab, patterns, run, audit):
    """Every route, so that a new one cannot be forgotten."""
    for pattern in patterns:
        pk = audit.pk if "audit" in pattern.name.split("-") else run.pk
        known = {"pk": pk, "attempt_pk": attempts_of(run)[0].pk, "name": "csv"}
        url = lab.url(pattern.name, *(known[name] for name in pattern.pattern.converters))
        yield f"{url}?a={run.pk}&b={run.pk}&release={run.release_id}"


def audited_run(lab, size=1, name="model"):
    lab.seal([{"category": f"Category {n}"} for n in range(size)])
    run = lab.run([VAGUE] * size, name, judge=lab.judge("yes", f"{name}-judge"))
    return run, start_audit(actor=lab.researcher, run=run, size=size)


def test_query_counts_do_not_grow_with_runs_questions_or_groups(lab, page, api):
    def counts(size):
        run, audit = audited_run(lab, size, f"model-{size}")
        for n in range(size):
            lab.run([WRONG] * size, f"rival-{size}-{n}")
            start_audit(actor=lab.researcher, run=run, size=size)
        audit.items.update(correct=False, marked_by=lab.organiser)
        end_audit(actor=lab.researcher, audit=audit)
        rival, found = Run.objects.latest("pk"), []
        for visitor, patterns in ((page, urls.urlpatterns), (api, api_urls.urlpatterns)):
            for url in addresses(lab, patterns, run, audit):
                with CaptureQueriesContext(connection) as queries:
                    visitor.get(f"{url}&b={rival.pk}").getvalue()
                found.append((re.sub(r"\d+", "", url), len(queries)))
        return found

    lab.judge(usual=True)
    assert counts(1) == counts(4)


def test_pages_without_releases_or_runs_say_what_comes_first(lab, page):
    for name, advice in {
        "runs": "No run yet",
        "run-new": "must first seal",
        "run-import": "must first seal",
        "leaderboard": "must first seal",
        "run-compare": "With two runs",
    }.items():
        assert advice in page.get(lab.url(name)).text
    lab.seal(1)
    assert "must first approve" in page.get(lab.url("run-new")).text
    assert "no run to rank" in page.get(lab.url("leaderboard")).text


def test_a_run_is_estimated_started_paused_and_resumed_with_a_new_budget(lab, page):
    lab.seal(3)
    model = lab.answering([RIGHT] * 3, max_tokens=100)
    values = {"release": lab.release.pk, "model": model.pk, "repeats": 2, "budget": 0.5}
    assert "6 calls, about $" in page.post(lab.url("run-estimate"), values).text

    url = page.post(lab.url("run-new"), values).url
    run = Run.objects.get()
    assert "0 of 6 done" in page.get(lab.url("run-progress", run.pk)).text
    page.post(lab.url("run-pause", run.pk))
    assert "This run is incomplete (paused)" in page.get(url).text
    assert page.get(lab.url("run-progress", run.pk)).headers["HX-Refresh"] == "true"

    page.post(lab.url("run-resume", run.pk))
    assert finished(run).job.state == "paused"
    refused = page.post(lab.url("run-resume", run.pk), {"budget": "lots"}, follow=True)
    assert "A budget is a number" in refused.text
    page.post(lab.url("run-resume", run.pk), {"budget": 5})
    assert statuses(finished(run)) == ["right"] * 6
    assert "incomplete" not in page.get(url).text


def test_accuracy_comes_with_the_number_unscored_and_the_cause(lab, page):
    run = lab.run([RIGHT, "Answer: 8\nConfidence: 96%", CUT_OFF, VAGUE])
    shown = page.get(lab.url("run", run.pk)).text
    for words in (
        "This run is incomplete.",
        '1 right of 2 scored, <span class="nowrap">2 unscored',
        "<strong>50.0%",
        "<strong>25.0%",
        "1 unscored: Cut off at the token limit",
        "RMS calibration error</span><strong>43.0%",
        "Reliability diagram",
        run.release.content_hash,
    ):
        assert words in shown

    failed = lab.run([NO_CREDIT] * 4, "poor")
    shown = page.get(lab.url("run", failed.pk)).text
    assert "4 unscored: Out of credit" in shown
    assert "Retry unscored" in shown


def test_the_site_does_not_resume_a_run_that_no_worker_would_take(lab, page, api):
    run = lab.run([NO_CREDIT])
    Endpoint.objects.update(is_for_commands=True)

    assert f"stumper run resume {run.pk}" in page.get(lab.url("run", run.pk)).text
    for name in ("api-run-retry", "api-run-judge"):
        assert "Use: stumper run" in api.post(lab.url(name, run.pk)).json()["detail"]


@pytest.fixture
def varied_run(lab):
    lab.seal(
        [
            {"category": "R&D / ü?", "subject": ""},
            {"category": "R&D / ü?", "image": picture()},
            {"text": "Question 2 " + "x" * 239, "choices": ("6", "7"), "answer": "B"},
            {"text": "Question 3 " + "x" * 1989},
        ]
    )
    return lab.run([RIGHT, WRONG, "Answer: B\nConfidence: 99%", CUT_OFF])


def test_breakdowns_count_each_group(lab, api, varied_run):
    def split(by):
        groups = api.get(lab.url("api-run-breakdown", varied_run.pk), {"by": by}).json()["groups"]
        return [(g["label"], g["right"], g["scored"], g["unscored"]) for g in groups]

    assert split("category") == [("Math", 1, 1, 1), ("R&D / ü?", 1, 2, 0)]
    assert split("subject") == [("Arithmetic", 1, 2, 1), ("No subject", 1, 1, 0)]
    assert split("type") == [("Exact match", 1, 2, 1), ("Multiple choice", 1, 1, 0)]
    assert split("image") == [("Image", 0, 1, 0), ("Text only", 2, 2, 1)]
    assert split("length") == [
        ("Under 250 characters", 1, 2, 0),
        ("250 to 499 characters", 1, 1, 0),
        ("2,000 characters or more", 0, 0, 1),
    ]
    assert api.get(lab.url("api-run-breakdown", varied_run.pk), {"by": "mood"}).status_code == 400


@pytest.mark.parametrize("by", DIMENSIONS)
def test_every_figure_of_a_breakdown_leads_to_its_attempts(lab, page, varied_run, by):
    shown = page.get(lab.url("run", varied_run.pk), {"by": by})
    groups = {group.label: group.figures for group in shown.context["page"]}
    links = re.findall(rf'href="([^"]*attempts/\?{by}=[^"]*)"', shown.text)
    assert len(links) >= 3 * len(groups)

    for link in links:
        listed = page.get(unescape(link))
        query = listed.wsgi_request.GET
        counted = query.get("status") or (
            "with_confidence" if "confidence" in query else "questions"
        )
        assert listed.context["page"].paginator.count == getattr(groups[query[by]], counted), link


def test_attempts_are_filtered_and_a_bad_filter_shows_none(lab, page, api, varied_run):
    right, wrong, sure, cut = attempts_of(varied_run)

    def listed(**query):
        return list(page.get(lab.url("run-attempts", varied_run.pk), query).context["page"])

    assert listed(confidence="stated") == [sure, right, wrong]
    assert listed(reason="cut_off") == listed(q="question 3") == [cut]
    assert listed(q=wrong.problem.revision.question.uid, source="rule") == [wrong]
    assert listed(source="judge") == listed(status="odd") == listed(category="\0") == []
    url = lab.url("api-run-attempts", varied_run.pk)
    assert [each["id"] for each in api.get(url, {"status": "wrong"}).json()["results"]] == [
        wrong.pk
    ]
    assert list(api.get(url, {"status": "odd"}).json()["fields"]) == ["status"]


def test_what_models_and_people_wrote_stays_text(lab, page):
    lab.seal([{"text": f"Question 0 {SCRIPT}", "category": SCRIPT, "answer": f"{SCRIPT}!"}])
    reply = f"Answer: {SCRIPT}\nConfidence: 5%"
    run = lab.run([reply], SCRIPT, judge=lab.judge(), instructions=SCRIPT)
    lab.run([reply], "rival", judge=lab.judge("no", f"{SCRIPT}judge"))
    audit = start_audit(actor=lab.researcher, run=run, size=1)

    for url in addresses(lab, urls.urlpatterns, run, audit):
        if "export" not in url:
            assert "<script>" not in page.get(f"{url}&b={run.pk + 1}").text, url
