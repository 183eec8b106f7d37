import json
from argparse import Namespace

from stumper.cli.output import write
from stumper.openapi.schema import document


def schema(arguments: Namespace) -> None:
    write([json.dumps(document(), indent=1), "\n"], arguments.output)
