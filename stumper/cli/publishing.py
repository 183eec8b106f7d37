"""`stumper publish`."""

import json
from argparse import Namespace

from grading.models import Publication
from grading.publishing.actions import describe_publication, withdraw
from grading.publishing.boards import publish_leaderboard
from stumper.cli.acting import act_on
from stumper.cli.finding import find_release
from stumper.cli.output import say
from stumper.errors import InputError
from stumper.plain_text import one_line


def publish(arguments: Namespace) -> None:
    actor, release = find_release(arguments)
    scope = {"text_only": arguments.text_only, "prompt": arguments.prompt}
    _show(publish_leaderboard(actor=actor, release=release, **scope), arguments)


def retract(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    if not (publication := benchmark.publications.filter(pk=arguments.publication).first()):
        raise InputError(f"{benchmark.slug} has no publication {arguments.publication}.")
    withdraw(actor=actor, publication=publication)
    _show(publication, arguments)


def list_publications(arguments: Namespace) -> None:
    publications = act_on(arguments.benchmark)[1].publications.order_by("pk")
    if arguments.json:
        print(json.dumps({"publications": [*map(describe_publication, publications)]}))
        return
    for publication in publications:
        _show(publication, arguments)
    if not publications:
        say("Nothing has been published.")


def _show(publication: Publication, arguments: Namespace) -> None:
    described = describe_publication(publication)
    where = "withdrawn" if publication.withdrawn_at else described["path"]
    line = f"{publication.pk:>4}  {one_line(publication.title)}: {where}"
    print(json.dumps(described) if arguments.json else line)
