import csv
import io
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stumper.simulated import Wire
from tests.grading.lab import CUT_OFF, RIGHT, WRONG, attempts_of, content_of, finished
from tests.traces import FAILED, RAN, give_tools, make_trace

REFUSED = Wire.error(400, "That request is not understood.")
HOSTILE = ("if 1:\n    print('<script>')", "<img src=x>\x1b[2J", "ok")
CSAT = {"tags": {"exam": "수능", "year": "2025"}, "language": "ko"}
AIME = {"tags": {"exam": "AIME", "year": "2024"}, "language": "en"}


@pytest.fixture
def run(lab):
    """Two attempts at five questions: right, right, wrong, cut off, and without an answer."""
    lab.seal([CSAT, CSAT, AIME, AIME, {}])
    run = lab.run([RIGHT, RIGHT, WRONG, CUT_OFF, "I give up."], repeats=2)
    give_tools(run.job)
    calls = [[FAILED, HOSTILE], [RAN], [FAILED], [], *[[RAN]] * 6]
    for attempt, made in zip(attempts_of(run), calls, strict=True):
        make_trace(attempt, made)
    return finished(run)


def test_the_figures_agree_on_the_page_the_api_and_in_exports(lab, run, page, api):
    report = api.get(lab.url("api-run", run.pk)).json()
    expected = {"counted": 8, "held": 2, "acc": 50, "pass_at_1": 50, "pass_at_k": 50}
    expected |= {"pass_at_k_questions": 4, "answer_exec": 2, "average_tokens": 100}
    expected |= {"no_answer": 2, "never_ran_python": 1, "never_ran_successfully": 1}
    assert report.items() >= {**expected, "protocol": "python-tool"}.items()
    assert api.get(lab.url("api-grid")).json()["runs"][0].items() >= expected.items()
    assert "Covers 4 of 5 questions" in page.get(lab.url("run", run.pk)).text

    def exported(name):
        return content_of(page.get(lab.url("run-export", run.pk, name))).decode()

    assert "Answer + Exec: 2." in exported("latex")
    rows = list(csv.DictReader(io.StringIO(exported("csv"))))
    assert [row["python_successes"] for row in rows[:4]] == ["1", "1", "0", "0"]
    traces = [json.loads(line) for line in exported("traces").splitlines()]
    assert [len(trace["turns"]) for trace in traces[:4]] == [3, 2, 2, 1]


def test_each_count_leads_to_its_attempts(lab, run, api):
    counts = {"status=held": 2, "answer=missing": 2, "python=never": 1, "python=failed": 1}
    counts |= {"status=right&python=ran": 2, "year=2024": 4, "exam=No+exam": 2}
    url = lab.url("api-run-attempts", run.pk)
    assert {query: len(api.get(f"{url}?{query}").json()["results"]) for query in counts} == counts


def test_an_ordinary_run_with_repeats_has_pass_at_k_and_no_python_figures(lab, api):
    report = api.get(lab.url("api-run", lab.run([RIGHT, WRONG], repeats=3).pk)).json()
    assert report["pass_curve"] == [{"k": k, "percent": 50, "questions": 2} for k in (2, 3)]
    assert report["answer_exec"] is report["never_ran_python"] is None


def test_marks_differ_in_shape_and_in_words(lab, run, page):
    text = page.get(lab.url("grid")).text
    for mark in (
        'Attempt 1: right, Python ran successfully">✓●',
        'Attempt 1: right, called Python, but every call failed">✓○',
        'Attempt 2: right, never called Python">✓–',
        *(">✗●", ">!●", ">?●"),
    ):
        assert mark in text
    assert f'href="{lab.url("run-attempt", run.pk, attempts_of(run)[3].pk)}"' in text


def test_results_stay_apart_by_exam_year_subject_and_language(lab, run, page, api):
    sets = api.get(lab.url("api-grid")).json()["sets"]
    found = {(s["exam"], s["year"], s["language"]): s["runs"][0]["acc"] for s in sets}
    unlabelled = ("No exam", "No year", "No language")
    assert found == {("AIME", "2024", "en"): 0, ("수능", "2025", "ko"): 100, unlabelled: None}
    assert api.get(lab.url("api-grid"), {"year": "2025"}).json()["runs"][0]["counted"] == 4
    rows = api.get(lab.url("api-grid-questions"), {"year": "2024"}).json()["results"]
    assert [row["runs"][0]["attempts"][1]["state"] for row in rows] == ["wrong", "unfinished"]
    assert "No question has all" in page.get(lab.url("grid") + "?year=2024&language=ko").text
    assert "They have: 2024, 2025" in api.get(lab.url("api-grid"), {"year": "1999"}).text
    assert page.get(lab.url("grid"), {"year": "1999\0"}).status_code == 404


def test_a_trace_shows_every_turn_as_text(lab, run, page, api):
    first = attempts_of(run)[0]
    text = page.get(lab.url("run-attempt", run.pk, first.pk)).text
    assert all(part in text for part in ("Turn 3", "NameError", "0.04 s", "&lt;img src=x&gt;"))
    assert "<script>" not in text
    (trace,) = api.get(lab.url("api-run-attempt", run.pk, first.pk)).json()["traces"]
    assert trace["turns"][1]["python_calls"][0]["code"] == HOSTILE[0]


def test_a_held_attempt_is_listed_and_retried_and_keeps_its_history(lab, page, api):
    replies = [RIGHT, REFUSED]
    run = lab.run(replies, repeats=2)
    held = page.get(lab.url("run-attempts", run.pk), {"status": "held"})
    assert (len(held.context["page"]), "Retry unscored" in held.text) == (2, True)
    assert api.get(lab.url("api-grid")).json()["runs"][0]["acc"] == 100

    replies[1] = WRONG
    page.post(lab.url("run-retry", run.pk))
    last = attempts_of(finished(run))[-1]
    assert api.get(lab.url("api-grid")).json()["runs"][0]["acc"] == 50
    calls = api.get(lab.url("api-run-attempt", run.pk, last.pk)).json()["calls"]
    assert ("not understood" in calls[0]["error"], calls[-1]["failure"]) == (True, None)


def test_the_grid_takes_as_many_queries_for_more_runs_and_questions(lab, page):
    def queries(questions, runs):
        for number in range(runs):
            lab.run([RIGHT] * questions, name=f"model {questions} {number}", repeats=2)
        with CaptureQueriesContext(connection) as made:
            assert len(page.get(lab.url("grid")).context["rows"]) == questions
        return len(made)

    few = queries(1, 1)
    lab.seal([{"text": f"Question {n}, again"} for n in range(4)])
    assert queries(4, 3) == few
