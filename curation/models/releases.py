from django.db import models
from django.utils import timezone

from curation.models.questions import Revision
from stumper.accounts.models import Benchmark, User
from stumper.records import Permanent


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
    size = models.PositiveIntegerField()
    sealed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sealed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["benchmark", "name"], name="named_once")]

    def __str__(self) -> str:
        return self.name


class ReleaseItem(Permanent):
    """The order of the ids is the order of the release."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="items")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="release_items")
