"""`stumper eval`: a file of questions in, figures out, by the same actions as the site."""

import json
from argparse import Namespace
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from curation.actions.importing import import_questions
from curation.actions.releases import release_of
from curation.models import Release
from curation.question_files import LabelTask, read_questions
from grading.actions.runs import start_run
from grading.estimates import Estimate, estimate_run
from stumper.accounts.actions.site import administrator
from stumper.accounts.models import User
from stumper.cli.acting import act_on
from stumper.cli.finding import find_release
from stumper.cli.output import say
from stumper.cli.runs import carry_out
from stumper.cli.syntax import build_parser
from stumper.errors import InputError
from stumper.inference.actions.approvals import approve_models, approve_python
from stumper.inference.actions.endpoints import clean_base_url, model_for_command
from stumper.inference.models import ModelConfig
from stumper.inference.presets import model_defaults
from stumper.inference.protocols import Protocol, ToolSettings

REQUEST_OPTIONS = ("max_tokens", "temperature", "reasoning_effort", "web_search", "extra")
TOOL_LIMITS = ("turns", "call_seconds", "total_tokens", "question_seconds")
FILE_OPTIONS = ("column", "instruction", "classes", "max_samples")
KEY_VARIABLE = "OPENAI_API_KEY"
CAPS = ("requests_per_minute", "tokens_per_minute")


def evaluate(arguments: Namespace) -> int:
    _check(arguments)
    tools = _tools(arguments)
    with transaction.atomic():
        model, judge = _models(administrator(), arguments)
        actor, release = (find_release if arguments.benchmark else _release_of_file)(arguments)
        benchmark = release.benchmark
        approved = [each for each in (model, judge) if each]
        approve_models(actor=actor, benchmark=benchmark, models=approved, web_search=True)
        if model and tools:
            approve_python(actor=actor, benchmark=benchmark, models=[model])
        if model and (arguments.estimate or model.is_priced):
            estimate = estimate_run(
                release, model, arguments.repeats, arguments.describe_images, tools
            )
            if arguments.estimate:
                print(json.dumps(asdict(estimate)) if arguments.json else _in_words(estimate))
                return 0
            say(_in_words(estimate))
        conditions = {
            "actor": actor,
            "release": release,
            "judge": judge,
            "uses_rules": not arguments.judge_alone,
            "budget": arguments.budget,
        }
        if model:
            run = start_run(
                model=model,
                repeats=arguments.repeats,
                describe_images=arguments.describe_images,
                tools=tools,
                **conditions,
            )
        else:
            from stumper.cli.marking import import_file  # Most runs need none of it.

            name = arguments.model or ""
            run = import_file(arguments.predictions, name=name, for_commands=True, **conditions)
    return carry_out(run, concurrency=arguments.concurrency, as_json=arguments.json)


def _release_of_file(arguments: Namespace) -> tuple[User, Release]:
    file: Path = arguments.file or arguments.dataset
    name = slugify(file.resolve().stem)[:70] or "file"
    actor, benchmark = act_on(f"eval-{name}", create=True)
    task = LabelTask(arguments.instruction, arguments.classes)
    questions = read_questions(file, arguments.column, task)
    imported = import_questions(
        actor=actor,
        benchmark=benchmark,
        questions=islice(questions, arguments.max_samples),
        accepted=True,
        update=True,
    )
    return actor, release_of(actor=actor, benchmark=benchmark, revision_ids=imported.revision_ids)


