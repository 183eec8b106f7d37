from argparse import Namespace
from dataclasses import asdict

from grading.metrics import headline
from grading.result_files import read_outcomes
from stumper.cli.output import print_figures


def metrics(arguments: Namespace) -> None:
    print_figures(asdict(headline(read_outcomes(arguments.file))), as_json=arguments.json)
