import json
from argparse import Namespace
from datetime import UTC, datetime

import pytest
from django.urls import reverse

from curation.actions import pools
from curation.actions.importing import import_questions
from curation.actions.pools import screen_pool, steer_pool
from curation.actions.screening import screen_question, settle_screenings
from curation.actions.submitting import submit_question
from curation.models import Question, Screening, State
from curation.question_files import ImportedQuestion
from curation.screening.funnel import funnel_of
from curation.screening.pools import preview_pool, tally_of
from curation.screening.results import screening_of
from stumper.cli.screening import screen
from stumper.errors import InputError
from stumper.images import clean_image
from stumper.inference.models import Call
from stumper.notices.models import Notice
from stumper.simulated import Wire
from tests.api.conftest import Api
from tests.curation.screening.steps import asked, finish, limit, revise, screened
from tests.factories import make_content
from tests.pictures import png


@pytest.fixture
def drafts(benchmark, organiser):
    def drafts(*keys):
        contents = [make_content(answer=key) for key in keys]
        rows = [
            ImportedQuestion(row=n, uid=f"q{n}", author_name="", content=content)
            for n, content in enumerate(contents)
        ]
        import_questions(actor=organiser, benchmark=benchmark, questions=rows, accepted=False)

    return drafts


def states(benchmark):
    return list(benchmark.questions.order_by("pk").values_list("state", flat=True))


def test_a_new_model_reports_what_it_solves_and_moves_nothing(
    seat, model, write, benchmark, organiser, provider
):
    new = model("new", "42")
    seat("41", for_runs=[new])
    solved, held = write(), write(text="Harder?", answer="7")
    for question in (solved, held):
        screened(question)
        submit_question(actor=question.author, question=question)
    Question.objects.filter(pk=solved.pk).update(state=State.ACCEPTED)
    write(text="A draft.")
    write(state=State.ACCEPTED, text="A picture.", image=clean_image(png()))
    before, call, body = states(benchmark), Api(organiser), {"pool": "both", "model": new.pk}

    estimate = call("POST", "screening/pools/estimate/", body).json()
    assert (estimate["questions"], estimate["left_out"], estimate["cost"]) == (2, 1, 1)
    path = f"screening/pools/{call('POST', 'screening/pools/', body).json()['id']}/"
    finish()
    report = call("GET", path).json()
    assert (report["status"], report["solved"], report["stumped"]) == ("finished", 1, 1)
    assert [each["id"] for each in call("GET", f"{path}solved/").json()["results"]] == [solved.pk]
    assert states(benchmark) == before
    found = screening_of(solved.current)
    assert (found["screening"].outcome, found["screened"]["solved_by"]) == (State.STUMPED, ["new"])
    assert funnel_of(benchmark).total.tries == 2

    call("POST", "screening/pools/", body)
    finish()
    assert asked(provider).count("new") == 2


def test_imported_drafts_are_screened_through_the_pages(
    seat, drafts, write, benchmark, organiser, client, monkeypatch
):
    monkeypatch.setattr(pools, "BATCH", 2)
    seat("42", "41", first=[0])
    drafts("42", "7", "41")
    write()
    client.force_login(organiser)
    url = reverse("screening-pools", args=["exam"])
    assert "3 questions, for up to about $3.00" in client.get(url, {"pool": "imported"}).text
    report = client.post(url, {"pool": "imported"}).url
    assert not Screening.objects.exists()
    finish()
    assert states(benchmark) == [State.TOO_EASY, State.STUMPED, State.TOO_EASY, State.DRAFT]
    assert "3 of 3 screened" in client.get(report).text
    assert Notice.objects.get().path == report


def test_imported_questions_that_passed_are_submitted_together(
    seat, drafts, write, benchmark, organiser, client, monkeypatch
):
    monkeypatch.setattr(pools, "SUBMITTED_AT_ONCE", 2)
    seat("42")
    drafts("42", "1", "2", "3")
    screened(write(answer="7"))
    pool = screen_pool(actor=organiser, benchmark=benchmark, pool="imported")
    finish()
    client.force_login(organiser)
    page = client.get(reverse("screening-pool", args=["exam", pool.pk]))
    assert "3 imported questions stumped" in page.text

    assert Api(organiser)("POST", "screening/pools/submit/").json() == {"submitted": 2, "left": 1}
    client.post(reverse("screening-pools-submit", args=["exam"]))
    assert states(benchmark) == [State.TOO_EASY, *[State.ROUND_1] * 3, State.STUMPED]


