"""Importing and describing data sets, which organisers do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db import transaction

from grading.metrics.overfitting import name_key
from grading.retrieval import exposure, files
from grading.retrieval.methods import beir
from grading.retrieval.methods.data import DEPTH
from grading.retrieval.methods.words import Language
from grading.retrieval.models import Dataset, Run
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.wire.reply import storable

LONGEST_NAME, LONGEST_DESCRIPTION, MOST_GROUPS = 100, 20_000, 20
MOST_SAMPLES, SAMPLE_DOCUMENTS, SAMPLE_LENGTH = 10, 3, 2000


def import_dataset(
    *,
    actor: User,
    benchmark: Benchmark,
    contents: beir.Dataset,
    name: str,
    is_private: bool,
    language: str = "en",
    description: str = "",
    groups: Iterable[str] = (),
    sample_ids: Sequence[str] = (),
    reuse: bool = False,
) -> Dataset:
    """With `reuse`, contents that are here already are no error, and a taken name is varied."""
    require_role(actor, benchmark, Role.ORGANISER)
    dataset = Dataset(
        benchmark=benchmark,
        is_private=is_private,
        statistics=asdict(contents.statistics),
        warnings=[storable(warning) for warning in contents.warnings],
    )
    _describe(dataset, name, description, groups, language)
    dataset.content_hash = files.store_contents(contents)  # Slow, so not under the lock.
    dataset.samples = _samples(dataset, sample_ids)
    with transaction.atomic():
        lock_benchmark(benchmark)
        if same := benchmark.datasets.filter(content_hash=dataset.content_hash).first():
            if reuse:
                return same
            raise InputError(f"These files are here already, as the {same.access} set {same}.")
        if reuse and _is_name_taken(dataset):
            dataset.name = f"{dataset.name[: LONGEST_NAME - 9]}-{dataset.content_hash[:8]}"
        _save(actor, dataset, exposure.IMPORTED)
        _log_samples(actor, dataset)
    return dataset


def edit_dataset(
    *,
    actor: User,
    dataset: Dataset,
    name: str,
    description: str,
    groups: Iterable[str],
    language: str,
    sample_ids: Sequence[str] | None = None,
) -> None:
    """Samples are queries that researchers see, each with some of its relevant documents."""
    require_role(actor, dataset.benchmark, Role.ORGANISER)
    is_resampled = sample_ids is not None and list(sample_ids) != dataset.sample_ids
    samples = _samples(dataset, sample_ids or ()) if is_resampled else []
    with transaction.atomic():
        _lock(actor, dataset)
        _describe(dataset, name, description, groups, language)
        if is_resampled:
            dataset.samples = samples
            _log_samples(actor, dataset)
        _save(actor, dataset, "dataset.edited")


@transaction.atomic
def open_dataset(*, actor: User, dataset: Dataset) -> None:
    """For good: what people may have seen cannot become a secret again."""
    _lock(actor, dataset)
    exposure.log_exposure(actor, dataset, exposure.OPENED)
    dataset.is_private = False
    dataset.save()


@transaction.atomic
def retire_dataset(*, actor: User, dataset: Dataset, is_retired: bool = True) -> None:
    """Or bring it back. Its runs and its log stay."""
    _lock(actor, dataset)
    dataset.is_retired = is_retired
    _save(actor, dataset, "dataset.retired" if is_retired else "dataset.restored")


CHANGES: dict[str, Callable[..., None]] = {
    "open": open_dataset,
    "retire": retire_dataset,
    "restore": partial(retire_dataset, is_retired=False),
}


@transaction.atomic
def choose_first_stage(*, actor: User, dataset: Dataset, run: Run, depth: int) -> None:
    _lock(actor, dataset)
    if run.dataset_id != dataset.pk or run.ranker.is_reranker or not run.is_finished:
        raise InputError(f"A first stage is a retriever's complete run on {dataset}.")
    set_first_stage(actor, dataset, run, depth)


def set_first_stage(actor: User, dataset: Dataset, run: Run, depth: int) -> None:
    if not 1 <= depth <= DEPTH:
        raise InputError(f"Rerankers get from 1 to {DEPTH} documents for each query.")
    dataset.first_stage, dataset.depth = run, depth
    dataset.save(update_fields=["first_stage", "depth"])
    record(actor, "dataset.first_stage_chosen", dataset, run=run.pk, depth=depth)


def _lock(actor: User, dataset: Dataset) -> None:
    require_role(actor, dataset.benchmark, Role.ORGANISER)
    lock_benchmark(dataset.benchmark)
    dataset.refresh_from_db()  # Or a stale copy could make an opened set private again.


def _describe(
    dataset: Dataset, name: str, description: str, groups: Iterable[str], language: str
) -> None:
    language = language.strip().lower()[:20]
    Language(language)  # It refuses what is no language code.
    if len(description) > LONGEST_DESCRIPTION or "\0" in description:
        raise InputError(f"A description is text of at most {LONGEST_DESCRIPTION:,} characters.")
    # "Legal" joins the group "legal" if another data set is in that.
    others = dataset.benchmark.datasets.exclude(pk=dataset.pk).values_list("groups", flat=True)
    spellings = {name_key(group): group for listed in others for group in listed}
    named = [spellings.setdefault(name_key(g), clean_name(g)) for g in groups if g.strip()]
    if len(set(named)) > MOST_GROUPS:
        raise InputError(f"A data set is in at most {MOST_GROUPS} groups.")
    dataset.name, dataset.description, dataset.language = clean_name(name), description, language
    dataset.groups = sorted(set(named), key=name_key)


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"A name is 1 to {LONGEST_NAME} printable characters.")
    return name


def _is_name_taken(dataset: Dataset) -> bool:
    others = dataset.benchmark.datasets.exclude(pk=dataset.pk).values_list("name", flat=True)
    return name_key(dataset.name) in map(name_key, others)


def _save(actor: User, dataset: Dataset, event: str) -> None:
    if _is_name_taken(dataset):
        raise InputError(f"Another data set is called {dataset.name}. Choose another name.")
    dataset.save()
    record(actor, event, dataset, name=dataset.name, access=dataset.access)


def _log_samples(actor: User, dataset: Dataset) -> None:
    if dataset.samples:
        exposure.log_exposure(actor, dataset, exposure.SAMPLED, queries=len(dataset.samples))


def _samples(dataset: Dataset, query_ids: Sequence[str]) -> list[dict[str, Any]]:
    if not (query_ids := list(dict.fromkeys(query_ids))):
        return []
    if len(query_ids) > MOST_SAMPLES:
        raise InputError(f"Choose at most {MOST_SAMPLES} samples.")
    queries, qrels = files.judged_queries(dataset)
    if unknown := [query for query in query_ids if query not in queries]:
        raise InputError(f"No judged query has the id {unknown[0]!r}.")
    relevant = {
        query: [key for key, gain in qrels[query].items() if gain > 0][:SAMPLE_DOCUMENTS]
        for query in query_ids
    }
    wanted = {key for keys in relevant.values() for key in keys}
    texts = files.excerpts(dataset, wanted, SAMPLE_LENGTH)
    return [
        {
            "id": query,
            "query": files.shortened(queries[query], SAMPLE_LENGTH),
            "documents": [texts[key] for key in relevant[query] if key in texts],
        }
        for query in query_ids
    ]
