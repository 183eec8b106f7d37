"""Only the administrator names a model, so nobody else makes a server call or load anything."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from grading.retrieval.access import offered_rankers
from grading.retrieval.models import REMOTE, Approval, Kind, Ranker, Run
from stumper.accounts.access import require_administrator, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError


def built_in_bm25(actor: User) -> Ranker:
    values = {"model_id": "bm25", "name": "BM25", "added_by": actor}
    return Ranker.objects.get_or_create(kind=Kind.BM25, defaults=values)[0]


@transaction.atomic
def add_ranker(*, actor: User, ranker: Ranker) -> Ranker:
    """If one with the same definition is stored, that one takes the name and the batch size."""
    require_administrator(actor)
    if ranker.kind in REMOTE and not ranker.endpoint:
        raise InputError("Choose the endpoint that serves this model.")
    if ranker.endpoint and ranker.kind not in REMOTE:
        raise InputError("A local model runs on the workers’ machines. Choose no endpoint.")
    if ranker.is_reranker and (ranker.query_prefix or ranker.document_prefix):
        raise InputError("Prefixes are for embedding models. A reranker takes none.")
    if ranker.batch_size and ranker.kind != Kind.EMBEDDINGS:
        raise InputError("Only an embeddings endpoint takes a batch size.")
    if ranker.most_characters and ranker.kind not in REMOTE:
        raise InputError("A local model cuts texts at its own token limit. Give no other.")
    if len(ranker.revision) > 64 or not ranker.revision.isprintable():
        raise InputError("A revision is at most 64 printable characters.")
    if not (0 < len(ranker.model_id) <= 500 and ranker.model_id.isprintable()):
        raise InputError("A model id is 1 to 500 printable characters.")
    ranker.base_url = ranker.endpoint.base_url if ranker.endpoint else ""
    ranker.added_by = actor
    if same := Ranker.objects.filter(endpoint=ranker.endpoint, **ranker.definition).first():
        same.name, same.batch_size = ranker.name or same.name, ranker.batch_size
        same.is_offered |= ranker.is_offered
        ranker = same
    ranker.save()
    record(actor, "ranker.saved", ranker, definition=ranker.definition)
    return ranker


@transaction.atomic
def retire_ranker(*, actor: User, ranker: Ranker) -> None:
    """Its results stay. It starts no new run."""
    require_administrator(actor)
    ranker.is_offered = False
    ranker.save(update_fields=["is_offered"])
    _cancel(ranker.runs.filter(is_for_commands=False))
    record(actor, "ranker.retired", ranker)


@transaction.atomic
def approve_rankers(*, actor: User, benchmark: Benchmark, rankers: Collection[Ranker]) -> None:
    """Of the models on offer, these and no others may be sent the benchmark's private sets."""
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)
    withdrawn = Approval.objects.filter(benchmark=benchmark, ranker__in=offered_rankers())
    for approval in withdrawn.exclude(ranker__in=rankers):
        approval.delete()
        private: dict[str, Any] = {"dataset__benchmark": benchmark, "dataset__is_private": True}
        _cancel(Run.objects.filter(ranker=approval.ranker_id, **private))
        record(actor, "ranker.unapproved", benchmark, ranker=approval.ranker_id)
    for ranker in rankers:
        approve_ranker(actor=actor, benchmark=benchmark, ranker=ranker)


@transaction.atomic
def approve_ranker(*, actor: User, benchmark: Benchmark, ranker: Ranker) -> None:
    require_role(actor, benchmark, Role.ORGANISER)
    if Approval.objects.get_or_create(benchmark=benchmark, ranker=ranker)[1]:
        record(actor, "ranker.approved", benchmark, ranker=ranker.pk)


def _cancel(runs: QuerySet[Run]) -> None:
    runs.filter(state__in=Run.ACTIVE).update(state=Run.State.CANCELLED)
