"""Questions as the API gives them."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, TypedDict

from django.urls import reverse

from curation import models
from curation.access import questions_for
from stumper.accounts.models import User
from stumper.rest import shaped


class Asked(TypedDict):
    """A revision of a question, without what would give its answer away."""

    question_id: int
    number: Annotated[int, "Revisions are numbered from 1."]
    text: str
    choices: list[str]
    image_url: str | None
    image_description: str
    language: str


class Key(TypedDict):
    answer: str
    alternatives: list[str]
    tolerance: float | None
    rationale: str
    rationale_image_url: str | None
    subject: str
    category: str


class Revision(Asked, Key):
    id: int
    created_at: datetime


class Question(Key):
    id: int
    uid: Annotated[str, "Its id in exports."]
    state: models.State
    author_name: str
    revision: Annotated[int, "The number of its current revision."]
    answer_type: Literal["exactMatch", "multipleChoice"]
    text: str
    choices: list[str]
    image_url: str | None
    image_description: str
    language: str
    tags: dict[str, str]
    about_date: date | None
    variant_of: str


class ScreenedAttempt(TypedDict):
    id: int
    model: str
    purpose: Literal["panel", "web_search", "key_check"]
    status: str
    answer: str
    confidence: float | None
    reason: str
    reply: str | None
    verdict: str | None
    dispute: str | None


class Screening(TypedDict):
    outcome: Annotated[str | None, "Null until it is `stumped`, `too_easy` or `inconclusive`."]
    summary: str
    policy: dict[str, Any]
    flags: dict[str, str]
    attempts: list[ScreenedAttempt]
    earlier_tries: list[dict[str, Any]]
    solved_by: list[str]


class QuestionInFull(Question):
    screening: Screening | None
    advice: list[Any]


class Release(TypedDict):
    id: int
    name: str
    description: str
    size: int
    content_hash: str
    is_private: bool
    public_part: Annotated[int | None, "For a private release, the one sealed with it."]
    previous: int | None
    sealed_at: datetime


class ReleaseInFull(Release):
    mix: Any
    samples: list[dict[str, Any]]


class NearDuplicate(TypedDict):
    question_id: Annotated[int | None, "Null unless you may open that question."]
    similarity: float
    text: str
    choices: list[str]


def image_urls(slug: str, revision: models.Revision) -> dict[str, str | None]:
    return {
        f"{name}_url": reverse(f"api-{name}", args=[slug, revision.pk]) if stored else None
        for name, stored in (
            ("image", revision.image),
            ("rationale_image", revision.rationale_image),
        )
    }


def describe_revision(slug: str, revision: models.Revision) -> dict[str, Any]:
    return shaped(Revision, revision, **image_urls(slug, revision))


def describe_near_duplicates(user: User, revision: models.Revision) -> list[dict[str, Any]]:
    from curation.duplicates import near_duplicates_beside  # It needs NumPy.

    matches = near_duplicates_beside(user, revision)
    visible = questions_for(user, revision.question.benchmark)
    readable = visible.in_bulk([match.question.pk for match in matches])
    return [
        shaped(
            NearDuplicate,
            question.current,
            question_id=question.pk if question.pk in readable else None,
            similarity=float(similarity),
        )
        for question, similarity in matches
    ]


def describe_question(question: models.Question) -> dict[str, Any]:
    current = question.current
    named = {name: getattr(question, name) for name in ("id", "uid", "state", "author_name")}
    urls = image_urls(question.benchmark.slug, current)
    return shaped(Question, current, revision=current.number, **named, **urls)