def test_a_pool_waits_while_a_contributor_does(
    seat, drafts, write, benchmark, organiser, contributor, provider
):
    seat("41")
    drafts("1", "2")
    pool = screen_pool(actor=organiser, benchmark=benchmark, pool="imported")
    screen_question(actor=contributor, question=write())
    settle_screenings()
    assert not pool.screenings.exists()
    finish()
    assert "How many?" in str(provider.requests[0])
    assert tally_of(pool)["done"] == 2


def test_a_pool_pauses_short_of_the_budget_and_resumes(
    seat, drafts, write, benchmark, organiser, provider
):
    seat("0", judge=False)
    drafts(*"12345")
    limit(organiser, benchmark, budget=4)
    pool = screen_pool(actor=organiser, benchmark=benchmark, pool="imported")
    finish()
    pool.refresh_from_db()
    assert (pool.status, len(asked(provider))) == ("paused", 3)
    assert screened(write()) == State.STUMPED

    limit(organiser, benchmark)
    steer_pool(actor=organiser, pool=pool, command="resume")
    finish()
    assert states(benchmark) == [State.STUMPED] * 6


def test_a_pool_pauses_when_every_call_fails(seat, drafts, benchmark, organiser, monkeypatch):
    for name in ("BATCH", "MOST_UNDER_WAY", "FAILURES_IN_A_ROW"):
        monkeypatch.setattr(pools, name, 2)
    seat(Wire.error(401, "invalid_api_key"))
    drafts(*"12345")
    pool = screen_pool(actor=organiser, benchmark=benchmark, pool="imported")
    finish()
    pool.refresh_from_db()
    assert "inconclusive" in pool.notice
    assert states(benchmark).count(State.DRAFT) == 3


def test_a_pool_that_cannot_be_screened_says_why(seat, model, drafts, benchmark, organiser):
    with pytest.raises(InputError, match="panel is empty"):
        preview_pool(benchmark, "imported", None)
    [seated] = seat("0")
    drafts("1")
    screen_pool(actor=organiser, benchmark=benchmark, pool="imported")
    for pool, chosen, message in [
        ("accepted", None, "choose one model"),
        ("accepted", model("other", "0"), "No organiser has approved"),
        ("accepted", model("x:online", "0"), "searches the web"),
        ("accepted", seated, "holds no question"),
        ("imported", None, "already"),
    ]:
        with pytest.raises(InputError, match=message):
            screen_pool(actor=organiser, benchmark=benchmark, pool=pool, model=chosen)


def test_the_command_screens_a_pool_to_its_end(seat, write, administrator, capsys):
    seat("42")
    solved = write(state=State.ACCEPTED)
    write(state=State.ACCEPTED, text="Harder?", answer="7")
    options = {"benchmark": "exam", "pool": "accepted", "model": "m0", "json": True}
    assert screen(Namespace(**options, estimate=False)) == 0
    assert json.loads(capsys.readouterr().out)["solved_uids"] == [solved.uid]


def test_the_ids_that_the_command_prints_cannot_steer_the_terminal(
    seat, write, administrator, stumper
):
    model = seat("42")[0]
    write(state=State.ACCEPTED)
    Question.objects.update(uid="a\x1b[2J")
    assert stumper(f"screen --benchmark exam --model #{model.pk}") == "a[2J\n"


def test_the_funnel_counts_each_question_once_by_category_and_week(
    seat, write, benchmark, contributor
):
    for each in seat("42", "0", first=[0]):
        type(each).objects.filter(pk=each.pk).update(input_price=3, output_price=9)
    question = write()
    screened(question)
    Screening.objects.update(requested_at=datetime(2026, 3, 1, 23, tzinfo=UTC))
    revise(question, text="Harder?", answer="7")
    screened(question)
    submit_question(actor=contributor, question=question)
    Question.objects.update(state=State.ACCEPTED)
    screened(write(text="Easy?", category="Physics"))
    write(text="Never screened.")

    funnel = funnel_of(benchmark)
    counts = [(r.name, r.tries, r.stumped, r.submitted, r.accepted) for r in funnel.by_category]
    assert counts == [("Math", 2, 1, 1, 1), ("Physics", 1, 0, 0, 0)]
    assert (funnel.by_week[0].name, funnel.by_week[0].tries) == ("2026-02-23", 2)
    assert funnel.total.cost == pytest.approx(sum(call.cost for call in Call.objects.all()))
    assert funnel.total.cost > 0
