"""The thread in which a question's authors, reviewers and organisers talk."""

from django.db import transaction
from django.db.models import QuerySet

from curation.access import get_question_for
from curation.models import Assignment, Question, Revision
from curation.models.assignments import ROUNDS
from reviewers.access.reviews import comments_beside
from reviewers.actions.reviews import ENDED, hold
from reviewers.models.reviews import Comment
from stumper.accounts.access import organiser_ids
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.notices.actions import notify

Status, Voice = Assignment.Status, Comment.Voice


@transaction.atomic
def comment_on_question(
    *, actor: User, question: Question, text: str, is_private: bool = False
) -> Comment:
    """As an author or an organiser, to those who had the question last."""
    get_question_for(actor, question.benchmark, question.pk)
    is_author = actor.pk in question.author_ids
    if is_author and is_private:
        raise InputError("An author's comments are open to all in the discussion.")
    reviewed = question.revisions.filter(assignments__round__in=ROUNDS).order_by("number").last()
    voice = Voice.AUTHOR if is_author else Voice.ORGANISER
    return _post(actor, reviewed or question.current, voice, text, is_private)


@transaction.atomic
def comment_as_reviewer(
    *, actor: User, assignment: Assignment, text: str, is_private: bool = False
) -> Comment:
    hold(actor, assignment)
    if not _taking_part(assignment.revision).filter(pk=assignment.pk).exists():
        raise InputError("Give your own answer first." if assignment.is_key_hidden else ENDED)
    return _post(actor, assignment.revision, assignment.round, text, is_private)


def _taking_part(revision: Revision) -> QuerySet[Assignment]:
    given = revision.assignments.filter(round__in=ROUNDS, is_key_hidden=False)
    return given.exclude(status__in=[Status.DECLINED, Status.LAPSED])


def _post(actor: User, revision: Revision, voice: int, text: str, is_private: bool) -> Comment:
    if not text.strip():
        raise InputError("Write something first.")
    comment: Comment = Comment.objects.create(
        revision=revision, writer=actor, voice=voice, text=text, is_private=is_private
    )
    record(actor, "comment.posted", revision.question, is_private=is_private)
    _tell_readers(comment)
    return comment


def _tell_readers(comment: Comment) -> None:
    """Organisers hear of private comments, and of all in a thread that they have joined."""
    question = comment.revision.question
    benchmark, authors = question.benchmark, question.author_ids
    text = f"There is a new comment on question {question.pk}."
    readers = set(organiser_ids(benchmark)) - authors
    if not comment.is_private:
        joined = Comment.objects.filter(revision__question=question, voice=Voice.ORGANISER)
        readers = authors | (readers & set(joined.values_list("writer", flat=True)))
    notify(readers - {comment.writer_id}, benchmark, text, "question", question.pk)
    for each in _taking_part(comment.revision).exclude(reviewer__in=[*readers, comment.writer_id]):
        if Comment.objects.filter(comments_beside(each), pk=comment.pk).exists():
            notify([each.reviewer_id], benchmark, text, "review", each.pk)
