"""Publishing a release's leaderboard, with the verdicts behind it."""

from dataclasses import replace

from django.db import transaction
from django.db.models import F

from curation.models import Release
from grading.access import runs_for
from grading.exports.boards import board_table
from grading.exports.typesetting import Table
from grading.leaderboard import leaderboard_of
from grading.models import Pin, Publication, Run
from grading.private.board import standings_of
from grading.private.totals import totals_of, totals_table
from grading.publishing.actions import publish_table
from stumper.accounts.access import require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import Role, User
from stumper.errors import InputError
from stumper.inference.protocols import Protocol


@transaction.atomic
def publish_leaderboard(
    *, actor: User, release: Release, text_only: bool = False, prompt: str = ""
) -> Publication:
    """Its ranked runs or, of a private set, the totals that researchers get."""
    benchmark = release.benchmark
    require_role(actor, benchmark, Role.ORGANISER)
    lock_benchmark(benchmark)  # People mark under this lock, so table and pins agree.
    if release.is_private:
        table, runs = _private_table(release, text_only, prompt)
    else:
        table, runs = _public_table(actor, release, text_only, prompt)
    if not runs:
        raise InputError(f"{release} has no complete run to publish.")
    title = f"Release {release}{', text only' * text_only}{f', prompt {prompt}' * bool(prompt)}"
    publication = publish_table(actor=actor, benchmark=benchmark, title=title, table=table)
    for run in runs:
        publication.pins.create(run=run, verdicts=_verdicts_of(run))
    return publication


def _public_table(
    actor: User, release: Release, text_only: bool, prompt: str
) -> tuple[Table, list[Run]]:
    runs = runs_for(actor, release.benchmark)
    board = leaderboard_of(release, runs, text_only=text_only, prompt=prompt)
    standings = standings_of(replace(board, entries=[e for e in board.entries if e.rank]))
    private = [row.total.counted for row in standings.rows if row.total and row.total.counted]
    return board_table(standings), [row.entry.run for row in standings.rows] + private


def _private_table(release: Release, text_only: bool, prompt: str) -> tuple[Table, list[Run]]:
    if text_only:
        raise InputError("A private set is published whole, never in slices.")
    totals = [t for t in totals_of(release) if t.counted and _has_prompt(t.run, prompt)]
    return totals_table(release, totals), [total.counted for total in totals if total.counted]


def _has_prompt(run: Run, prompt: str) -> bool:
    """As on the leaderboard, the name of the tool protocol means all its runs."""
    return bool(run.job.tools) if prompt == Protocol.PYTHON_TOOL else prompt in ("", run.prompt)


def _verdicts_of(run: Run) -> list[int | None]:
    return list(run.job.attempts.order_by("pk").values_list("verdict", flat=True))


def overruled_since(publications: list[Publication]) -> dict[int, int]:
    """By publication, how many of its pinned verdicts no longer count. Only a person does that."""
    counts = dict.fromkeys((publication.pk for publication in publications), 0)
    marked = Pin.objects.filter(
        publication__in=publications, run__marked_by_hand_at__gt=F("publication__published_at")
    )
    for pin in marked.select_related("run__job"):
        pairs = zip(pin.verdicts, _verdicts_of(pin.run), strict=True)
        counts[pin.publication_id] += sum(pinned != current for pinned, current in pairs)
    return counts
