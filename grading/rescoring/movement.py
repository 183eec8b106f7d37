"""How the ranking moved from one release to the next."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from django.db.models import QuerySet

from curation.models import Release
from grading.access import runs_for
from grading.exports.typesetting import Table
from grading.keeping import key_for
from grading.leaderboard import leaderboard_of
from grading.metrics import Headline, headline
from grading.models import Run
from grading.rescoring.asking import Bill
from grading.results import IS_OPEN, Result, results_of
from stumper import keeping
from stumper.accounts.models import User
from stumper.filters import percent
from stumper.inference.models import Attempt


@dataclass(frozen=True)
class Score:
    accuracy_all: float
    unscored: int
    place: int


@dataclass(frozen=True)
class Move:
    source: Run
    run: Run | None
    before: Score
    kept: Score | None  # With the new keys, on the questions that need no new call.
    after: Score | None  # On the whole new release.
    note: str
    places_gained: int | None


@dataclass(frozen=True)
class Movement:
    release: Release
    text_only: bool
    has_images: bool
    prompts: list[str]
    kept_questions: int
    is_provisional: bool  # Some run lacks replies, so moves are measured on the kept questions.
    moves: list[Move]


def movement_of(
    user: User, release: Release, *, text_only: bool = False, prompt: str = ""
) -> Movement:
    return movement_among(runs_for(user, release.benchmark), release, text_only, prompt)


def movement_among(
    runs: QuerySet[Run], release: Release, text_only: bool = False, prompt: str = ""
) -> Movement:
    """Of the runs that are ranked on the release before."""
    assert release.previous
    old = leaderboard_of(release.previous, runs, text_only=text_only, prompt=prompt)
    ranked = [entry for entry in old.entries if entry.rank]
    links = {link.source_id: link for link in release.rescorings.all()}
    by_id = runs.filter(release=release).in_bulk()
    new = {pk: by_id[link.run_id] for pk, link in links.items() if link.run_id}
    results = results_of(list(new.values()), text_only=text_only and release.has_images)

    kept = _kept_questions(release, text_only)
    on_kept, on_all, behind = {}, {}, set()
    keys = {pk: key_for(("on kept", text_only), result.key) for pk, result in results.items()}
    settled = keeping.kept_each(keys, partial(_on, kept, results))
    for pk in (entry.run.pk for entry in ranked):
        if (run := new.get(pk)) and (result := results.get(run.pk)):
            if (figures := settled[run.pk]) is None:
                behind.add(run.job_id)
            elif figures.questions:
                on_kept[pk] = figures
            if not result.open and (text_only or not run.is_text_only):
                on_all[pk] = result.figures

    before = _scores({entry.run.pk: entry.result.figures for entry in ranked})
    corrected, after = _scores(on_kept), _scores(on_all)
    is_provisional = len(after) < len(corrected)
    now = corrected if is_provisional else after
    # Among the same runs, or a run that is late would seem to let the others past.
    then = _scores({e.run.pk: e.result.figures for e in ranked if e.run.pk in now})
    moves = []
    for source in (entry.run for entry in ranked):
        pk, run = source.pk, new.get(source.pk)
        note = "" if pk in after else links[pk].obstacle if pk in links else "Not yet scored again."
        if run and pk not in after:
            note = _why_incomplete(run, is_behind=run.job_id in behind)
        gained = then[pk].place - now[pk].place if pk in now else None
        moves.append(Move(source, run, before[pk], corrected.get(pk), after.get(pk), note, gained))
    moves.sort(key=lambda move: now[move.source.pk].place if move.source.pk in now else len(ranked))
    return Movement(
        release, text_only, old.has_images, old.prompts, len(kept), is_provisional, moves
    )


def _kept_questions(release: Release, text_only: bool) -> set[int]:
    assert release.previous
    items = release.items.filter(revision__image="") if text_only else release.items.all()
    asked = release.previous.items.values("revision__prompt_hash")
    ids = items.filter(revision__prompt_hash__in=asked).values_list("revision", flat=True)
    return keeping.kept(("kept", release.pk, release.sealed_at, text_only), lambda: set(ids))


def _on(
    kept: set[int], results: Mapping[int, Result], runs: list[int]
) -> dict[int, Headline | None]:
    """None for a run that has yet to settle some of these questions."""
    unsettled = Attempt.objects.filter(
        IS_OPEN, job__run__in=[pk for pk in runs if results[pk].open]
    )
    behind = {pk for pk, problem in unsettled.values_list("job__run", "problem") if problem in kept}
    return {pk: None if pk in behind else headline(results[pk].outcomes.on(kept)) for pk in runs}


def _why_incomplete(run: Run, *, is_behind: bool) -> str:
    if run.job.is_running:
        return "Under way."
    if is_behind:
        return run.job.notice or "Some replies need a judge or a person."
    if run.is_imported:
        return "Import predictions for the new release to rank it there."
    return "It cannot see the new images." if run.is_text_only else "New questions are unscored."


def _scores(figures: Mapping[int, Headline]) -> dict[int, Score]:
    shares = {pk: each.accuracy_all or 0.0 for pk, each in figures.items()}
    return {
        pk: Score(
            accuracy_all=share,
            unscored=figures[pk].unscored,
            place=1 + sum(other > share for other in shares.values()),
        )
        for pk, share in shares.items()
    }


def describe_movement(movement: Movement, bills: list[Bill]) -> dict[str, Any]:
    return {
        "release": movement.release.name,
        "previous": str(movement.release.previous),
        "text_only": movement.text_only,
        "kept_questions": movement.kept_questions,
        "provisional": movement.is_provisional,
        "moves": [
            {
                "model": str(move.source.job.model),
                "old_run": move.source.pk,
                "new_run": move.run and move.run.pk,
                "before": asdict(move.before),
                "kept": move.kept and asdict(move.kept),
                "after": move.after and asdict(move.after),
                "places_gained": move.places_gained,
                "note": move.note or None,
            }
            for move in movement.moves
        ],
        "to_ask": [describe_bill(bill) for bill in bills],
    }


def describe_bill(bill: Bill) -> dict[str, Any]:
    return {
        "run": bill.run.pk,
        "model": str(bill.run.job.model),
        "calls": bill.calls,
        "cost": bill.cost,
        "obstacle": bill.obstacle or None,
    }


def movement_table(movement: Movement) -> Table:
    def cell(score: Score | None) -> str:
        return f"{percent(score.accuracy_all)} ({score.place})" if score else "–"

    release, moves = movement.release, movement.moves
    rows = [
        [
            str(move.source.job.model),
            *map(cell, (move.before, move.kept, move.after)),
            "–" if move.places_gained is None else f"{move.places_gained:+d}",
        ]
        for move in moves
    ]
    kept = f"{movement.kept_questions:,} kept questions"
    notes = ["Accuracy counts unscored attempts as not right. Places are in brackets."]
    notes += [f"No run is ranked on {release.previous}."] * (not moves)
    notes += [f"Moves are on the {kept}."] * movement.is_provisional
    notes += [f"{move.source.job.model}: {move.note}" for move in moves if move.note]
    return Table(["Model", str(release.previous), kept, str(release), "Moved"], rows, 1, notes)
