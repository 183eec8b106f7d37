"""Questions in the columns of HLE's data set, with ours for what those lack."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from curation.access import questions_for
from curation.models import Release, Revision, State
from curation.releases.entries import revisions_in
from stumper.accounts.access import roles_of
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.image_store import read_data_uri
from stumper.inference.problems import prompt_text
from stumper.tables import csv_lines

Record = dict[str, Any]

LEFT_OUT = (State.WITHDRAWN, State.REJECTED, State.RETIRED)
COLUMNS = {
    "id": "The same for every revision of a question.",
    "question": "The text, then any choices.",
    "image": "A data URI, or empty.",
    "image_preview": "The same image, for viewing.",
    "answer": "The key. With choices, its letter.",
    "answer_type": "exactMatch or multipleChoice.",
    "author_name": "Who wrote it.",
    "rationale": "Why the key is right.",
    "rationale_image": "The rationale's image, if it has one.",
    "raw_subject": "The subject, in the author's words.",
    "category": "The broad field.",
    "canary": "Marks the text, so that it can be kept out of training data.",
    "alternatives": "Other answers that are right.",
    "tolerance": "How far a number may be from the key, as a share of it.",
    "image_description": "The image in words.",
    "language": "A BCP 47 code.",
    "tags": "Names and values, as a JSON object.",
    "about_date": "The day that the question is about.",
    "variant_of": "The id of the question of which it is a variant.",
}


def canary_of(benchmark: Benchmark) -> str:
    return f"BENCHMARK DATA: KEEP OUT OF TRAINING CORPORA. canary GUID {benchmark.canary}"


def question_lines(user: User, benchmark: Benchmark) -> Iterator[str]:
    return as_json_lines(question_records(user, benchmark))


def question_records(user: User, benchmark: Benchmark) -> Iterator[Record]:
    """An organiser gets private questions too, so that goes on record."""
    if Role.ORGANISER in roles_of(user, benchmark):
        record(user, "questions.exported", benchmark)
    live = questions_for(user, benchmark).exclude(state__in=LEFT_OUT).values("current")
    return _records(benchmark, Revision.objects.filter(pk__in=live).order_by("question"))


def release_records(release: Release) -> Iterator[Record]:
    return _records(release.benchmark, revisions_in(release))


def as_json_lines(records: Iterable[Record]) -> Iterator[str]:
    return (json.dumps(each) + "\n" for each in records)


def as_csv(records: Iterable[Record]) -> Iterator[str]:
    rows = (each | in_json(each, "alternatives", "tags") for each in records)
    return csv_lines(list(COLUMNS), (row.values() for row in rows))


def in_json(row: Record, *names: str) -> Record:
    return {n: json.dumps(row[n], ensure_ascii=False) if row[n] else None for n in names}


def _records(benchmark: Benchmark, revisions: QuerySet[Revision]) -> Iterator[Record]:
    canary = canary_of(benchmark)
    rows = revisions.values(
        *("text", "choices", "image", "answer", "alternatives", "tolerance"),
        *("rationale", "rationale_image", "subject", "category"),
        *("image_description", "language", "tags", "about_date", "variant_of"),
        uid=F("question__uid"),
        author_name=Coalesce("question__author__name", "question__imported_author"),
    )
    for row in rows.iterator(500):
        yield {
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
            "about_date": row["about_date"] and row["about_date"].isoformat(),
            "variant_of": row["variant_of"],
        }
