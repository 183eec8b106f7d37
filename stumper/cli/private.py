"""`stumper private` and `stumper declare`."""

import json
from argparse import Namespace

from curation.models import Release
from grading.exports.typesetting import Table, as_text
from grading.exposure.log import describe_exposure, exposure_csv
from grading.models import PrivatePolicy
from grading.private.quota import set_quota
from grading.private.running import run_privately
from grading.private.totals import describe_totals, totals_of, totals_table
from grading.private.training import declare_training_data, describe_declarations
from stumper.accounts.models import User
from stumper.cli.acting import act_on
from stumper.cli.finding import find_approved_model, find_release
from stumper.cli.output import present, say, write
from stumper.errors import InputError

QUEUED = "A worker does the asking: stumper serve, or stumper worker."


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
    table = totals_table(release, totals_of(release))
    present(arguments, describe_totals(release), as_text(table))


def run(arguments: Namespace) -> None:
    actor, release = _find_private(arguments)
    model = find_approved_model(release.benchmark, arguments.model)
    started = run_privately(actor=actor, release=release, model=model)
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
    table = Table(["Who", "Address", "How", "Questions"], rows, 3, notes)
    present(arguments, described, as_text(table))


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
    present(arguments, described, as_text(Table(["Model", "Trained on", "Declared by"], rows, 3)))
