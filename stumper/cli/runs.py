"""`stumper run`, and carrying a run out in the foreground.

Reports need NumPy, so they are imported late: the first calls should not wait for it.
"""

import json
import os
import sys
import time
from argparse import Namespace
from importlib import import_module

from grading.actions.runs import STOPPING, steer_run
from grading.models import Run
from stumper.cli import EXIT_INTERRUPTED
from stumper.cli.finding import find_run
from stumper.cli.output import print_figures, say, write
from stumper.cli.signals import on_interrupt
from stumper.errors import InputError
from stumper.inference.engine.worker import DRAIN_SECONDS, Engine
from stumper.inference.models import Job
from stumper.inference.outcomes import FINAL_REASONS, Reason
from stumper.inference.progress import progress_of
from stumper.plain_text import one_line

EXIT_INCOMPLETE = 1
STOPPING_NOTICE = f"\nWaiting up to {DRAIN_SECONDS:.0f} s for calls in flight. Ctrl-C stops now.\n"


class ForegroundWorker(Engine):
    """Works on one run, and says how it is going."""

    def __init__(self, run: Run, concurrency: int | None) -> None:
        super().__init__(Job.objects.filter(pk=run.job_id), concurrency)
        self.is_terminal = sys.stderr.isatty()
        self.interval = 0.5 if self.is_terminal else 5
        self.report_at = time.monotonic() + self.interval
        self.told: set[str] = set()

    def stop(self) -> None:
        super().stop()
        if self.stop_requests == 1:
            # A signal handler may not print: it could have interrupted another print.
            os.write(2, STOPPING_NOTICE.encode())

    def after_step(self) -> None:
        if any(lane.running for lane in self.lanes.values()):
            import_module("grading.reports")
        if self.running_jobs and time.monotonic() >= self.report_at:
            self.report_at = time.monotonic() + self.interval
            self._show_progress(self.running_jobs[0])

    def _show_progress(self, job: Job) -> None:
        clear = "\x1b[K" if self.is_terminal else ""
        for reason in self.outbox.first_errors.keys() - self.told:
            self.told.add(reason)
            say(f"A call failed. {_explained(reason, self.outbox.first_errors[reason])}{clear}")
        progress = progress_of(job)
        parts = [f"{progress.done:,} of {progress.total:,}"]
        if progress.per_second:
            parts += [f"{progress.per_second:,.1f}/s", f"{progress.seconds_left:,.0f} s left"]
        parts.append(f"{job.failed_calls:,} failed calls")
        if job.model.is_priced:
            parts.append(f"${job.cost:,.2f}")
        ending = f"{clear}\r" if self.is_terminal else "\n"
        print(", ".join(parts), end=ending, file=sys.stderr, flush=True)


def carry_out(run: Run, *, concurrency: int | None = None, as_json: bool) -> int:
    say(f"Run {run.pk}: {run.job.model} on {run.release.size:,} questions.")
    worker = ForegroundWorker(run, concurrency)
    with on_interrupt(worker.stop):
        worker.run(until_idle=True)
    if worker.is_terminal:
        print("\x1b[K", end="", file=sys.stderr, flush=True)
    run.job.refresh_from_db()
    status = _report(run, as_json=as_json)
    return EXIT_INTERRUPTED if status and worker.stop_requests else status


def _report(run: Run, *, as_json: bool) -> int:
    from grading.reports import report_run

    report = report_run(run)
    print_figures(report, as_json=as_json)
    sys.stdout.flush()
    if run.is_text_only:
        say("Questions with an image were left out.")
    for reason, count in report["unscored_reasons"].items():
        say(f"{count:,} unscored. {_explained(reason, report['errors'][reason])}")
    if report["complete"]:
        return 0
    if Reason.UNDECIDED in report["unscored_reasons"]:
        say("A judge (--judge NAME) would mark the stored replies without asking the model again.")
    waiting = f" {report['pending']:,} attempts are waiting." if report["pending"] else ""
    stopped = f" ({run.job.state})" if run.job.state in STOPPING.values() else ""
    say(f"Run {run.pk} is incomplete{stopped}.{waiting} {run.job.notice}".rstrip())
    if report["pending"] or report["unscored_reasons"].keys() - {Reason.MISSING, *FINAL_REASONS}:
        say(f"To carry on, give the same command again, or: stumper run resume {run.pk}")
    return EXIT_INCOMPLETE


def _explained(reason: str, error: str) -> str:
    """A provider's words must not steer the terminal."""
    return f"{Reason(reason).label}: {one_line(error)}"


def list_runs(arguments: Namespace) -> None:
    from grading.reports import describe_run

    related = ("benchmark", "release", "job__model__endpoint", "job__judge__endpoint")
    runs = [describe_run(run) for run in Run.objects.select_related(*related).order_by("pk")]
    if arguments.json:
        print(json.dumps({"runs": runs}))
        return
    for run in runs:
        print("{id:>4}  {state:<10} {model} on {benchmark}, release {release}".format(**run))
    if not runs:
        say("There are no runs yet.")


def show(arguments: Namespace) -> int:
    return _report(find_run(arguments.run)[1], as_json=arguments.json)


def steer(arguments: Namespace) -> int:
    from grading.reports import describe_run

    actor, run = find_run(arguments.run)
    budget = getattr(arguments, "budget", None)
    steer_run(actor=actor, run=run, command=arguments.command, budget=budget)
    if arguments.command not in STOPPING and run.job.model.endpoint.is_for_commands:
        return carry_out(run, as_json=arguments.json)
    print(json.dumps(describe_run(run)) if arguments.json else f"Run {run.pk} is {run.job.state}.")
    return 0


def export(arguments: Namespace) -> None:
    from grading.exports import FORMATS

    if arguments.format not in FORMATS:
        raise InputError(f"The format must be one of: {', '.join(FORMATS)}.")
    write(FORMATS[arguments.format].export(*find_run(arguments.run)), arguments.output)
