from django.db import models
from django.utils import timezone

from curation.content import MAX_LANGUAGE_LENGTH
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Problem


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    SCREENING = "screening", "Screening"
    TOO_EASY = "too_easy", "Too easy"
    INCONCLUSIVE = "inconclusive", "Inconclusive"
    STUMPED = "stumped", "Stumped the models"
    ROUND_1 = "round_1", "In round 1"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    ROUND_2 = "round_2", "In round 2"
    AWAITING_APPROVAL = "awaiting_approval", "Awaiting approval"
    ACCEPTED = "accepted", "Accepted"
    REJECTED = "rejected", "Rejected"
    WITHDRAWN = "withdrawn", "Withdrawn"
    RETIRED = "retired", "Retired"


AUTHORS_MOVE = {
    State.CHANGES_REQUESTED: "Read the feedback and revise",
    State.STUMPED: "Submit it for review",
    State.INCONCLUSIVE: "Screen it again",
    State.DRAFT: "Finish it and screen it",
    State.TOO_EASY: "Make it harder",
}


class Question(models.Model):
    benchmark = models.ForeignKey(
        Benchmark, models.PROTECT, related_name="questions", db_index=False
    )
    uid = models.CharField(max_length=220)  # Its id in files, the same across revisions.
    # An imported question has no account behind it, and at most a name.
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="questions")
    imported_author = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    current = models.OneToOneField("Revision", models.PROTECT, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "uid"], name="uid_used_once")]
        # With the revision, so that lists, searches and duplicate checks read no rows.
        indexes = [
            models.Index(
                fields=["benchmark", "state", "changed_at", "id", "current"], name="by_state"
            ),
            models.Index(fields=["benchmark", "changed_at", "id", "current"], name="by_change"),
            models.Index(fields=["benchmark", "state", "id"], name="by_state_and_id"),  # The API's.
        ]

    @property
    def author_name(self) -> str:
        return self.author.name if self.author else self.imported_author

    @property
    def authors_move(self) -> str:
        return AUTHORS_MOVE.get(State(self.state), "")

    @property
    def author_ids(self) -> set[int]:
        """The author and the co-authors."""
        return {self.author_id or 0, *(coauthor.user_id for coauthor in self.coauthors.all())} - {0}


class Coauthor(models.Model):
    question = models.ForeignKey(Question, models.PROTECT, related_name="coauthors", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="coauthorships")
    share = models.PositiveSmallIntegerField()  # Per cent of any prize. The author has the rest.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "user"], name="coauthor_once")]


class Revision(Problem):
    """One version of a question. It never changes."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    rationale = models.TextField(blank=True)
    rationale_image = models.CharField(max_length=80, blank=True)
    subject = models.CharField(max_length=200, blank=True)
    category = models.CharField(max_length=200)
    language = models.CharField(max_length=MAX_LANGUAGE_LENGTH, blank=True)
    tags = models.JSONField(default=dict)
    about_date = models.DateField(null=True)  # The day that it is about, for drift over time.
    variant_of = models.CharField(max_length=220, blank=True)  # Another question's uid.
    content_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "number"], name="revisions_are_numbered")
        ]

    @property
    def answer_type(self) -> str:
        return "multipleChoice" if self.choices else "exactMatch"
