"""Questions in the columns of HLE's data set, with ours for what those lack."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.http import StreamingHttpResponse
from django.utils.text import slugify

from curation.access import questions_for
from curation.models import Release, Revision, State
from stumper.accounts.models import Benchmark, User
from stumper.image_store import read_data_uri
from stumper.inference.problems import prompt_text
from stumper.web import download

LEFT_OUT = (State.WITHDRAWN, State.REJECTED, State.RETIRED)
MEDIA_TYPE = "application/jsonl"


def question_download(user: User, benchmark: Benchmark) -> StreamingHttpResponse:
    return download(question_lines(user, benchmark), f"{benchmark.slug}.jsonl", MEDIA_TYPE)


def release_download(release: Release) -> StreamingHttpResponse:
    filename = f"{release.benchmark.slug}-{slugify(release.name)}.jsonl"
    return download(release_lines(release), filename, MEDIA_TYPE)


def question_lines(user: User, benchmark: Benchmark) -> Iterator[str]:
    live = questions_for(user, benchmark).exclude(state__in=LEFT_OUT).values("current")
    return _lines(benchmark, Revision.objects.filter(pk__in=live).order_by("question"))


def release_lines(release: Release) -> Iterator[str]:
    revisions = Revision.objects.filter(release_items__release=release)
    return _lines(release.benchmark, revisions.order_by("release_items__pk"))


def _lines(benchmark: Benchmark, revisions: QuerySet[Revision]) -> Iterator[str]:
    canary = f"BENCHMARK DATA: KEEP OUT OF TRAINING CORPORA. canary GUID {benchmark.canary}"
    rows = revisions.values(
        *("text", "choices", "image", "answer", "alternatives", "tolerance"),
        *("rationale", "rationale_image", "subject", "category"),
        *("image_description", "language", "tags"),
        uid=F("question__uid"),
        author_name=Coalesce("question__author__name", "question__imported_author"),
    )
    for row in rows.iterator():
        record: dict[str, Any] = {
            "id": row["uid"],
            "question": prompt_text(row["text"], row["choices"]),
            "image": read_data_uri(row["image"]),
            "image_preview": None,
            "answer": row["answer"],
            "answer_type": "multipleChoice" if row["choices"] else "exactMatch",
            "author_name": row["author_name"],
            "rationale": row["rationale"],
            "rationale_image": read_data_uri(row["rationale_image"]) or None,
            "raw_subject": row["subject"],
            "category": row["category"],
            "canary": canary,
            "alternatives": row["alternatives"],
            "tolerance": row["tolerance"],
            "image_description": row["image_description"],
            "language": row["language"],
            "tags": row["tags"] or None,  # Parquet cannot hold an object with no fields.
        }
        yield json.dumps(record) + "\n"
