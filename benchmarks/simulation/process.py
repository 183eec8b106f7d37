"""The call for questions, from the first draft to the prizes."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from curation.actions.coauthors import accept_invitation, set_coauthor
from curation.actions.questions import create_question, revise_question
from curation.actions.submitting import submit_question
from curation.content import Content
from curation.models import Assignment, Question, State
from curation.transitions import move
from reviewers.access.pool import open_assignments
from reviewers.actions.assigning import assign_in_bulk
from reviewers.actions.credentials import declare_conflict
from reviewers.actions.decisions import decide_in_bulk
from reviewers.actions.prizes import award_prizes, set_prize_tiers
from reviewers.actions.reviews import (
    decline_assignment,
    set_review_policy,
    submit_review,
    take_next_question,
)
from reviewers.allocation import Allocation
from reviewers.correction import round_1_scores
from reviewers.models import PrizePlan, Review
from reviewers.ranking import fingerprint, ranking
from stumper.errors import InputError

from .invariants import violations
from .world import SECRET, World

# The organiser asks for more reviews as the call goes on: each number's share of the questions.
WAVES = {1: 0.7, 2: 0.2, 3: 0.1}
PASSED_ON, REVISED, ACCEPTED = 0.03, 0.05, 0.2
MOST_OPEN = 50


def simulate(questions: int, seed: int, lean: float) -> dict[str, Any]:
    started = time.monotonic()
    call = Call(World(questions, seed, lean))
    call.run()
    with call.phase("checks"):
        broken = violations(call.world)
    for violation in broken[:50]:
        print(f"Violation: {violation}", file=sys.stderr)
    return {
        **figures(call.world),
        "violations": len(broken),
        "seconds": round(time.monotonic() - started, 1),
        "cpu_seconds": {name: round(seconds, 1) for name, seconds in call.cpu_seconds.items()},
    }


def figures(world: World) -> dict[str, Any]:
    benchmark, places = world.benchmark, sum(places for places, _ in world.tiers)
    best = set(sorted(world.truths, key=lambda pk: -world.truths[pk].quality)[:places])
    scores = round_1_scores(benchmark)
    by_raw = sorted(scores, key=lambda pk: (-scores[pk].raw, pk))
    by_corrected = sorted(scores, key=lambda pk: (-round(scores[pk].corrected, 6), pk))
    winners = set(benchmark.awards.values_list("question", flat=True))
    dollars, cents = divmod(sum(benchmark.awards.values_list("amount", flat=True)), 100)
    return {
        "questions": benchmark.questions.count(),
        "contributors": len(world.contributors),
        "reviewers": sum(map(len, world.reviewers.values())),
        "reviews": Review.objects.count(),
        "accepted": benchmark.questions.filter(state=State.ACCEPTED).count(),
        "prizes": len(winners),
        "awarded": dollars + cents / 100 if cents else dollars,
        "top_found_raw": len(best.intersection(by_raw[:places])),
        "top_found_corrected": len(best.intersection(by_corrected[:places])),
        "top_found_by_prizes": len(best & winners),
    }


class Call:
    def __init__(self, world: World) -> None:
        self.world, self.random = world, world.random
        self.organiser: dict[str, Any] = {"actor": world.organiser, "benchmark": world.benchmark}
        self.cpu_seconds: dict[str, float] = {}
        self.contents: dict[int, Content] = {}
        self.passed_on: set[int] = set()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        self.cpu_seconds[name] = self.cpu_seconds.get(name, 0) + time.process_time() - started

    def run(self) -> None:
        waves = Counter(self.random.choices([*WAVES], [*WAVES.values()], k=self.world.size))
        self.set_up()
        for reviews, count in sorted(waves.items()):
            print(f"Round 1: {count} questions, {reviews} to review each", file=sys.stderr)
            set_review_policy(**self.organiser, round_1_reviews=reviews)
            with self.phase("writing"):
                written = [self.write(reviews) for _ in range(count)]
            self.submit(written)
            self.review(1)
            with self.phase("writing"):
                revised = self.revise_some(written)
            self.submit(revised)
            self.review(1)
        print("Round 2, decisions and prizes", file=sys.stderr)
        self.review(2)
        with self.phase("deciding"):
            self.decide()
        with self.phase("awarding"):
            self.award()

    def set_up(self) -> None:
        world = self.world
        set_prize_tiers(**self.organiser, currency="USD", tiers=world.tiers)
        parties = self.random.sample(world.contributors, len(world.reviewers[1]))
        for reviewer, party in zip(world.reviewers[1], parties, strict=True):
            declare_conflict(actor=reviewer, benchmark=world.benchmark, party=party.email)
            world.conflicts.add((reviewer.pk, party.pk))

    def write(self, reviews_needed: int) -> Question:
        truth, number = self.world.invent_question(reviews_needed), len(self.contents) + 1
        content = Content(
            text=f"What is the {SECRET} number {number}?",
            answer=str(number),
            rationale=f"The {SECRET} reason.",
            subject=truth.subject.name,
            category=truth.subject.category,
        )
        author = truth.authors[0]
        question = create_question(actor=author, benchmark=self.world.benchmark, content=content)
        for coauthor, share in zip(truth.authors[1:], truth.shares[1:], strict=True):
            set_coauthor(actor=author, question=question, email=coauthor.email, share=share)
            accept_invitation(actor=coauthor, invitation=question.invitations.get())
        self.world.truths[question.pk], self.contents[question.pk] = truth, content
        return question

    def revise_some(self, questions: list[Question]) -> list[Question]:
        sent_back = self.world.benchmark.questions.filter(state=State.CHANGES_REQUESTED)
        ids = set(sent_back.values_list("pk", flat=True))
        chosen = [each for each in questions if each.pk in ids and self.random.random() < REVISED]
        for question in chosen:
            truth, content = self.world.truths[question.pk], self.contents[question.pk]
            truth.quality += 0.5
            better = replace(content, text=f"{content.text} Give an integer.")
            revise_question(actor=truth.authors[0], question=question, content=better, based_on=1)
        return chosen

    def submit(self, questions: list[Question]) -> None:
        """The simulation is of review, so every question is taken to have stumped the models."""
        with self.phase("submitting"):
            for question in questions:
                move(question, State.SCREENING, None)
                move(question, State.STUMPED, None)
                submit_question(actor=self.world.truths[question.pk].authors[0], question=question)

    def review(self, round_number: int) -> None:
        """Reviewers each take a next question, and the organiser shares out the rest."""
        benchmark = self.world.benchmark
        with self.phase("next question"):
            for reviewer in self.world.reviewers[round_number]:
                take_next_question(actor=reviewer, benchmark=benchmark, round_number=round_number)
        held = open_assignments(benchmark).select_related(
            "reviewer", "revision__question__benchmark"
        )
        while self.assign(round_number, False) or held.exists() or self.assign(round_number, True):
            with self.phase("reviewing"):
                for assignment in held.order_by("pk"):
                    self.respond(assignment)

    def assign(self, round_number: int, goes_outside_fields: bool) -> int:
        with self.phase("assigning"):
            allocation = Allocation(self.world.organiser, self.world.benchmark, round_number)
            proposal = allocation.propose(MOST_OPEN, goes_outside_fields)
            pairs = [(match.revision_id, match.reviewer_id) for match in proposal]
            return len(pairs) and assign_in_bulk(
                **self.organiser, round_number=round_number, pairs=pairs
            )

    def respond(self, assignment: Assignment) -> None:
        actor, pk = assignment.reviewer, assignment.revision.question_id
        if assignment.round == 1 and pk not in self.passed_on and self.random.random() < PASSED_ON:
            self.passed_on.add(pk)
            if self.random.random() < 0.5:
                decline_assignment(actor=actor, assignment=assignment)
            else:
                submit_review(actor=actor, assignment=assignment, score=None)
            return
        truth = self.world.truths[pk]
        score = self.world.score(truth, actor, assignment.round)
        truth.scores.setdefault((assignment.revision.number, assignment.round), []).append(score)
        submit_review(actor=actor, assignment=assignment, score=score, feedback=SECRET)

    def decide(self) -> None:
        """Accept a fifth of all questions, as HLE did, by round 2's category."""
        waiting = self.world.benchmark.questions.filter(state=State.AWAITING_APPROVAL)
        shown = list(waiting.order_by("pk").values_list("pk", "current__number"))
        shown.sort(key=lambda each: -self.world.truths[each[0]].scores[each[1], 2][0])
        room = max(2, round(ACCEPTED * self.world.size))
        for outcome, some in ((State.ACCEPTED, shown[:room]), (State.REJECTED, shown[room:])):
            if some:
                decide_in_bulk(**self.organiser, shown=some, outcome=outcome, message=SECRET)

    def award(self) -> None:
        plan = PrizePlan.of(self.world.benchmark)
        if places := ranking(plan):
            shown = fingerprint(plan, places)
            award_prizes(**self.organiser, shown=shown)
            with suppress(InputError):  # A second click. The invariants see if it paid twice.
                award_prizes(**self.organiser, shown=shown)
