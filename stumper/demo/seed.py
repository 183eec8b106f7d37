"""Filling the demo site, through the same actions that people use."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import make_password
from django.db import transaction

from curation.actions import questions as writing
from curation.actions.disputes import dispute_verdict
from curation.actions.pools import screen_pool
from curation.actions.releases import seal_release
from curation.actions.screening import choose_models, screen_question, set_limits
from curation.actions.submitting import submit_question
from curation.models import ModelPolicy, Question, State
from curation.screening.results import screening_of
from grading.actions.runs import start_run
from reviewers.actions import audits, credentials, discussion
from reviewers.actions.decisions import decide
from reviewers.actions.ledger import approve_awards
from reviewers.actions.payouts import create_batch, set_payout_details
from reviewers.actions.prizes import set_prize_tiers
from reviewers.actions.reviews import submit_review, take_next_question
from reviewers.actions.rewards import pay_for_reviews
from stumper.accounts.actions.benchmarks import create_benchmark, update_benchmark
from stumper.accounts.actions.members import set_roles
from stumper.accounts.models import Benchmark, Role, User
from stumper.demo.people import PEOPLE, email_of
from stumper.demo.questions import DemoQuestion, load_questions
from stumper.demo.script import JUDGE, PANEL, SKILLS, Script
from stumper.inference.models import Endpoint, ModelConfig
from stumper.notices.actions import set_mail_frequency
from stumper.simulated import simulated_provider
from stumper.worker import SiteWorker

S = State
# Where each question ends up, in the order of the file.
FATES = (
    [S.ACCEPTED] * 22
    + [S.RETIRED, S.REJECTED, S.REJECTED]
    + [S.CHANGES_REQUESTED] * 2
    + [S.AWAITING_APPROVAL] * 2
    + [S.ROUND_2] * 3
    + [S.ROUND_1] * 3
    + [S.STUMPED] * 2
    + [S.TOO_EASY] * 2
    + [S.INCONCLUSIVE, S.WITHDRAWN, S.SCREENING]
    + [S.DRAFT] * 2
)
GUIDELINES = """\
- Ask something that takes graduate-level knowledge, and that a web search does not answer.
- Give one short, exact answer, or five or more choices.
- State every assumption, and the units and precision that you expect.
- Write a rationale that lets a reviewer check the answer in five minutes."""
LATENCY = 1.5


@contextmanager
def demo_site() -> Iterator[None]:
    """Serve the simulated models, and fill the site on its first start."""
    questions = load_questions()
    easy = [q for q, fate in zip(questions, FATES, strict=True) if fate == S.TOO_EASY]
    with simulated_provider(answer=Script(questions, easy), jitter=0.5) as provider:
        Endpoint.objects.filter(is_simulated=True).update(base_url=provider.url)
        if not Benchmark.objects.exists():
            with transaction.atomic():
                Seeder(provider.url).fill(questions)
        provider.options.latency = LATENCY  # Slow enough to watch the answers arrive.
        yield


class Seeder:
    def __init__(self, provider_url: str) -> None:
        self.people = {
            name: User.objects.create(
                name=name,
                email=email_of(name),
                password=make_password(None),
                is_administrator=role == Role.ORGANISER,
            )
            for name, (role, _) in PEOPLE.items()
        }
        for person in self.people.values():
            set_mail_frequency(actor=person, frequency="never")
        self.organiser = actor = self.people["Organiser"]
        self.benchmark = benchmark = create_benchmark(actor=actor, name="Demo exam")
        description = "Sample questions, written by a model, with simulated models and reviews."
        update_benchmark(
            actor=actor, benchmark=benchmark, description=description, guidelines=GUIDELINES
        )
        for name, (role, _) in PEOPLE.items():
            set_roles(actor=actor, benchmark=benchmark, user=self.people[name], roles=[role])
        set_limits(actor=actor, benchmark=benchmark, daily_limit=200, budget=50, unpriced_call=0.25)
        tiers = [(3, 500_000), (10, 50_000)]
        sums = {"pool": 2_500_000, "report_reward": 10_000, "review_pay": 1_500}
        set_prize_tiers(actor=actor, benchmark=benchmark, currency="USD", tiers=tiers, **sums)
        endpoint = Endpoint.objects.create(
            name="Simulated provider", base_url=provider_url, is_simulated=True
        )
        self.models = {
            name: ModelConfig.objects.create(
                endpoint=endpoint, model_id=name, sees_images=True, input_price=2, output_price=8
            )
            for name in SKILLS
        }

    def fill(self, questions: list[DemoQuestion]) -> None:
        authors = (self.people["Contributor A"], self.people["Contributor B"])
        stories = []
        for number, (sample, fate) in enumerate(zip(questions, FATES, strict=True)):
            author = authors[number % 2]
            question = writing.create_question(
                actor=author, benchmark=self.benchmark, content=sample.content
            )
            stories.append((author, question, sample, fate))
            if fate == S.INCONCLUSIVE:  # There is no panel yet.
                screen_question(actor=author, question=question)
        choose_models(
            actor=self.organiser,
            benchmark=self.benchmark,
            panel=[self.models[name] for name in PANEL],
            ask_first=[self.models[PANEL[0]]],
            judge=self.models[JUDGE],
            for_runs=self.models.values(),
        )
        for author, question, _, fate in stories:
            if fate not in (S.DRAFT, S.INCONCLUSIVE, S.SCREENING):
                screen_question(actor=author, question=question)
        SiteWorker().run(until_idle=True)
        for author, question, sample, fate in stories:
            self.review(author, question, sample.feedback, fate)
        self.look_again(next(q for _, q, _, fate in stories if fate == S.TOO_EASY))
        self.discuss()
        self.audit()
        self.release()
        self.pay_reviewers()
        for author, question, _, fate in stories:
            if fate == S.SCREENING:
                screen_question(actor=author, question=question)

    def review(self, author: User, question: Question, feedback: str, fate: State) -> None:
        if fate == S.WITHDRAWN:
            writing.withdraw_question(actor=author, question=question)
        if fate not in FATES[: FATES.index(S.STUMPED)]:
            return
        submit_question(actor=author, question=question)
        if fate == S.ROUND_1:
            return
        poor = {
            S.REJECTED: (0, "This is too close to a well-known textbook exercise."),
            S.CHANGES_REQUESTED: (2, "Please say in what form you expect the answer."),
        }
        self.score("Reviewer", 1, *poor.get(fate, (3 + question.pk % 3, feedback)))
        if fate in (*poor, S.ROUND_2):
            return
        self.score("Senior reviewer", 2, 6 if question.pk % 5 == 0 else 5, "")
        if fate != S.AWAITING_APPROVAL:
            decide(actor=self.organiser, question=question, outcome=S.ACCEPTED, revision=1)
        if fate == S.RETIRED:
            why = "The answer can now be found by a web search."
            decide(actor=self.organiser, question=question, outcome=fate, revision=1, message=why)

    def score(self, name: str, round_number: int, score: int, feedback: str) -> None:
        actor = self.people[name]
        taken = take_next_question(actor=actor, benchmark=self.benchmark, round_number=round_number)
        assert taken
        submit_review(
            actor=actor,
            assignment=taken,
            score=score,
            feedback=feedback,
            is_verified=taken.pk % 3 > 0,
        )

    def look_again(self, too_easy: Question) -> None:
        """A dispute for the organiser, and a new model's go at the accepted questions."""
        assert too_easy.author
        dispute_verdict(
            actor=too_easy.author,
            question=too_easy,
            attempt=screening_of(too_easy.current)["attempts"][0],
            reason="The answer matches my key, but I think that the model was guessing.",
        )
        model = self.models["sim-rival"]
        screen_pool(actor=self.organiser, benchmark=self.benchmark, pool="accepted", model=model)

    def pay_reviewers(self) -> None:
        actor, benchmark = self.organiser, self.benchmark
        for name in ("Reviewer", "Senior reviewer", "Contributor B"):
            person = self.people[name]
            set_payout_details(
                actor=person, benchmark=benchmark, method="paypal", recipient=person.email
            )
        pay_for_reviews(actor=actor, benchmark=benchmark)
        approve_awards(actor=actor, benchmark=benchmark)
        create_batch(actor=actor, benchmark=benchmark, method="paypal")

    def discuss(self) -> None:
        senior, benchmark = self.people["Senior reviewer"], self.benchmark
        degree, subjects = "PhD in physics (simulated)", "physics, mathematics"
        credentials.state_credentials(
            actor=senior, benchmark=benchmark, degree=degree, subjects=subjects, affiliation=""
        )
        stated = benchmark.credentials.get()
        credentials.confirm_credentials(
            actor=self.organiser, credentials=stated, shown=credentials.statement_of(stated)
        )
        for question in benchmark.questions.filter(state=S.ROUND_2):
            given = question.current.assignments.get()
            asked = "Would an equivalent form of the answer be accepted?"
            discussion.comment_as_reviewer(actor=given.reviewer, assignment=given, text=asked)
            assert question.author
            discussion.comment_on_question(
                actor=question.author, question=question, text="Yes, any equivalent form."
            )

    def audit(self) -> None:
        audit = audits.start_audit(actor=self.organiser, benchmark=self.benchmark, seed=1, size=10)
        turns = (
            (audits.give_finding, "I think that the question can be read in a second way."),
            (audits.answer_objection, "Only one reading fits the stated assumptions."),
            (audits.give_final_word, "I have read it again."),
        )
        stories = [[True]] * 5 + [[False], [False, False], [False, False, True]]
        for case, story in zip(audit.cases.order_by("pk"), stories, strict=False):
            auditor, author = (
                User.objects.get(pk=case.auditor_id or 0),
                case.revision.question.author,
            )
            assert author
            for (act, text), actor, agrees in zip(
                turns, (auditor, author, auditor), story, strict=False
            ):
                act(actor=actor, case=case, agrees=agrees, text="" if agrees else text)

    def release(self) -> None:
        release = seal_release(actor=self.organiser, benchmark=self.benchmark, name="v1")
        judge = ModelPolicy.of(self.benchmark).judge
        for name in ("sim-large", "sim-next"):
            model = self.models[name]
            start_run(actor=self.people["Researcher"], release=release, model=model, judge=judge)
        SiteWorker().run(until_idle=True)
