from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from grading.retrieval.methods.data import DEPTH
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Endpoint


class Dataset(models.Model):
    """Its documents, queries and judgements are in a file named by `content_hash`."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="datasets")
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    groups = models.JSONField(default=list)
    is_private = models.BooleanField()
    is_retired = models.BooleanField(default=False)  # It is on no board, and takes no new run.
    language = models.CharField(max_length=20)  # For BM25's stems and stop words.
    content_hash = models.CharField(max_length=64)
    statistics = models.JSONField()
    warnings = models.JSONField(default=list)
    samples = models.JSONField(default=list)
    # What every reranker is given: this run's best `depth` documents for each query.
    first_stage = models.ForeignKey("Run", models.PROTECT, null=True, related_name="+")
    depth = models.PositiveIntegerField(default=DEPTH)
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "name"], name="dataset_named_once"),
            # So an open set cannot come back as a private one, nor count twice in a mean.
            models.UniqueConstraint(fields=["benchmark", "content_hash"], name="dataset_held_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def sample_ids(self) -> list[str]:
        return [sample["id"] for sample in self.samples]

    @property
    def access(self) -> str:
        return "private" if self.is_private else "open"


class Kind(models.TextChoices):
    BM25 = "bm25", "BM25"
    EMBEDDINGS = "embeddings", "Embeddings endpoint"
    LOCAL = "local", "Local sentence-transformers model"
    RERANK = "rerank", "Rerank endpoint (Cohere, Jina, vLLM, llama.cpp)"
    RERANK_TEI = "rerank-tei", "Rerank endpoint (Text Embeddings Inference)"
    CROSS_ENCODER = "cross-encoder", "Local cross-encoder"
    UPLOADED = "uploaded", "Uploaded run files"


RERANKERS = (Kind.RERANK, Kind.RERANK_TEI, Kind.CROSS_ENCODER)
REMOTE = (Kind.EMBEDDINGS, Kind.RERANK, Kind.RERANK_TEI)


class Ranker(models.Model):
    """A retriever or a reranker. What defines it never changes, so its results stay its own."""

    DEFINING_FIELDS = (
        *("kind", "model_id", "revision", "base_url"),
        *("query_prefix", "document_prefix", "most_characters"),
    )

    kind = models.CharField(max_length=20, choices=Kind)
    model_id = models.CharField(
        "model id",
        max_length=500,
        help_text="As the endpoint spells it. For a local model, its name on Hugging Face.",
    )
    name = models.CharField(
        "display name", max_length=200, blank=True, help_text="The model id, if left empty."
    )
    # A folder's is the fingerprint of its files.
    revision = models.CharField(
        max_length=64,
        blank=True,
        help_text="Any label. Give a new one when the same model id has got new weights.",
    )
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, blank=True, related_name="+")
    base_url = models.CharField(max_length=500, blank=True)  # The address that approvals meant.
    query_prefix = models.CharField(
        max_length=1000,
        blank=True,
        help_text="Such as “query: ”, with its space. E5, BGE and Nomic get theirs by default.",
    )
    document_prefix = models.CharField(
        max_length=1000, blank=True, help_text="Such as “passage: ”, with its space."
    )
    most_characters = models.PositiveIntegerField(
        "characters sent of a text", null=True, blank=True, validators=[MinValueValidator(1)]
    )
    batch_size = models.PositiveIntegerField(
        "texts in a batch",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(2048)],
    )
    # Only for uploaded run files. The others belong to the site.
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, null=True, related_name="+")
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_offered = models.BooleanField(default=True)  # Not if a command made it, or it was retired.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"], condition=models.Q(kind=Kind.BM25), name="one_bm25"
            )
        ]

    def __str__(self) -> str:
        name = self.name or "@".join(filter(None, (self.model_id, self.revision)))
        return f"{name} (uploaded)" if self.kind == Kind.UPLOADED else name

    @property
    def definition(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DEFINING_FIELDS}

    @property
    def is_reranker(self) -> bool:
        return self.kind in RERANKERS

    @property
    def place(self) -> str:
        return self.base_url or "the site’s own machines"

    @property
    def has_moved(self) -> bool:
        return bool(self.endpoint and self.endpoint.base_url != self.base_url)


class Approval(models.Model):
    """An organiser's leave to send a benchmark's private data sets to a model."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="+")
    ranker = models.ForeignKey(Ranker, models.PROTECT, related_name="approvals")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "ranker"], name="ranker_approved_once")
        ]


class Run(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        FINISHED = "finished", "Complete"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="runs")
    ranker = models.ForeignKey(Ranker, models.PROTECT, related_name="runs")
    first_stage = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    depth = models.PositiveIntegerField(null=True)
    language = models.CharField(max_length=20, blank=True)  # Only for BM25.
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    is_for_commands = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    lease = models.UUIDField(null=True)
    beat = models.PositiveBigIntegerField(default=0)
    deaths = models.PositiveIntegerField(default=0)  # Of the processes that worked on it.
    step = models.CharField(max_length=100, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    error = models.TextField(blank=True)

    ndcg_at_10 = models.FloatField(null=True)
    standard_error = models.FloatField(null=True)
    figures = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    ranking_hash = models.CharField(max_length=64, blank=True)

    @property
    def benchmark_id(self) -> int:
        return self.dataset.benchmark_id

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def is_finished(self) -> bool:
        return self.state == self.State.FINISHED


class QueryResult(models.Model):
    """A query's top results with their excerpts, so that no page has to read a corpus."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="query_results")
    query_id = models.TextField()
    text = models.TextField()
    ndcg_at_10 = models.FloatField()
    documents = models.JSONField()
