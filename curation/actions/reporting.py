"""Opening error reports, for readers and for the stored runs alike."""

from string import ascii_uppercase

from django.db.models import Q, QuerySet

from curation.content import letter_of
from curation.models import Claim, ErrorReport, Question, Revision, State
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.notices.actions import notify

Kind, Status = ErrorReport.Kind, ErrorReport.Status


def questions_in_use(benchmark: Benchmark) -> QuerySet[Question]:
    """Imported drafts too: `stumper eval` seals and runs a file without accepting it."""
    return benchmark.questions.filter(Q(state=State.ACCEPTED) | Q(state=State.DRAFT, author=None))


def is_in_use(question: Question) -> bool:
    is_imported_draft = question.state == State.DRAFT and question.author_id is None
    return question.state == State.ACCEPTED or is_imported_draft


def reports_on(revision: Revision) -> QuerySet[ErrorReport]:
    """Those on any revision of the question that has the same text and key."""
    return ErrorReport.objects.filter(
        revision__question=revision.question_id,
        revision__prompt_hash=revision.prompt_hash,
        revision__key_hash=revision.key_hash,
    )


def answerers_of(question: Question) -> list[int]:
    """The authors who are still there to answer."""
    members = question.benchmark.memberships.filter(user__in=question.author_ids)
    return list(members.filter(user__is_active=True).values_list("user", flat=True).distinct())


def add_claim(
    revision: Revision, kind: str, reporter: User | None, **claimed: str | bool
) -> ErrorReport:
    """Add to the open report of this kind, or open one. The caller holds the benchmark."""
    report = reports_on(revision).filter(kind=kind, status__in=ErrorReport.OPEN).first()
    if report is None:
        question = revision.question
        authors = answerers_of(question)
        is_own = reporter is not None and reporter.pk in authors
        report = ErrorReport.objects.create(
            benchmark=question.benchmark,
            revision=revision,
            kind=kind,
            status=Status.WITH_AUTHOR if authors and not is_own else Status.WITH_REVIEWER,
        )
        text = f"An error is reported in your question {question.pk}. Please answer."
        notify([] if is_own else authors, report.benchmark, text, "error-report", report.pk)
    claim = Claim.objects.create(report=report, reporter=reporter, **claimed)
    # On the report, not the question, whose history its authors read.
    record(reporter, "error_report.claimed", report, claim=claim.pk)
    return report


def other_key(revision: Revision, typed: str) -> str:
    """A key that could take the place of this revision's, written as keys are stored."""
    if not (key := typed.strip()):
        raise InputError("Say what the key should be.")
    if revision.choices and not (key := letter_of(key, revision.choices)):
        last = ascii_uppercase[len(revision.choices) - 1]
        raise InputError(
            f"Give the right choice's letter, from A to {last}. "
            "If no choice is right, that is an error of another kind."
        )
    if key in (revision.answer, *revision.alternatives):
        raise InputError("That is the key already.")
    return key
