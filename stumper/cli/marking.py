"""Verdicts from the command line: by hand, by another judge, and on imported replies."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from django.db import transaction
from django.urls import reverse

from curation.models import ModelPolicy
from grading.actions.audits import start_audit
from grading.actions.marking import mark_attempt
from grading.actions.predictions import import_predictions
from grading.actions.runs import judge_again
from grading.attempts import SOURCES, report_attempt
from grading.audits import report_audit
from grading.models import Run
from grading.prediction_files import read_predictions
from grading.reports import describe_run
from stumper.accounts.models import User
from stumper.cli.evaluate import CAPS, KEY_VARIABLE, command_model
from stumper.cli.finding import find_approved_model, find_attempt, find_release, find_run
from stumper.cli.output import say
from stumper.cli.runs import carry_out
from stumper.errors import InputError
from stumper.inference.actions.approvals import approve_models
from stumper.inference.actions.endpoints import clean_base_url, command_endpoints
from stumper.inference.models import ModelConfig

RATES = {"agreement": "Agreement", "false_accept": "False accepts", "false_reject": "False rejects"}


def mark(arguments: Namespace) -> None:
    actor, run = find_run(arguments.run)
    attempt, correct = find_attempt(run, arguments.attempt), arguments.verdict == "right"
    mark_attempt(actor=actor, run=run, attempt=attempt, correct=correct, reason=arguments.reason)
    marked = f"Attempt {attempt.pk} is marked {attempt.status}."
    print(json.dumps(report_attempt(attempt)) if arguments.json else marked)


def judge(arguments: Namespace) -> int:
    with transaction.atomic():
        actor, run = find_run(arguments.run)
        choose = _command_judge if run.is_for_commands else _site_judge
        again = judge_again(
            actor=actor,
            run=run,
            judge=choose(actor, run, arguments) if arguments.judge else None,
            uses_rules=not arguments.judge_alone,
            budget=arguments.budget,
        )
    if again.is_for_commands:
        return carry_out(again, concurrency=arguments.concurrency, as_json=arguments.json)
    _leave_to_the_site(again, as_json=arguments.json)
    return 0


def _command_judge(actor: User, run: Run, arguments: Namespace) -> ModelConfig:
    beside = run.job.judge or run.job.model
    if not (base_url := arguments.base_url or beside.endpoint.base_url):
        raise InputError("Give the judge's address with --base-url.")
    known = command_endpoints(clean_base_url(base_url), KEY_VARIABLE)
    caps: Any = known.values(*CAPS).first() or {}
    same_api = {} if arguments.base_url else {"api": beside.api}
    model = command_model(actor, base_url, arguments.judge, arguments.judge_price, caps, **same_api)
    approve_models(actor=actor, benchmark=run.benchmark, models=[model], web_search=True)
    return model


def _site_judge(actor: User, run: Run, arguments: Namespace) -> ModelConfig:
    if arguments.base_url or arguments.judge_price:
        raise InputError(
            "The site made this run, so its judge's address and prices are the site's."
        )
    return find_approved_model(run.benchmark, arguments.judge)


def import_run(arguments: Namespace) -> None:
    actor, release = find_release(arguments)
    run = import_file(
        arguments.file,
        actor=actor,
        release=release,
        name=arguments.model,
        judge=ModelPolicy.of(release.benchmark).judge,
        uses_rules=not arguments.judge_alone,
    )
    _leave_to_the_site(run, as_json=arguments.json)


def import_file(path: Path, **conditions: Any) -> Run:
    imported = import_predictions(predictions=read_predictions(path), **conditions)
    if imported.warning:
        say(imported.warning)
    return imported.run


def _leave_to_the_site(run: Run, *, as_json: bool) -> None:
    waiting = f"Run {run.pk} waits for the site's worker. See `stumper run show {run.pk}`."
    print(json.dumps(describe_run(run)) if as_json else waiting)


def audit(arguments: Namespace) -> None:
    actor, run = find_run(arguments.run)
    if arguments.draw:
        start_audit(actor=actor, run=run, size=arguments.draw, source=SOURCES[arguments.source])
    reports = [report_audit(each) for each in run.audits.order_by("pk")]
    if arguments.json:
        print(json.dumps({"audits": reports}))
        return
    for report in reports:
        print("Audit {id}: {marked:,} of {size:,} {source} verdicts marked.".format(**report))
        if not report["figures"]:
            page = reverse("audit", args=[run.benchmark.slug, report["id"]])
            print(f"  Mark them on the site, at {page}")
            continue
        for name, label in RATES.items():
            print(f"  {label:<15}{_in_words(report['figures'][name])}")
    if not reports:
        say(f"Run {run.pk} has no audit. --draw N starts one.")


def _in_words(rate: dict[str, Any]) -> str:
    if not rate["of"]:
        return "–"
    return "{percent:.1f}% ({count} of {of}; 95% interval {ci[0]:.1f} to {ci[1]:.1f})".format(
        **rate
    )
