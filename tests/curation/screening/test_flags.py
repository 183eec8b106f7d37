import pytest
from django.urls import reverse

from curation.actions.submitting import submit_question
from curation.models import Assignment, Screening, State
from curation.screening.agreement import Answer, agreement_against_key
from curation.screening.results import panel_jobs, screening_of
from stumper.accounts.models import Role
from stumper.notices.models import Notice
from stumper.simulated import Wire
from tests.curation.screening.steps import ASKED, CHOICE, asked, latest, revise, screened
from tests.factories import make_member, make_question

LONG = "How many distinct groups of order 96 have a trivial centre and a normal Sylow subgroup?"


@pytest.mark.parametrize(
    ("answers", "agreed"),
    [
        ("a=7 b=7.0", "7"),
        ("a=7 b=7 c=8 d=9", "7"),
        ("a=7 b=7 c=8 d=9 e=10", None),
        ("a=7 a=7 b=8", None),
        ("a=7 b=7 c=42 d=42", None),
        ("a=42 b=42", None),
        ("a= b=", None),
    ],
)
def test_a_key_is_suspect_when_different_models_agree_against_it(answers, agreed):
    pairs = [each.split("=") for each in answers.split()]
    found = agreement_against_key([Answer(model, text, text == "42") for model, text in pairs])
    assert (found and found.answer) == agreed


def test_a_suspect_key_is_told_to_the_author_and_still_passes(seat, write, contributor):
    seat("B", "(B) two")
    question = write(**CHOICE)
    assert screened(question) == State.STUMPED
    assert "2 of 2 models agree" in latest(question).flags["suspect_key"]
    assert "flag" in Notice.objects.get(user=contributor).text


@pytest.mark.parametrize(
    "text",
    ["How  many ?", "HOW MANY?", "How\u200b many?", "How *many*.", "\nHow\u00a0many"],
)
def test_a_trivial_edit_buys_no_new_roll(seat, write, replies, provider, text):
    seat("42")
    question = write()
    screened(question)
    replies["m0"] = "Answer: 41"
    revise(question, text=text)
    assert screened(question) == screened(write(text=f"{text} ", answer="42.0")) == State.TOO_EASY
    assert asked(provider) == ["m0"]


def test_a_change_of_case_that_changes_the_key_is_asked_afresh(seat, write, replies):
    seat("59")
    question = write(text="Give the molar mass of Co.", answer="59")
    screened(question)
    replies["m0"] = "Answer: 28"
    revise(question, text="Give the molar mass of CO.", answer="28")
    assert screened(question) == State.TOO_EASY


def test_rolling_under_dummy_keys_cannot_lose_a_right_answer(seat, write, replies):
    seat("42")
    question = write(answer="1")
    screened(question)
    replies["m0"] = "Answer: 41"
    revise(question, text="how many?", answer="2")
    screened(question)
    revise(question, text="how many?")
    assert screened(question) == State.TOO_EASY


@pytest.mark.parametrize(
    ("before", "after", "is_flagged"),
    [
        ({}, {"answer": "43"}, True),
        ({"answer": "43", "tolerance": 0.1}, {"answer": "43"}, True),
        ({"answer": "7"}, {"answer": "43"}, False),
    ],
)
def test_a_key_changed_away_from_a_models_answer_is_flagged_and_costs_no_call(
    seat, write, provider, before, after, is_flagged
):
    seat("42", judge=False)
    question = write(**before)
    screened(question)
    revise(question, **after)
    assert screened(question) == State.STUMPED
    assert ("key_changed" in latest(question).flags) == is_flagged
    assert asked(provider) == ["m0"]


def test_a_copy_carries_the_tries_of_what_it_copies(seat, write, replies):
    seat("42")
    first = write(text="An early draft.")
    screened(first)
    revise(first, text=LONG)
    screened(first)
    screened(write(text="Something else entirely."))
    replies["m0"] = "Answer: 41"
    copy = write(text=LONG.replace("How many", "Count how many"))
    screened(copy)
    revise(copy, text="Rewritten beyond recognition.")
    screened(copy)
    tries = screening_of(copy.current)["screened"]["tries"]
    assert [each.outcome for each in tries] == [State.TOO_EASY, State.TOO_EASY, State.STUMPED]


def test_a_reviewer_sees_flags_and_anyones_tries_but_no_author(
    seat, write, client, benchmark, contributor, reviewer
):
    seat("41", "41")
    other = make_member(benchmark, Role.CONTRIBUTOR)
    screened(make_question(benchmark, other, **ASKED | {"answer": "41"}))
    question = write()
    screened(question)
    submit_question(actor=contributor, question=question)

    client.force_login(contributor)
    page = client.get(reverse("question", args=["exam", question.pk])).text
    assert "Suspect key" in page and "first try" in page and "Key changed" not in page

    assignment, _ = Assignment.objects.get_or_create(
        revision=question.current, reviewer=reviewer, round=1
    )
    client.force_login(reviewer)
    page = client.get(reverse("review", args=["exam", assignment.pk])).text
    assert "Suspect key" in page and "This is try 2" in page and "as another question" in page
    assert not any(each in page for each in (contributor.name, other.name, "Dispute this"))


@pytest.mark.parametrize(
    ("found", "read", "flags"),
    [
        ("42", "42", {"searchable"}),
        ("40", "24", {"key_against_rationale"}),
        (Wire.error(404, "model_not_found"), Wire.error(404, "model_not_found"), set()),
    ],
)
def test_the_search_and_key_checks_flag_and_never_decide(
    seat, model, write, provider, found, read, flags
):
    searcher = model("finder:online", found)
    seat("41", searcher=searcher, key_checker=model("reader", read), web_search=True)
    question = write()
    assert screened(question) == State.STUMPED
    assert latest(question).flags.keys() == flags
    assert [job.model.model_id for job in panel_jobs(Screening.objects.all())] == ["m0"]
    sent = {request["model"]: str(request["messages"]) for request in provider.requests}
    assert [name for name in sent if "secret rationale" in sent[name]] == ["reader"]
    assert "42" not in sent["reader"]


def test_a_question_that_is_too_easy_goes_to_neither_check(seat, model, write, provider):
    searcher = model("finder:online", "42")
    seat("42", searcher=searcher, key_checker=model("reader", "42"), web_search=True)
    assert (screened(write()), asked(provider)) == (State.TOO_EASY, ["m0"])


def test_a_kept_reply_does_not_give_away_that_someone_else_asked(seat, write, benchmark):
    def is_told(question):
        screened(question)
        return screening_of(question.current)["screened"]["rows"][0]["is_reused"]

    seat("41")
    assert not is_told(make_question(benchmark, make_member(benchmark, Role.CONTRIBUTOR), **ASKED))
    question = write()
    assert not is_told(question)
    revise(question, answer="43")
    assert is_told(question)
