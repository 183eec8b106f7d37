"""What `reviewers.access.reviews` lets a person read of a question's review."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from reviewers.access import reviews
from reviewers.access.reviews import ShownComment, ShownSolution
from stumper.rest import shaped


class Review(TypedDict):
    who: Annotated[str, "Such as “Reviewer A”. It holds a name only if you may know it."]
    round: int
    revision_number: int
    score: Annotated[int | None, "Null for “unsure”."]
    label: str
    is_verified: bool
    feedback: str
    note: Annotated[str, "Empty unless you may read it."]


class Dossier(TypedDict):
    author: Annotated[str, "Empty unless you may know."]
    reviews: list[Review]
    solutions: list[ShownSolution]
    comments: list[ShownComment]


def describe_dossier(dossier: reviews.Dossier) -> dict[str, Any]:
    return {
        "author": dossier.author,
        "reviews": [shaped(Review, r, revision_number=r.revision.number) for r in dossier.reviews],
        "solutions": [*map(asdict, dossier.solutions)],
        "comments": [*map(asdict, dossier.comments)],
    }
