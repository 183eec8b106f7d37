import json
from argparse import Namespace

from django.db import transaction

from curation.actions.staging import import_staged, staged
from curation.import_preview import Preview, preview_import
from curation.question_files import FaultyFileError, LabelTask
from stumper.accounts.models import Benchmark
from stumper.cli.acting import act_on


def import_file(arguments: Namespace) -> None:
    options = {"accepted": arguments.accepted, "update": arguments.update}
    source = (arguments.file, arguments.column, LabelTask(arguments.instruction, arguments.classes))
    existing = Benchmark.objects.filter(slug=arguments.benchmark).first()
    if arguments.dry_run:
        _show_dry_run(arguments, preview_import(existing, *source, **options))
        return
    # One transaction, so that a refused file does not leave an empty benchmark behind.
    with staged(*source, existing) as file, transaction.atomic():
        actor, benchmark = act_on(arguments.benchmark, create=True)
        report = import_staged(actor=actor, benchmark=benchmark, file=file, **options)
    summary = {"benchmark": benchmark.slug, **report.counts()}
    print(json.dumps(summary) if arguments.json else f"{benchmark.slug}: {report}.")


def _show_dry_run(arguments: Namespace, preview: Preview) -> None:
    if arguments.json:
        print(json.dumps({"benchmark": arguments.benchmark, **preview.describe()}))
    else:
        for column, field in preview.columns.items():
            print(f"{column}: {field or 'not used'}")
        print(f"{arguments.benchmark} would have {preview.report}. Nothing was saved.")
    if preview.faults:
        raise FaultyFileError(preview.faults)
