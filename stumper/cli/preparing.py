"""`stumper run prepare`. Asking for what the pages ask for has it kept."""

import os
from argparse import Namespace

from curation.models import Release
from grading.exposure.log import witnesses_of
from grading.groups import groups_of
from grading.leaderboard import leaderboard_of
from grading.models import Run
from grading.private.disclosure import RUN_PARTS
from grading.private.totals import totals_of
from grading.reports import calibration_of, sources_of, tallies_of
from grading.rescoring.asking import unasked_of
from grading.rescoring.movement import movement_among
from grading.suspects.actions import check_finished_runs
from grading.tools.grid import describe_grid, grid_of
from grading.trends.drift import drift_report
from grading.trends.saturation import saturation_of
from stumper.inference.models import Job

NICENESS = 10  # Pages and calls go first.


def prepare(arguments: Namespace) -> None:
    os.setpriority(os.PRIO_PROCESS, 0, max(NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    try:
        _work_out_figures()
    finally:
        check_finished_runs()


def _work_out_figures() -> None:
    runs = Run.objects.select_related(*RUN_PARTS)
    for release in Release.objects.filter(pk__in=runs.values("release")).order_by("-pk"):
        ended = list(runs.filter(release=release).exclude(job__state=Job.State.RUNNING))
        board = leaderboard_of(release, runs)
        tallies_of(ended)
        for run in ended:
            calibration_of(run)
            sources_of(run)
            groups_of(run, "category")
        describe_grid(grid_of(board, {}))
        saturation_of(board)
        drift_report(board)
        if release.has_images:
            leaderboard_of(release, runs, text_only=True)
        if release.previous:
            movement_among(runs, release)
            unasked_of(ended)
        if release.is_private:
            totals_of(release)
    for release in Release.objects.filter(successors=None, benchmark__in=runs.values("benchmark")):
        witnesses_of(release)
