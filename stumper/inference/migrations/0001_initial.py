import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("repeat", models.PositiveSmallIntegerField(default=0)),
                (
                    "stage",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Waiting for the model"),
                            (1, "Running the model’s code"),
                            (2, "Checking the answer"),
                            (3, "Waiting for the judge"),
                            (4, "Done"),
                        ],
                        default=0,
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("refusals", models.PositiveSmallIntegerField(default=0)),
                ("answer", models.TextField(blank=True)),
                ("confidence", models.FloatField(null=True)),
                ("correct", models.BooleanField(null=True)),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("transport", "Provider or network error"),
                            ("rate_limit", "Rate limit"),
                            ("time_limit", "Time limit"),
                            ("quota", "Out of credit"),
                            ("key", "API key missing or refused"),
                            ("settings", "Request refused"),
                            ("sandbox", "Sandbox unavailable"),
                            ("cut_off", "Cut off at the token limit"),
                            ("blocked", "Question blocked by a filter"),
                            ("refused", "Model refused"),
                            ("missing", "Missing prediction"),
                            ("not_asked", "Not asked yet"),
                            ("judge_failed", "Judge failed"),
                            ("undecided", "Needs a judge or a person"),
                            ("no_answer", "No answer given"),
                        ],
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "base_url",
                    models.CharField(
                        help_text="For example https://api.openai.com/v1",
                        max_length=500,
                        verbose_name="base URL",
                    ),
                ),
                (
                    "key_variable",
                    models.CharField(
                        blank=True,
                        help_text="Stumper reads the key when it calls, and never stores it. Empty for no key.",
                        max_length=100,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Z_][A-Z0-9_]*\\Z",
                                "Give the variable's name, such as OPENAI_API_KEY, and not the key itself.",
                            )
                        ],
                        verbose_name="environment variable that holds the key",
                    ),
                ),
                (
                    "max_in_flight",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="most calls at once",
                    ),
                ),
                (
                    "requests_per_minute",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "tokens_per_minute",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                ("is_simulated", models.BooleanField(default=False)),
                ("is_for_commands", models.BooleanField(default=False)),
                ("alert", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("beat", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("settings", models.JSONField()),
                ("text", models.TextField(blank=True)),
                ("reasoning", models.TextField(blank=True)),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("transport", "Provider or network error"),
                            ("rate_limit", "Rate limit"),
                            ("time_limit", "Time limit"),
                            ("quota", "Out of credit"),
                            ("key", "API key missing or refused"),
                            ("settings", "Request refused"),
                            ("sandbox", "Sandbox unavailable"),
                            ("cut_off", "Cut off at the token limit"),
                            ("blocked", "Question blocked by a filter"),
                            ("refused", "Model refused"),
                            ("missing", "Missing prediction"),
                            ("not_asked", "Not asked yet"),
                            ("judge_failed", "Judge failed"),
                            ("undecided", "Needs a judge or a person"),
                            ("no_answer", "No answer given"),
                        ],
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("input_tokens", models.PositiveBigIntegerField(null=True)),
                ("completion_tokens", models.PositiveBigIntegerField(null=True)),
                ("reasoning_tokens", models.PositiveBigIntegerField(null=True)),
                ("cost", models.FloatField(null=True)),
                ("seconds", models.FloatField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="inference.attempt",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="reply",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="inference.call",
            ),
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("requests", models.PositiveIntegerField()),
                ("tokens", models.PositiveBigIntegerField()),
                ("held_until", models.DateTimeField(db_index=True, null=True)),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="inference.endpoint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Trial"), (1, "Screening"), (2, "Run")]
                    ),
                ),
                ("instructions", models.TextField()),
                ("tools", models.JSONField(default=dict)),
                ("uses_rules", models.BooleanField(default=True)),
                ("describes_images", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("cancelled", "Cancelled"),
                            ("finished", "Finished"),
                        ],
                        db_index=True,
                        default="running",
                        max_length=10,
                    ),
                ),
                ("notice", models.TextField(blank=True)),
                ("budget", models.FloatField(null=True)),
                ("cost", models.FloatField(default=0)),
                ("dearest_call", models.FloatField(default=0)),
                ("calls_of_unknown_cost", models.PositiveIntegerField(default=0)),
                ("failed_calls", models.PositiveIntegerField(default=0)),
                ("resumed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done_when_resumed", models.PositiveIntegerField(default=0)),
                (
                    "benchmark",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="accounts.benchmark",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="job",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempts",
                to="inference.job",
            ),
        ),
        migrations.CreateModel(
            name="ModelConfig",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "model_id",
                    models.CharField(
                        help_text="As the provider spells it.",
                        max_length=200,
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
                    "sees_images",
                    models.BooleanField(default=False, verbose_name="it can see images"),
                ),
                (
                    "api",
                    models.CharField(
                        choices=[("chat", "Chat Completions"), ("responses", "Responses")],
                        default="chat",
                        max_length=10,
                        verbose_name="API",
                    ),
                ),
                (
                    "stream",
                    models.BooleanField(
                        default=False,
                        help_text="Keeps gateways from cutting off long reasoning.",
                        verbose_name="stream replies",
                    ),
                ),
                (
                    "max_tokens",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Reasoning included. The provider's default, if left empty.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="token limit",
                    ),
                ),
                (
                    "token_parameter",
                    models.CharField(
                        choices=[
                            ("max_tokens", "max_tokens"),
                            ("max_completion_tokens", "max_completion_tokens"),
                        ],
                        default="max_tokens",
                        max_length=30,
                        verbose_name="name of the token limit",
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                    ),
                ),
                (
                    "reasoning_effort",
                    models.CharField(
                        blank=True, help_text="Such as low, medium or high.", max_length=20
                    ),
                ),
                (
                    "web_search",
                    models.BooleanField(default=False, verbose_name="let it search the web"),
                ),
                (
                    "fenced_code",
                    models.BooleanField(
                        default=False,
                        help_text="For runs with the Python tool, if the endpoint has no tool calls.",
                        verbose_name="it calls Python in fenced code",
                    ),
                ),
                (
                    "returns_reasoning",
                    models.BooleanField(
                        default=True,
                        help_text="Several providers require it. One that refuses it is then not sent it.",
                        verbose_name="send its reasoning back between tool calls",
                    ),
                ),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        help_text="Replaces the standard one. Ask for lines that start Answer: and Confidence:.",
                        max_length=20000,
                        verbose_name="system prompt",
                    ),
                ),
                (
                    "extra",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="A JSON object sent with each call.",
                        verbose_name="extra parameters",
                    ),
                ),
                (
                    "timeout",
                    models.PositiveIntegerField(
                        default=3600,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="seconds allowed for a call",
                    ),
                ),
                (
                    "input_price",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="dollars per million input tokens",
                    ),
                ),
                (
                    "output_price",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="dollars per million output tokens",
                    ),
                ),
                (
                    "released_on",
                    models.DateField(blank=True, null=True, verbose_name="release date"),
                ),
                (
                    "training_cutoff",
                    models.DateField(blank=True, null=True, verbose_name="training cut-off"),
                ),
                ("quirks", models.JSONField(default=list)),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_configs",
                        to="inference.endpoint",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="judge",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="judged_jobs",
                to="inference.modelconfig",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="model",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="jobs",
                to="inference.modelconfig",
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="model",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="inference.modelconfig",
            ),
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
                ("python_tool", models.BooleanField(default=False)),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="approvals",
                        to="accounts.benchmark",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="approvals",
                        to="inference.modelconfig",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Problem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("choices", models.JSONField(default=list)),
                ("image", models.CharField(blank=True, max_length=80)),
                ("image_description", models.TextField(blank=True)),
                ("answer", models.TextField()),
                ("alternatives", models.JSONField(default=list)),
                ("tolerance", models.FloatField(null=True)),
                ("prompt_hash", models.CharField(max_length=64)),
                ("key_hash", models.CharField(max_length=64)),
            ],
            options={
                "indexes": [models.Index(fields=["prompt_hash"], name="problem_by_prompt")],
            },
        ),
        migrations.AddField(
            model_name="attempt",
            name="problem",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="attempts",
                to="inference.problem",
            ),
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("abandoned", models.TextField(blank=True)),
                ("python_calls", models.PositiveIntegerField(default=0)),
                ("python_successes", models.PositiveIntegerField(default=0)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="traces",
                        to="inference.attempt",
                    ),
                ),
                (
                    "reply",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trace",
                        to="inference.call",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("settings", models.JSONField(default=dict)),
                ("text", models.TextField(blank=True)),
                ("reasoning", models.TextField(blank=True)),
                ("requests", models.JSONField(default=list)),
                ("echo", models.TextField(blank=True)),
                ("input_tokens", models.PositiveBigIntegerField(null=True)),
                ("completion_tokens", models.PositiveBigIntegerField(null=True)),
                ("reasoning_tokens", models.PositiveBigIntegerField(null=True)),
                ("cost", models.FloatField(null=True)),
                ("seconds", models.FloatField(default=0)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "trace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="inference.trace",
                    ),
                ),
            ],
            options={
                "ordering": ["trace_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="PythonCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("code", models.TextField(blank=True)),
                ("output", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("ok", "Ran"),
                            ("error", "Failed"),
                            ("time_limit", "Out of time"),
                            ("memory_limit", "Out of memory"),
                            ("output_limit", "Printed too much"),
                            ("not_run", "Not run"),
                        ],
                        max_length=20,
                    ),
                ),
                ("seconds", models.FloatField(default=0)),
                (
                    "turn",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="python_calls",
                        to="inference.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["turn_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_hash", models.CharField(max_length=64)),
                (
                    "source",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Rule"), (2, "Judge model"), (3, "Person")]
                    ),
                ),
                ("correct", models.BooleanField()),
                ("answer", models.TextField(blank=True)),
                ("explanation", models.TextField(blank=True)),
                ("case_hash", models.CharField(max_length=64, null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="inference.modelconfig",
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
                        to="inference.call",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="verdict",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="inference.verdict",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="attempts",
                to="inference.worker",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=[
                    "model",
                    "judge",
                    "cost",
                    "dearest_call",
                    "calls_of_unknown_cost",
                    "benchmark",
                    "purpose",
                ],
                name="job_costs",
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("failure__gt", "")),
                fields=["model", "failure"],
                name="failed_calls",
            ),
        ),
        migrations.AddConstraint(
            model_name="approval",
            constraint=models.UniqueConstraint(fields=("benchmark", "model"), name="approved_once"),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(fields=("trace", "number"), name="turn_once"),
        ),
        migrations.AddConstraint(
            model_name="pythoncall",
            constraint=models.UniqueConstraint(fields=("turn", "number"), name="python_call_once"),
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(
                condition=models.Q(("case_hash__isnull", False)),
                fields=["case_hash"],
                name="verdict_by_case",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["job", "stage", "id"], name="attempt_queue"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("worker__isnull", False)),
                fields=["worker"],
                name="attempt_leases",
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("correct", None), ("verdict", None)),
                    models.Q(
                        ("correct__isnull", False),
                        ("reply__isnull", False),
                        ("verdict__isnull", False),
                    ),
                    _connector="OR",
                ),
                name="no_score_without_a_reply_and_a_verdict",
            ),
        ),
    ]
