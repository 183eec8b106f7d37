"""Filling the demo site, through the same actions that people use."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.timezone import now

from curation.actions import questions as writing
from curation.actions.amendments import retire_question
from curation.actions.call import accept_terms, set_call
from curation.actions.coauthors import accept_invitation, set_coauthor
from curation.actions.screening import choose_models, screen_question, set_limits
from curation.actions.submitting import submit_question
from curation.call import standing_of
from curation.models import Question, State
from grading.retrieval.models import Ranker
from reviewers.actions.decisions import decide
from reviewers.actions.prizes import set_prize_tiers
from reviewers.actions.reviews import submit_review, take_next_question
from stumper.accounts.actions.benchmarks import create_benchmark, update_benchmark
from stumper.accounts.actions.members import set_roles
from stumper.accounts.models import Benchmark, Role, User
from stumper.demo import retrieval
from stumper.demo.episodes import EPISODES
from stumper.demo.people import PEOPLE, Cast, email_of
from stumper.demo.questions import DemoQuestion, load_questions
from stumper.demo.releases import release_and_run
from stumper.demo.script import JUDGE, MODELS, PANEL, Script
from stumper.inference.models import Endpoint, ModelConfig
from stumper.notices.actions import set_mail_frequency
from stumper.notices.models import Notice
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
TERMS = "You wrote the question, and you license it under CC BY 4.0 if it is accepted."
CALL = timedelta(days=365)
LATENCY = 1.5


@contextmanager
def demo_site() -> Iterator[None]:
    """Serve the simulated models, and fill the site on its first start."""
    questions = load_questions()
    easy = [q for q, fate in zip(questions, FATES, strict=True) if fate == S.TOO_EASY]
    script = Script(questions, easy)
    with simulated_provider(answer=script.answer, turn=script.turn, jitter=0.5) as provider:
        # The provider has another port at each start.
        Endpoint.objects.filter(is_simulated=True).update(base_url=provider.url)
        Ranker.objects.filter(endpoint__is_simulated=True).update(base_url=provider.url)
        if not Benchmark.objects.exists():
            with transaction.atomic():
                Seeder(provider.url).fill(questions)
                # Urgent notices would be printed as mail, and push the link off the screen.
                Notice.objects.update(mail_due_at=None)
            retrieval.finish_runs()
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
        set_call(actor=actor, benchmark=benchmark, deadline=now() + CALL, terms=TERMS)
        for person in self.people.values():
            shown = standing_of(person, benchmark).fingerprint
            accept_terms(actor=person, benchmark=benchmark, shown=shown)
        set_limits(actor=actor, benchmark=benchmark, daily_limit=200, budget=50, unpriced_call=0.25)
        tiers = [(3, 500_000), (10, 50_000)]
        sums = {"pool": 2_500_000, "report_reward": 10_000, "review_pay": 1_500}
        set_prize_tiers(actor=actor, benchmark=benchmark, currency="USD", tiers=tiers, **sums)
        endpoint = Endpoint.objects.create(
            name="Simulated provider", base_url=provider_url, is_simulated=True
        )
        self.models = {
            name: ModelConfig.objects.create(
                endpoint=endpoint,
                model_id=name,
                sees_images=True,
                input_price=model.price,
                output_price=4 * model.price,
                released_on=model.released_on,
                training_cutoff=model.training_cutoff,
            )
            for name, model in MODELS.items()
        }

    def fill(self, questions: list[DemoQuestion]) -> None:
        authors = (self.people["Contributor A"], self.people["Contributor B"])
        stories = []
        for number, (sample, fate) in enumerate(zip(questions, FATES, strict=True)):
            author = authors[number % 2]
            question = writing.create_question(
                actor=author, benchmark=self.benchmark, content=sample.content
            )
            if number == 1:
                set_coauthor(actor=author, question=question, email=authors[0].email, share=30)
                accept_invitation(actor=authors[0], invitation=question.invitations.get())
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
        for episode in (*EPISODES, release_and_run, retrieval.start_benchmark):
            episode(Cast(self.benchmark, self.people, self.models))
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
            retire_question(actor=self.organiser, question=question, reason=why)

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
