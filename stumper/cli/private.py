"""`stumper private`, `stumper declare` and `stumper rescore`."""

import json
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from curation.models import Release
from grading.exports.typesetting import Table, as_text
from grading.exposure.log import describe_exposure, exposure_csv
from grading.models import PrivatePolicy
from grading.private.quota import set_quota
from grading.private.running import run_privately
from grading.private.totals import describe_totals, totals_of, totals_table
from grading.private.training import declare_training_data, describe_declarations
from grading.rescoring.asking import Bill, ask_new_questions, bills_of
from grading.rescoring.following import follow_corrections
from grading.rescoring.movement import describe_movement, movement_of, movement_table
from stumper.accounts.models import Benchmark, User
from stumper.cli.acting import act_on
from stumper.cli.finding import find_release
from stumper.cli.output import say, write
from stumper.errors import InputError
from stumper.filters import dollars
from stumper.inference.access import approved_models

QUEUED = "A worker does the asking: stumper serve, or stumper worker."


def _show(arguments: Namespace, described: Mapping[str, Any], table: Table) -> None:
    write([json.dumps(described), "\n"] if arguments.json else as_text(table), None)


def _find_private(arguments: Namespace) -> tuple[User, Release]:
    """A split's name stands for its private part."""
    actor, release = find_release(arguments)
    private = release.benchmark.releases.filter(is_private=True).order_by("pk")
    if not (release.is_private and arguments.release):
        found = (private.filter(public_part=release) if arguments.release else private).last()
        if not found:
            raise InputError(f"{arguments.release or arguments.benchmark} has no private set.")
        release = found
    return actor, release


def totals(arguments: Namespace) -> None:
    release = _find_private(arguments)[1]
    _show(arguments, describe_totals(release), totals_table(release, totals_of(release)))


def run(arguments: Namespace) -> None:
    actor, release = _find_private(arguments)
    approved = approved_models(release.benchmark)
    named = [m for m in approved if arguments.model in (m.name, m.model_id, str(m), str(m.pk))]
    if len(named) != 1:
        known = ", ".join(f"{model} ({model.pk})" for model in approved) or "none"
        raise InputError(f"Name one approved model, or give its number. Approved are: {known}.")
    started = run_privately(actor=actor, release=release, model=named[0])
    if started.job.is_running:
        say(QUEUED)
    described = {"run": started.pk, "release": release.name, "state": started.job.state}
    print(json.dumps(described) if arguments.json else f"Run {started.pk} is {started.job.state}.")


def quota(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    policy = PrivatePolicy.of(benchmark)
    limits = {"runs": policy.runs, "days": policy.days}
    if given := {name: value for name in limits if (value := getattr(arguments, name)) is not None}:
        limits |= given
        set_quota(actor=actor, benchmark=benchmark, **limits)
    words = "Private runs for each researcher: {runs} in {days} days.".format(**limits)
    print(json.dumps(limits) if arguments.json else words)


def exposure(arguments: Namespace) -> None:
    release = (find_release if arguments.release else _find_private)(arguments)[1]
    if arguments.output:
        write(exposure_csv(release, arguments.question), arguments.output)
    described = describe_exposure(release, arguments.question)
    rows = [
        [seen["name"], seen["address"], "; ".join(seen["how"]), f"{seen['questions']:,}"]
        for seen in described["seen_by"]
    ]
    notes = [f"Release {release} has {release.size:,} questions."]
    _show(arguments, described, Table(["Who", "Address", "How", "Questions"], rows, 3, notes))


def declare(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    if (arguments.model is not None) != (arguments.trained_on is not None or arguments.retract):
        raise InputError("Give --model together with --trained-on or --retract.")
    if arguments.model is not None:
        declare_training_data(
            actor=actor,
            benchmark=benchmark,
            model_name=arguments.model,
            data_sets=arguments.trained_on,
        )
    described = describe_declarations(benchmark)
    rows = [
        [each["model_name"], "; ".join(each["data_sets"]) or "None", each["declared_by"]]
        for each in described["declarations"]
    ]
    _show(arguments, described, Table(["Model", "Trained on", "Declared by"], rows, 3))


def rescore_quietly(benchmark: Benchmark) -> None:
    """After a release is sealed: there may be no worker to do it."""
    before = benchmark.runs.count()
    follow_corrections(benchmark)
    if carried := benchmark.runs.count() - before:
        command = f"stumper rescore --benchmark {benchmark.slug}"
        say(f"Runs scored again from their stored replies: {carried:,}. See: {command}")


def rescore(arguments: Namespace) -> None:
    actor, release = find_release(arguments)
    if not release.previous:
        raise InputError(f"Release {release} follows no other.")
    follow_corrections(release.benchmark)
    if arguments.ask:
        for bill in ask_new_questions(actor=actor, release=release):
            say(f"Queued. {_in_words(bill)}")
        say(QUEUED)
    movement = movement_of(actor, release, text_only=arguments.text_only, prompt=arguments.prompt)
    bills = bills_of(actor, release)
    _show(arguments, describe_movement(movement, bills), movement_table(movement))
    for bill in bills:
        say(f"Still to ask. {_in_words(bill)} {bill.obstacle or 'To go ahead, add --ask.'}")


def _in_words(bill: Bill) -> str:
    return f"Run {bill.run.pk}: calls {bill.calls:,}, likely cost {dollars(bill.cost)}."
