from typing import Any

from curation.models import Revision
from stumper.inference.models import Attempt


def screening_of(revision: Revision) -> dict[str, Any]:
    """The latest screening and its attempts, for the author, reviewers and organisers."""
    screening = revision.screenings.order_by("pk").last()
    attempts = (
        Attempt.objects.filter(job__screenings=screening)
        .select_related("job__model__endpoint", "reply", "verdict")
        .order_by("pk")
    )
    return {"screening": screening, "attempts": attempts if screening else []}
