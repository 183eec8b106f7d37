"""Steps that the tests of reviewing share."""

from curation.access import ROLE_OF_ROUND
from curation.actions.questions import revise_question
from curation.actions.submitting import submit_question
from curation.impartiality import impartial, qualified_reviewers
from curation.models import Question, State
from curation.models.assignments import ReviewPolicy
from reviewers.actions.reviews import submit_review, take_next_question
from stumper.notices.models import Notice
from tests.factories import make_content


def next_for(actor, round_number=1):
    benchmark = actor.memberships.first().benchmark
    return take_next_question(actor=actor, benchmark=benchmark, round_number=round_number)


def eligible_reviewers(question):
    policy = ReviewPolicy.of(question.benchmark)
    qualified = list(qualified_reviewers(policy, ROLE_OF_ROUND.values()))
    return [each for each in qualified if each.pk in impartial(policy, question, [each])]


def notices_to(person):
    return list(Notice.objects.filter(user=person).order_by("pk").values_list("text", flat=True))


def score(assignment, value, feedback="Why.", **more):
    actor = assignment.reviewer
    return submit_review(actor=actor, assignment=assignment, score=value, feedback=feedback, **more)


def state_of(question):
    question.refresh_from_db()
    return question.state


def resubmit(question):
    content, number = make_content(), question.current.number
    revise_question(actor=question.author, question=question, content=content, based_on=number)
    Question.objects.filter(pk=question.pk).update(state=State.STUMPED)
    submit_question(actor=question.author, question=question)
