"""Who may see a question. Pages, the API, images and exports all ask here."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from curation.models import (
    Assignment,
    Autosave,
    Coauthor,
    ErrorReport,
    Question,
    Release,
    ReleaseItem,
    Revision,
    State,
)
from curation.models.assignments import AUDIT_ROUND
from curation.models.releases import Sample
from stumper.accounts.access import roles_of
from stumper.accounts.audit import events_of
from stumper.accounts.models import Benchmark, Role, User

ROLE_OF_ROUND = {1: Role.REVIEWER, 2: Role.SENIOR_REVIEWER}
REVIEWERS = tuple(ROLE_OF_ROUND.values())
WRITERS = (Role.CONTRIBUTOR, Role.ORGANISER)
SETTLED = (State.AWAITING_APPROVAL, State.ACCEPTED, State.RETIRED)
RELEASE_READERS = (Role.RESEARCHER, Role.ORGANISER)


def written_by(user: User) -> Q:
    """Questions of which the person is the author or a co-author."""
    return Q(author=user) | Q(pk__in=Coauthor.objects.filter(user=user).values("question"))


def questions_for(user: User, benchmark: Benchmark) -> QuerySet[Question]:
    """Those whose whole history the person may see: their own or, for an organiser, all."""
    roles = roles_of(user, benchmark)
    questions = benchmark.questions.select_related("current", "author")
    if Role.ORGANISER in roles:
        return questions
    return questions.filter(written_by(user)) if roles else questions.none()


def get_question_for(user: User, benchmark: Benchmark, pk: int) -> Question:
    return get_object_or_404(questions_for(user, benchmark), pk=pk)


def may_write(user: User, question: Question) -> bool:
    """A question is its author's to change. Imported ones are the organisers'."""
    roles = roles_of(user, question.benchmark)
    if question.author_id is None:
        return Role.ORGANISER in roles
    return question.author_id == user.pk and not roles.isdisjoint(WRITERS)


def may_set_coauthors(user: User, question: Question) -> bool:
    """Shares are fixed before approval. Once reviewers are chosen, a refusal could name one."""
    if question.author_id is None or question.state in SETTLED:
        return False
    if user.pk not in question.author_ids:
        return Role.ORGANISER in roles_of(user, question.benchmark)
    is_submitted = events_of(question).filter(detail__after=State.ROUND_1).exists()
    return not is_submitted and may_write(user, question)


def find_writer(benchmark: Benchmark, email: str) -> User | None:
    writers = benchmark.memberships.filter(role__in=WRITERS).values("user")
    return User.objects.filter(pk__in=writers, email__iexact=email).first()


def autosaves_for(user: User, benchmark: Benchmark) -> QuerySet[Autosave]:
    return user.autosaves.filter(benchmark=benchmark).order_by("-saved_at")


def rounds_of(roles: set[str]) -> list[int]:
    return [number for number, role in ROLE_OF_ROUND.items() if role in roles]


def assignments_for(user: User, benchmark: Benchmark) -> QuerySet[Assignment]:
    """In the rounds that the person may review and, for any reviewer, in audits."""
    rounds = rounds_of(roles_of(user, benchmark))
    return Assignment.objects.filter(
        reviewer=user,
        revision__question__benchmark=benchmark,
        round__in=rounds and [*rounds, AUDIT_ROUND],
    ).exclude(status__in=[Assignment.Status.DECLINED, Assignment.Status.LAPSED])


def runnable_releases_for(user: User, benchmark: Benchmark) -> QuerySet[Release]:
    """Private ones too, of which a researcher may learn only statistics and totals."""
    releases: QuerySet[Release] = benchmark.releases.order_by("-pk")
    return releases.none() if roles_of(user, benchmark).isdisjoint(RELEASE_READERS) else releases


def releases_for(user: User, benchmark: Benchmark) -> QuerySet[Release]:
    """Those whose questions, keys and replies the person may read.

    The first is every form's default, so it is public if any is.
    """
    roles = roles_of(user, benchmark)
    releases: QuerySet[Release] = benchmark.releases.order_by("is_private", "-pk")
    if Role.ORGANISER in roles:
        return releases
    return releases.filter(is_private=False) if Role.RESEARCHER in roles else releases.none()


def revisions_for(user: User, benchmark: Benchmark) -> QuerySet[Revision]:
    """Reviewers and researchers see the revisions that they were given, and no others."""
    this = OuterRef("pk")
    released = ReleaseItem.objects.filter(release__in=releases_for(user, benchmark))
    samples = Sample.objects.filter(release__in=runnable_releases_for(user, benchmark))
    referred = ErrorReport.objects.filter(benchmark=benchmark, reviewer=user, revision=this)
    is_reviewer = user.memberships.filter(benchmark=benchmark, role__in=REVIEWERS)
    return Revision.objects.filter(
        Q(Exists(questions_for(user, benchmark).filter(pk=OuterRef("question"))))
        | Q(Exists(assignments_for(user, benchmark).filter(revision=this, is_key_hidden=False)))
        | Q(Exists(referred.filter(Exists(is_reviewer))))
        | Q(Exists(released.filter(revision=this)))
        | Q(Exists(samples.filter(revision=this)))
    )
