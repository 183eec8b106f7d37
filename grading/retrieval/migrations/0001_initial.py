import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("inference", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True)),
                ("groups", models.JSONField(default=list)),
                ("is_private", models.BooleanField()),
                ("is_retired", models.BooleanField(default=False)),
                ("language", models.CharField(max_length=20)),
                ("content_hash", models.CharField(max_length=64)),
                ("statistics", models.JSONField()),
                ("warnings", models.JSONField(default=list)),
                ("samples", models.JSONField(default=list)),
                ("depth", models.PositiveIntegerField(default=100)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="accounts.benchmark",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ranker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("bm25", "BM25"),
                            ("embeddings", "Embeddings endpoint"),
                            ("local", "Local sentence-transformers model"),
                            ("rerank", "Rerank endpoint (Cohere, Jina, vLLM, llama.cpp)"),
                            ("rerank-tei", "Rerank endpoint (Text Embeddings Inference)"),
                            ("cross-encoder", "Local cross-encoder"),
                            ("uploaded", "Uploaded run files"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "model_id",
                    models.CharField(
                        help_text="As the endpoint spells it. For a local model, its name on Hugging Face.",
                        max_length=500,
                        verbose_name="model id",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="The model id, if left empty.",
                        max_length=200,
                        verbose_name="display name",
                    ),
                ),
                (
                    "revision",
                    models.CharField(
                        blank=True,
                        help_text="Any label. Give a new one when the same model id has got new weights.",
                        max_length=64,
                    ),
                ),
                ("base_url", models.CharField(blank=True, max_length=500)),
                (
                    "query_prefix",
                    models.CharField(
                        blank=True,
                        help_text="Such as “query: ”, with its space. E5, BGE and Nomic get theirs by default.",
                        max_length=1000,
                    ),
                ),
                (
                    "document_prefix",
                    models.CharField(
                        blank=True,
                        help_text="Such as “passage: ”, with its space.",
                        max_length=1000,
                    ),
                ),
                (
                    "most_characters",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="characters sent of a text",
                    ),
                ),
                (
                    "batch_size",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2048),
                        ],
                        verbose_name="texts in a batch",
                    ),
                ),
                ("is_offered", models.BooleanField(default=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "benchmark",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.benchmark",
                    ),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="inference.endpoint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.benchmark",
                    ),
                ),
                (
                    "ranker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="approvals",
                        to="retrieval.ranker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("depth", models.PositiveIntegerField(null=True)),
                ("language", models.CharField(blank=True, max_length=20)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_for_commands", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("finished", "Complete"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("beat", models.PositiveBigIntegerField(default=0)),
                ("deaths", models.PositiveIntegerField(default=0)),
                ("step", models.CharField(blank=True, max_length=100)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("ndcg_at_10", models.FloatField(null=True)),
                ("standard_error", models.FloatField(null=True)),
                ("figures", models.JSONField(default=dict)),
                ("notes", models.JSONField(default=list)),
                ("ranking_hash", models.CharField(blank=True, max_length=64)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="retrieval.dataset",
                    ),
                ),
                (
                    "first_stage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="retrieval.run",
                    ),
                ),
                (
                    "ranker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="retrieval.ranker",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QueryResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("query_id", models.TextField()),
                ("text", models.TextField()),
                ("ndcg_at_10", models.FloatField()),
                ("documents", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="query_results",
                        to="retrieval.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="dataset",
            name="first_stage",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="retrieval.run",
            ),
        ),
        migrations.AddConstraint(
            model_name="ranker",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "bm25")), fields=("kind",), name="one_bm25"
            ),
        ),
        migrations.AddConstraint(
            model_name="approval",
            constraint=models.UniqueConstraint(
                fields=("benchmark", "ranker"), name="ranker_approved_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                fields=("benchmark", "name"), name="dataset_named_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                fields=("benchmark", "content_hash"), name="dataset_held_once"
            ),
        ),
    ]
