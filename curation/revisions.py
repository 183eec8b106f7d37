"""Turning content into stored revisions."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from curation.content import Content
from curation.models import Question, Revision
from stumper import bulk
from stumper.accounts.models import Benchmark, User
from stumper.image_store import store_image
from stumper.images import Image
from stumper.inference.models import Problem
from stumper.inference.problems import digest, hash_key, hash_prompt

PROBLEM_FIELDS = (
    *("text", "choices", "image", "image_description"),
    *("answer", "alternatives", "tolerance", "prompt_hash", "key_hash"),
)
REVISION_FIELDS = (
    *("problem_ptr", "question", "number", "rationale", "rationale_image"),
    *("subject", "category", "language", "tags", "about_date", "variant_of", "content_hash"),
)


class Prepared(NamedTuple):
    """A revision's columns, with its images already in storage."""

    problem: bulk.Row
    revision: bulk.Row
    prompt_hash: str
    content_hash: str


def prepare(content: Content, *, stores_images: bool = True) -> Prepared:
    c = content
    name_of = store_image if stores_images else _name_of
    image, rationale_image = name_of(c.image), name_of(c.rationale_image)
    prompt_hash = hash_prompt(c.text, c.choices, image)
    key_hash = hash_key(c.answer, c.alternatives, c.tolerance, is_choice=bool(c.choices))
    tags = json.dumps(c.tags, sort_keys=True) if c.tags else "{}"
    rest = (c.rationale, rationale_image, c.subject, c.category, c.language, tags)
    day = c.about_date.isoformat() if c.about_date else None
    content_hash = digest(
        prompt_hash, key_hash, c.image_description, *rest, day or "", c.variant_of
    )
    asked = (c.text, _encode(c.choices), image, c.image_description)
    key = (c.answer, _encode(c.alternatives), c.tolerance)
    problem = (*asked, *key, prompt_hash, key_hash)
    return Prepared(problem, (*rest, day, c.variant_of, content_hash), prompt_hash, content_hash)


def _name_of(image: Image | None) -> str:
    return image.name if image else ""


def _encode(texts: Sequence[str]) -> str:
    return json.dumps(texts) if texts else "[]"


def add_questions(
    benchmark: Benchmark, author: User | None, state: str, new: Sequence[tuple[str, str, Prepared]]
) -> Sequence[int]:
    """Store (uid, imported author, first revision) for each. Return the revisions' ids."""
    ids = bulk.insert(Problem, PROBLEM_FIELDS, [prepared.problem for _, _, prepared in new])
    question_ids = bulk.insert(
        Question,
        ("uid", "imported_author", "current"),
        [(uid, name, pk) for (uid, name, _), pk in zip(new, ids, strict=True)],
        benchmark=benchmark.pk,
        author=author and author.pk,
        state=state,
    )
    rows = zip(ids, question_ids, new, strict=True)
    bulk.insert(Revision, REVISION_FIELDS, [(pk, q, 1, *n[2].revision) for pk, q, n in rows])
    return ids


def add_revisions(changes: Sequence[tuple[int, int, Prepared]]) -> Sequence[int]:
    """Store (question id, number, revision) for each, as its question's current revision."""
    ids = bulk.insert(Problem, PROBLEM_FIELDS, [prepared.problem for _, _, prepared in changes])
    rows = [(pk, q, n, *p.revision) for pk, (q, n, p) in zip(ids, changes, strict=True)]
    bulk.insert(Revision, REVISION_FIELDS, rows)
    bulk.update(Question, ["current"], [row[:2] for row in rows])
    return ids