def _check(arguments: Namespace) -> None:
    if arguments.release and not arguments.benchmark:
        raise InputError("--release needs --benchmark, in place of a file.")
    for name in FILE_OPTIONS if arguments.benchmark else ():
        if getattr(arguments, name):
            raise InputError(f"A release is run as sealed. Leave out --{name.replace('_', '-')}.")
    if not (arguments.model or arguments.predictions):
        raise InputError("Give --model NAME, or --predictions FILE for replies made elsewhere.")
    if not arguments.base_url and (arguments.judge or not arguments.predictions):
        raise InputError("Give --base-url, such as https://host/v1, or set OPENAI_BASE_URL.")
    if arguments.dataset and not arguments.dataset.exists():
        raise InputError(
            f"There is no file {arguments.dataset}. Data sets are not downloaded: give a path."
        )
    if arguments.predictions:
        usual = build_parser().parse_args(["eval", "file"])
        for name in (
            *REQUEST_OPTIONS,
            "prompt",
            "protocol",
            "repeats",
            "text_only",
            "describe_images",
            "price",
            "estimate",
        ):
            if getattr(arguments, name) != getattr(usual, name):
                flag = name.replace("_", "-")
                raise InputError(f"With --predictions no model is asked. Leave out --{flag}.")


def _tools(arguments: Namespace) -> ToolSettings | None:
    if arguments.protocol != Protocol.PYTHON_TOOL:
        for name in (*TOOL_LIMITS, "fenced_code", "drop_reasoning"):
            if getattr(arguments, name):
                raise InputError(f"--{name.replace('_', '-')} needs --protocol python-tool.")
        return None
    return ToolSettings(
        **{name: value for name in TOOL_LIMITS if (value := getattr(arguments, name))},
        request_seconds=arguments.timeout,
        fenced_code=arguments.fenced_code,
        returns_reasoning=not (arguments.drop_reasoning or arguments.fenced_code),
    )


def _models(actor: User, arguments: Namespace) -> tuple[ModelConfig | None, ModelConfig | None]:
    """The model to ask, unless its replies are given, and the judge."""

    def stored(model_id: str, price: list[float] | None, **values: Any) -> ModelConfig:
        if arguments.stream is not None:
            values["stream"] = arguments.stream
        caps = {name: getattr(arguments, name) for name in CAPS}
        values |= {"api": arguments.api, "timeout": arguments.timeout}
        return command_model(actor, arguments.base_url, model_id, price, caps, **values)

    judge = stored(arguments.judge, arguments.judge_price) if arguments.judge else None
    if arguments.predictions:
        return None, judge
    request = {name: getattr(arguments, name) for name in REQUEST_OPTIONS}
    request["instructions"] = _read_prompt(arguments.prompt) if arguments.prompt else ""
    model = stored(arguments.model, arguments.price, sees_images=not arguments.text_only, **request)
    return model, model if judge == model else judge


def command_model(
    actor: User,
    base_url: str,
    model_id: str,
    price: list[float] | None,
    caps: dict[str, int | None],
    **values: Any,
) -> ModelConfig:
    base_url = clean_base_url(base_url)
    endpoint = {"name": "Command line", "base_url": base_url, "key_variable": KEY_VARIABLE}
    if price:
        values["input_price"], values["output_price"] = price
    values = {**model_defaults(base_url), "model_id": model_id, **values}
    return model_for_command(actor=actor, endpoint_values=endpoint | caps, model_values=values)


def _read_prompt(path: Path) -> str:
    try:
        prompt = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        prompt = ""
    if not prompt or "\0" in prompt:
        raise InputError(f"{path.name} must hold a prompt, as UTF-8 text.")
    return prompt


def _in_words(estimate: Estimate) -> str:
    calls = f"conversations (up to {estimate.turns} turns)" if estimate.turns > 1 else "calls"
    if estimate.cost is None:
        return f"{estimate.calls:,} {calls}. Give --price to estimate their cost."
    basis = "as earlier" if estimate.is_from_history else "assumed"
    words = (
        f"Estimate for the whole run: ${estimate.cost:,.2f} for {estimate.calls:,} {calls} of "
        f"{estimate.completion_tokens:,} completion tokens ({basis}), without the judge."
    )
    if estimate.cost_at_token_limit is not None:
        words += f" If all reach the token limit: ${estimate.cost_at_token_limit:,.2f}."
    return words
