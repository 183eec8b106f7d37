"""`stumper eval`: a file of questions in, figures out, by the same actions as the site."""

import json
from argparse import Namespace
from dataclasses import asdict
from itertools import islice
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from curation.actions.importing import import_questions
from curation.actions.releases import release_of
from curation.question_files import read_questions
from grading.actions.runs import start_run
from grading.estimates import Estimate, estimate_run
from stumper.accounts.models import User
from stumper.cli.acting import act_on
from stumper.cli.output import say
from stumper.cli.runs import carry_out
from stumper.inference.actions.approvals import approve_models
from stumper.inference.actions.endpoints import clean_base_url, model_for_command
from stumper.inference.models import ModelConfig
from stumper.inference.presets import model_defaults

REQUEST_OPTIONS = ("max_tokens", "temperature", "reasoning_effort", "web_search", "extra")


def evaluate(arguments: Namespace) -> int:
    with transaction.atomic():
        name = slugify(arguments.file.resolve().stem)[:70] or "file"
        actor, benchmark = act_on(f"eval-{name}", create=True)
        model, judge = _models(actor, arguments)
        approved = [each for each in (model, judge) if each]
        approve_models(actor=actor, benchmark=benchmark, models=approved, web_search=True)
        questions = read_questions(arguments.file, dict(arguments.column))
        imported = import_questions(
            actor=actor,
            benchmark=benchmark,
            questions=islice(questions, arguments.max_samples),
            accepted=True,
            update=True,
        )
        release = release_of(actor=actor, benchmark=benchmark, revision_ids=imported.revision_ids)
        if arguments.estimate or model.is_priced:
            estimate = estimate_run(release, model, arguments.repeats)
            if arguments.estimate:
                print(json.dumps(asdict(estimate)) if arguments.json else _in_words(estimate))
                return 0
            say(_in_words(estimate))
        run = start_run(
            actor=actor,
            release=release,
            model=model,
            judge=judge,
            repeats=arguments.repeats,
            budget=arguments.budget,
        )
    return carry_out(run, concurrency=arguments.concurrency, as_json=arguments.json)


def _models(actor: User, arguments: Namespace) -> tuple[ModelConfig, ModelConfig | None]:
    base_url = clean_base_url(arguments.base_url)
    endpoint = {
        "name": "Command line",
        "base_url": base_url,
        "key_variable": "OPENAI_API_KEY",
        "requests_per_minute": arguments.requests_per_minute,
        "tokens_per_minute": arguments.tokens_per_minute,
    }
    common = {**model_defaults(base_url), "api": arguments.api, "timeout": arguments.timeout}
    if arguments.stream is not None:
        common["stream"] = arguments.stream

    def stored(model_id: str, price: list[float] | None, **values: Any) -> ModelConfig:
        if price:
            values["input_price"], values["output_price"] = price
        values |= {"model_id": model_id, **common}
        return model_for_command(actor=actor, endpoint_values=endpoint, model_values=values)

    judge = stored(arguments.judge, arguments.judge_price) if arguments.judge else None
    request = {name: getattr(arguments, name) for name in REQUEST_OPTIONS}
    model = stored(arguments.model, arguments.price, sees_images=not arguments.text_only, **request)
    return model, model if judge == model else judge


def _in_words(estimate: Estimate) -> str:
    if estimate.cost is None:
        return f"{estimate.calls:,} calls. Give --price to estimate their cost."
    basis = "as earlier" if estimate.is_from_history else "assumed"
    words = (
        f"Estimate for the whole run: ${estimate.cost:,.2f} for {estimate.calls:,} calls of "
        f"{estimate.completion_tokens:,} completion tokens ({basis}), without the judge."
    )
    if estimate.cost_at_token_limit is not None:
        words += f" If all reach the token limit: ${estimate.cost_at_token_limit:,.2f}."
    return words
