"""What each person may read of a question's review. Nothing else reaches a page."""

from dataclasses import dataclass, field
from datetime import datetime
from string import ascii_uppercase

from django.db.models import Q

from curation.access import ROLE_OF_ROUND
from curation.models import Assignment, Question, Revision
from curation.models.assignments import ROUNDS, ReviewPolicy
from reviewers.access.pool import STATE_OF_ROUND
from reviewers.models.reviews import Comment, Review, Solution
from stumper.accounts.access import roles_of
from stumper.accounts.models import User

Status, Voice = Assignment.Status, Comment.Voice


@dataclass(frozen=True)
class ShownReview:
    who: str
    round: int
    revision: Revision
    score: int | None
    label: str
    is_verified: bool
    feedback: str
    note: str


@dataclass(frozen=True)
class ShownSolution:
    who: str
    revision_number: int
    answer: str
    matches: bool | None


@dataclass(frozen=True)
class ShownComment:
    who: str
    text: str
    is_private: bool
    at: datetime


@dataclass(frozen=True)
class Dossier:
    reviews: list[ShownReview] = field(default_factory=list)  # Newest first.
    solutions: list[ShownSolution] = field(default_factory=list)
    comments: list[ShownComment] = field(default_factory=list)
    author: str = ""  # Empty unless the reader may know.


def dossier_for(user: User, question: Question) -> Dossier:
    """For an author or an organiser. A round in progress is hidden from those in it."""
    is_author = user.pk in question.author_ids
    reviews, comments = Q(), Q(is_private=False) if is_author else Q()
    for number, state in STATE_OF_ROUND.items():
        if question.state != state:
            continue
        this_round = Q(assignment__revision=question.current_id, assignment__round=number)
        if is_author:
            reviews = ~this_round
        elif _may_yet_review(user, question, number):
            reviews = ~this_round
            comments = Q(writer=user) | ~Q(revision=question.current_id, voice=number)
    return _dossier(
        _Names(user, question, is_told=not is_author),
        reviews,
        comments,
        sees_notes=not is_author,
        sees_solutions=not is_author,
    )


def _may_yet_review(user: User, question: Question, round_number: int) -> bool:
    mine = user.assignments.filter(revision=question.current_id)
    return (
        ROLE_OF_ROUND[round_number] in roles_of(user, question.benchmark)
        and not mine.exclude(status__in=[Status.OPEN, Status.LAPSED]).exists()
    )


def dossier_beside(assignment: Assignment) -> Dossier:
    """A reviewer reads the others once their own review is in and, in round 2, all of round 1."""
    if assignment.is_key_hidden:
        return Dossier()
    reader, revision = assignment.reviewer, assignment.revision
    mine = reader.assignments.filter(revision__question=revision.question_id, round__in=ROUNDS)
    reviews = Q(assignment__reviewer=reader)
    for done in mine.filter(status__in=[Status.SCORED, Status.UNSURE]):
        reviews |= Q(assignment__revision=done.revision_id, assignment__round__lte=done.round)
    if assignment.round == 2:
        reviews |= Q(assignment__round=1)
    return _dossier(
        _Names(reader, revision.question, is_told=False),
        reviews & Q(assignment__revision__number__lte=revision.number),
        comments_beside(assignment),
        sees_notes=assignment.round == 2,
        sees_solutions=True,
    )


def comments_beside(assignment: Assignment) -> Q:
    """Other reviewers' opinions wait, as their reviews do."""
    done = assignment.reviewer.assignments.filter(status__in=[Status.SCORED, Status.UNSURE])
    visible = (
        Q(writer=assignment.reviewer_id)
        | Q(voice__in=[Voice.AUTHOR, Voice.ORGANISER])
        | Q(revision__in=done.values("revision"))
    )
    if assignment.round == 2:
        visible |= Q(voice=Voice.ROUND_1)
    return visible & Q(revision__number__lte=assignment.revision.number)


class _Names:
    """What one reader may call the people around one question."""

    def __init__(self, reader: User, question: Question, is_told: bool) -> None:
        self.reader, self.question = reader, question
        since = ReviewPolicy.of(question.benchmark).shows_names_since
        self.are_open = is_told or bool(
            since and not question.revisions.filter(created_at__lt=since).exists()
        )
        given = Assignment.objects.filter(revision__question=question, round__in=ROUNDS)
        self.reviewers = [*dict.fromkeys(given.order_by("pk").values_list("reviewer", flat=True))]

    def of(self, person: User, voice: int) -> str:
        if person == self.reader:
            return "You"
        role = self._letter(person) if voice in ROUNDS else Voice(voice).label
        return f"{person.name} ({role})" if self.are_open else role

    def _letter(self, reviewer: User) -> str:
        laps, place = divmod(self.reviewers.index(reviewer.pk), len(ascii_uppercase))
        return f"Reviewer {ascii_uppercase[place] * (laps + 1)}"


def _dossier(
    names: _Names, reviews: Q, comments: Q, *, sees_notes: bool, sees_solutions: bool
) -> Dossier:
    question = names.question
    reviews &= Q(assignment__revision__question=question, assignment__round__in=ROUNDS)
    related = ("assignment__reviewer", "assignment__revision")
    dossier = Dossier(author=question.author_name if names.are_open else "")
    for review in Review.objects.filter(reviews).select_related(*related).order_by("-pk"):
        given = review.assignment
        dossier.reviews.append(
            ShownReview(
                who=names.of(given.reviewer, given.round),
                round=given.round,
                revision=given.revision,
                score=review.score,
                label=review.label,
                is_verified=review.is_verified,
                feedback=review.feedback,
                note=review.note if sees_notes or given.reviewer == names.reader else "",
            )
        )
    if sees_solutions:
        for solved in Solution.objects.filter(reviews).select_related(*related).order_by("-pk"):
            given = solved.assignment
            who, number = names.of(given.reviewer, given.round), given.revision.number
            dossier.solutions.append(ShownSolution(who, number, solved.answer, solved.matches))
    thread = Comment.objects.filter(comments, revision__question=question).select_related("writer")
    for said in thread.order_by("pk"):
        who = names.of(said.writer, said.voice)
        dossier.comments.append(ShownComment(who, said.text, said.is_private, said.at))
    return dossier
