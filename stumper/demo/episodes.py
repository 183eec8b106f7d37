"""What happens on the demo site once its questions have been through review."""

from curation.actions import questions as writing
from curation.actions.disputes import dispute_verdict
from curation.actions.pools import screen_pool
from curation.content import Content
from curation.models import State
from curation.screening.results import screening_of
from reviewers.actions import audits, credentials, discussion
from reviewers.actions.ledger import approve_awards
from reviewers.actions.payouts import create_batch, set_payout_details
from reviewers.actions.rewards import pay_for_reviews
from stumper.accounts.models import User
from stumper.demo.people import Cast


def look_again(cast: Cast) -> None:
    """A dispute for the organiser, and a new model's go at the accepted questions."""
    too_easy = cast.benchmark.questions.filter(state=State.TOO_EASY).earliest("pk")
    assert too_easy.author
    dispute_verdict(
        actor=too_easy.author,
        question=too_easy,
        attempt=screening_of(too_easy.current)["attempts"][0],
        reason="The answer matches my key, but I think that the model was guessing.",
    )
    model = cast.models["sim-rival"]
    screen_pool(actor=cast.organiser, benchmark=cast.benchmark, pool="accepted", model=model)


def revise(cast: Cast) -> None:
    """An author answers feedback, and also saves the new text as a near-duplicate."""
    question = cast.benchmark.questions.filter(state=State.CHANGES_REQUESTED).latest("pk")
    first, author = question.current, question.author
    assert author
    names = ("answer", "choices", "rationale", "subject", "category")
    content = Content(
        text=f"{first.text} Give the answer alone.",
        **{name: getattr(first, name) for name in names},
    )
    writing.revise_question(actor=author, question=question, content=content, based_on=1)
    writing.create_question(actor=author, benchmark=cast.benchmark, content=content)


def pay_reviewers(cast: Cast) -> None:
    actor, benchmark = cast.organiser, cast.benchmark
    for name in ("Reviewer", "Senior reviewer", "Contributor B"):
        person = cast.people[name]
        set_payout_details(
            actor=person, benchmark=benchmark, method="paypal", recipient=person.email
        )
    pay_for_reviews(actor=actor, benchmark=benchmark)
    approve_awards(actor=actor, benchmark=benchmark)
    create_batch(actor=actor, benchmark=benchmark, method="paypal")


def discuss(cast: Cast) -> None:
    senior, benchmark = cast.people["Senior reviewer"], cast.benchmark
    degree, subjects = "PhD in physics (simulated)", "physics, mathematics"
    credentials.state_credentials(
        actor=senior, benchmark=benchmark, degree=degree, subjects=subjects, affiliation=""
    )
    stated = benchmark.credentials.get()
    credentials.confirm_credentials(
        actor=cast.organiser, credentials=stated, shown=credentials.statement_of(stated)
    )
    for question in benchmark.questions.filter(state=State.ROUND_2):
        given = question.current.assignments.get()
        asked = "Would an equivalent form of the answer be accepted?"
        discussion.comment_as_reviewer(actor=given.reviewer, assignment=given, text=asked)
        assert question.author
        discussion.comment_on_question(
            actor=question.author, question=question, text="Yes, any equivalent form."
        )


def audit(cast: Cast) -> None:
    audit = audits.start_audit(actor=cast.organiser, benchmark=cast.benchmark, seed=1, size=10)
    turns = (
        (audits.give_finding, "I think that the question can be read in a second way."),
        (audits.answer_objection, "Only one reading fits the stated assumptions."),
        (audits.give_final_word, "I have read it again."),
    )
    stories = [[True]] * 5 + [[False], [False, False], [False, False, True]]
    for case, story in zip(audit.cases.order_by("pk"), stories, strict=False):
        auditor = User.objects.get(pk=case.auditor_id or 0)
        author = case.revision.question.author
        assert author
        for (act, text), actor, agrees in zip(
            turns, (auditor, author, auditor), story, strict=False
        ):
            act(actor=actor, case=case, agrees=agrees, text="" if agrees else text)


EPISODES = (revise, look_again, discuss, audit, pay_reviewers)
