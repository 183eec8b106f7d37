import json
from argparse import Namespace

from django.db import transaction

from curation import exports
from curation.actions.importing import import_questions
from curation.question_files import read_questions
from stumper.cli.acting import act_on
from stumper.cli.output import write
from stumper.errors import InputError


def import_file(arguments: Namespace) -> None:
    with transaction.atomic():  # A bad file does not leave an empty benchmark behind.
        actor, benchmark = act_on(arguments.benchmark, create=True)
        report = import_questions(
            actor=actor,
            benchmark=benchmark,
            questions=read_questions(arguments.file, dict(arguments.column)),
            accepted=arguments.accepted,
            update=arguments.update,
        )
    counts = {name: getattr(report, name) for name in ("added", "updated", "unchanged")}
    summary = {"benchmark": benchmark.slug, **counts}
    print(json.dumps(summary) if arguments.json else f"{benchmark.slug}: {report}.")


def export(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    if arguments.release is None:
        write(exports.question_lines(actor, benchmark), arguments.output)
    elif release := benchmark.releases.filter(name=arguments.release).first():
        write(exports.release_lines(release), arguments.output)
    else:
        raise InputError(f"{benchmark.slug} has no release named {arguments.release!r}.")
