import hashlib
import json
from collections.abc import Sequence

from curation.models import Revision
from stumper.batching import batches

# The first two stand for the text, choices, image bytes, key, alternatives and tolerance.
HASHED = (
    *("prompt_hash", "key_hash", "question__uid"),
    *("image_description", "language", "tags", "about_date", "variant_of"),
)


def content_hash(revision_ids: Sequence[int]) -> str:
    """Covers the order, all that is asked and marked, and every column that we add to HLE's."""
    running, encode = hashlib.sha256(), json.JSONEncoder(sort_keys=True, default=str).encode
    for batch in batches(revision_ids):
        rows = Revision.objects.filter(pk__in=batch).values_list("pk", *HASHED)
        lines = {row[0]: encode(row[1:]) + "\n" for row in rows}
        running.update("".join([lines[pk] for pk in batch]).encode())
    return running.hexdigest()
