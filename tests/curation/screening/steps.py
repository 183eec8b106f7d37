"""Unless a test says otherwise, a question has the key 42, or choice A."""

from curation.actions.questions import revise_question
from curation.actions.screening import screen_question, set_limits, settle_screenings
from curation.models import Screening
from curation.screening.results import screening_of
from tests.factories import make_content, work

ASKED = {"text": "How many?", "answer": "42", "rationale": "A secret rationale."}
CHOICE = {"choices": ("one", "two", "three", "four", "five"), "answer": "A"}


def finish():
    while settle_screenings() or Screening.objects.filter(outcome="").exists():
        work()


def screened(question):
    screen_question(actor=question.author, question=question)
    finish()
    question.refresh_from_db()
    return question.state


def revise(question, **changes):
    content, number = make_content(**ASKED | changes), question.current.number
    revise_question(actor=question.author, question=question, content=content, based_on=number)


def latest(question):
    return screening_of(question.current)["screening"]


def asked(provider):
    return [request["model"] for request in provider.requests]


def limit(organiser, benchmark, **limits):
    usual = {"daily_limit": 100, "budget": 100, "unpriced_call": 1}
    set_limits(actor=organiser, benchmark=benchmark, **usual | limits)
