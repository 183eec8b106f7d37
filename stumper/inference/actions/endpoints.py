"""Endpoints and models, which only the site's administrator may touch."""

from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet

from stumper.accounts.access import require_administrator
from stumper.accounts.audit import record
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.approvals import withdraw_approvals
from stumper.inference.actions.jobs import plan_job, start_job
from stumper.inference.models import Approval, Attempt, Endpoint, Job, ModelConfig, Problem, Verdict
from stumper.inference.presets import refuse_ignored_settings
from stumper.inference.problems import hash_key, hash_prompt
from stumper.inference.wire.request import RESERVED_PARAMETERS

TRIAL_QUESTION, TRIAL_KEY = "What is 17 + 25?", "42"


def clean_base_url(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise InputError("The base URL must look like https://host/v1 or http://host:port/v1.")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise InputError("The base URL cannot hold a password or a query: it is stored and shown.")
    return url


@transaction.atomic
def save_endpoint(*, actor: User, endpoint: Endpoint) -> Endpoint:
    require_administrator(actor)
    endpoint.base_url = clean_base_url(endpoint.base_url)
    if Endpoint.objects.filter(pk=endpoint.pk).exclude(base_url=endpoint.base_url).exists():
        _redefine(actor, endpoint.model_configs.all(), "Add another endpoint for the new address.")
    endpoint.alert = ""
    endpoint.save()
    record(actor, "endpoint.saved", endpoint, url=endpoint.base_url, key=endpoint.key_variable)
    return endpoint


@transaction.atomic
def save_model(*, actor: User, model: ModelConfig) -> ModelConfig:
    require_administrator(actor)
    model.extra = model.extra or {}
    if not isinstance(model.extra, dict):
        raise InputError('Extra parameters must be a JSON object, such as {"top_p": 0.9}.')
    if reserved := sorted(RESERVED_PARAMETERS & model.extra.keys()):
        raise InputError(f"Stumper sets these parameters itself: {', '.join(reserved)}.")
    refuse_ignored_settings(model)
    stored = ModelConfig.objects.filter(pk=model.pk)
    meant = (model.endpoint_id, model.definition)
    if any((before.endpoint_id, before.definition) != meant for before in stored):
        _redefine(actor, stored, "Make a copy with the new settings.")
    model.quirks = []  # They were learnt under the old settings, and cost one call to learn again.
    model.save()
    record(actor, "model.saved", model, **model.definition)
    return model


def _redefine(actor: User, models: QuerySet[ModelConfig], advice: str) -> None:
    """Results and approvals name a model, so it must stay the model that they meant."""
    replies = Attempt.objects.filter(job__model__in=models, reply__isnull=False)
    if replies.exclude(job__purpose=Job.Purpose.TRIAL).exists() or (
        Verdict.objects.filter(judge__in=models).exists()
    ):
        raise InputError(f"Stored results depend on these settings, so they are fixed. {advice}")
    withdraw_approvals(actor, Approval.objects.filter(model__in=models), "its settings changed")


@transaction.atomic
def try_model(*, actor: User, model: ModelConfig) -> Job:
    """Send a harmless question along the path that real ones take."""
    require_administrator(actor)
    problem = Problem.objects.create(
        text=TRIAL_QUESTION,
        answer=TRIAL_KEY,
        prompt_hash=hash_prompt(TRIAL_QUESTION, (), ""),
        key_hash=hash_key(TRIAL_KEY, (), None, is_choice=False),
    )
    return start_job(plan_job(purpose=Job.Purpose.TRIAL, model=model), [problem.pk])


def command_endpoints(base_url: str, key_variable: str) -> QuerySet[Endpoint]:
    """One address may serve chat with one key, and a reranker with another."""
    return Endpoint.objects.filter(
        is_for_commands=True, base_url=base_url, key_variable=key_variable
    )


@transaction.atomic
def model_for_command(
    *, actor: User, endpoint_values: dict[str, Any], model_values: dict[str, Any]
) -> ModelConfig:
    """The stored model that a command's options describe, made if it is new."""
    wanted_endpoint = Endpoint(is_for_commands=True, **endpoint_values)
    wanted_endpoint.base_url = clean_base_url(wanted_endpoint.base_url)
    known = command_endpoints(wanted_endpoint.base_url, wanted_endpoint.key_variable)
    wanted_endpoint.pk = known.values_list("pk", flat=True).first()
    endpoint = save_endpoint(actor=actor, endpoint=wanted_endpoint)
    model = ModelConfig(endpoint=endpoint, **model_values)
    for stored in endpoint.model_configs.filter(model_id=model.model_id):
        if stored.definition == model.definition:
            model = stored
            for name, value in model_values.items():
                setattr(model, name, value)
    return save_model(actor=actor, model=model)
