from django.db import models
from django.utils import timezone

from curation.models.questions import Question, Revision
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent

WITH_IMAGE = "With an image"


class Release(Permanent):
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=100)
    content_hash = models.CharField(max_length=64)
    # A split is two releases, so whatever may not see one of them needs no rule for its items.
    is_private = models.BooleanField(default=False)
    public_part = models.OneToOneField(
        "self", models.PROTECT, null=True, related_name="private_part"
    )
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="successors")
    description = models.TextField(blank=True)
    private_percent = models.FloatField(default=0)  # Asked for, of the questions that were new.
    seed = models.PositiveIntegerField(default=0)
    # How many questions it has of each category, answer type and presence of an image.
    strata = models.JSONField(default=list)
    size = models.PositiveIntegerField()
    sealed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sealed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "name"], name="named_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def has_images(self) -> bool:
        return any(image == WITH_IMAGE for _, _, image, _ in self.strata)


class ReleaseItem(Permanent):
    """The order of the ids is the order of the release."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="items")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="release_items")


class ReleaseNote(Permanent):
    """Why a question changed. Whoever may read the release may read this."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="notes")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    reason = models.TextField()


class Removal(Permanent):
    """Keeps an accepted question out of releases, until a later row re-adds it."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")  # The first affected.
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    is_removed = models.BooleanField()


class Sample(Permanent):
    """A question of a private release that researchers may read. It is public from then on."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="samples")
    revision = models.OneToOneField(Revision, models.PROTECT, related_name="sample")
