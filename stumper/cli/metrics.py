from argparse import Namespace
from dataclasses import asdict

from grading.metrics import calibration_report, headline
from grading.result_files import read_outcomes
from stumper.cli.output import print_figures

BESIDE_THE_ERROR = ("rms_calibration_error_ci", "rms_calibration_error_by_chance")


def metrics(arguments: Namespace) -> None:
    outcomes = read_outcomes(arguments.file)
    calibration = calibration_report(outcomes)
    beside = {name: calibration and getattr(calibration, name) for name in BESIDE_THE_ERROR}
    print_figures(asdict(headline(outcomes)) | beside, as_json=arguments.json)
