import json
from argparse import Namespace

from stumper.cli.output import say
from stumper.cli.site import open_site
from stumper.errors import InputError


def backup(arguments: Namespace) -> None:
    from stumper.operations.backups import back_up

    back_up(arguments.file)
    megabytes = arguments.file.stat().st_size / 1e6
    say(f"Wrote {arguments.file} ({megabytes:,.1f} MB). It holds every question: keep it secret.")


def restore(arguments: Namespace) -> None:
    from stumper.operations import backups

    backups.restore(arguments.file)
    say("Restored. Runs that were going carry on when a worker starts.")


def doctor(arguments: Namespace) -> int:
    try:
        open_site()
    except InputError as error:
        findings = [{"subject": "database", "status": "failed", "detail": str(error)}]
    else:
        from stumper.operations.checks import examine

        findings = [finding._asdict() for finding in examine()]
    is_well = all(finding["status"] != "failed" for finding in findings)
    if arguments.json:
        print(json.dumps({"ok": is_well, "checks": findings}))
    else:
        for finding in findings:
            print("{status:<8} {subject}: {detail}".format_map(finding))
    return 0 if is_well else 1
