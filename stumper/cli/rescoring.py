"""`stumper rescore`."""

from argparse import Namespace

from grading.exports.typesetting import as_text
from grading.rescoring.asking import Bill, ask_new_questions, bills_of
from grading.rescoring.following import follow_corrections
from grading.rescoring.movement import describe_movement, movement_of, movement_table
from stumper.accounts.models import Benchmark
from stumper.cli.finding import find_release
from stumper.cli.output import present, say
from stumper.cli.private import QUEUED
from stumper.errors import InputError
from stumper.filters import dollars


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
    present(arguments, describe_movement(movement, bills), as_text(movement_table(movement)))
    for bill in bills:
        say(f"Still to ask. {_in_words(bill)} {bill.obstacle or 'To go ahead, add --ask.'}")


def _in_words(bill: Bill) -> str:
    return f"Run {bill.run.pk}: calls {bill.calls:,}, likely cost {dollars(bill.cost)}."
