"""What differs between two revisions, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from curation.models import Revision

# Scripts without spaces are compared character by character.
WORD = re.compile(r"\s+|[0-9A-Za-z\u00c0-\u1fff]+|.", re.DOTALL)
MAX_COMPARED_WORDS = 4000  # The comparison can take time in the square of this.


class Piece(NamedTuple):
    kind: str  # same, removed or added
    text: str


class Change(NamedTuple):
    label: str
    pieces: list[Piece]


def changes_between(earlier: Revision, later: Revision) -> list[Change]:
    before, after = _parts(earlier), _parts(later)
    changes = [
        Change(label, [piece for piece in compare(before[label], after[label]) if piece.text])
        for label in before
        if before[label] != after[label]
    ]
    for label, field in (("Image", "image"), ("Rationale’s image", "rationale_image")):
        old, new = getattr(earlier, field), getattr(later, field)
        if old != new:
            what = "Replaced." if old and new else "Added." if new else "Removed."
            changes.append(Change(label, [Piece("same", what)]))
    return changes


def _parts(revision: Revision) -> dict[str, str]:
    return {
        "Question": revision.prompt,
        "Image description": revision.image_description,
        "Answer": revision.answer,
        "Other right answers": "\n".join(revision.alternatives),
        "Tolerance": "" if revision.tolerance is None else str(revision.tolerance),
        "Rationale": revision.rationale,
        "Subject": f"{revision.category} · {revision.subject}",
        "Language": revision.language,
        "Date": str(revision.about_date or ""),
        "Variant of": revision.variant_of,
        "Tags": "\n".join(f"{name}: {value}" for name, value in sorted(revision.tags.items())),
    }


def compare(before: str, after: str) -> Iterator[Piece]:
    old, new = WORD.findall(before), WORD.findall(after)
    if max(len(old), len(new)) > MAX_COMPARED_WORDS:
        old, new = (text.splitlines(keepends=True) for text in (before, after))
    if max(len(old), len(new)) > MAX_COMPARED_WORDS:
        old, new = [before], [after]
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield Piece("same" if action == "equal" else "removed", "".join(old[start:end]))
        if action != "equal":
            yield Piece("added", "".join(new[new_start:new_end]))
