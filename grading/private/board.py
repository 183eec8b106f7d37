"""A leaderboard with the private scores, the gap flag and the zero-shot share beside it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from curation.models import Release
from grading.leaderboard import Entry, Leaderboard, describe_leaderboard
from grading.metrics.overfitting import Gap, gaps, name_key, zero_shot_share
from grading.private.disclosure import contestant
from grading.private.totals import Total, describe_total, totals_of
from grading.private.training import declarations_of
from stumper.intervals import standard_error


@dataclass(frozen=True)
class Standing:
    entry: Entry
    total: Total | None
    gap: Gap | None
    zero_shot: float | None


@dataclass(frozen=True)
class Standings:
    board: Leaderboard
    private_part: Release | None
    rows: list[Standing]

    @property
    def has_declarations(self) -> bool:
        return any(row.zero_shot is not None for row in self.rows)

    @property
    def has_stand_in(self) -> bool:
        return any(row.total and row.total.is_stand_in for row in self.rows)


def standings_of(board: Leaderboard) -> Standings:
    """Organisers get the same totals as researchers, so whatever they export is safe to share."""
    private = Release.objects.filter(public_part=board.release).first()
    paired = _paired(board, private) if private else {}
    found = _gaps(board, paired)
    parts = [board.release, *filter(None, [private])]
    shares = _zero_shot_shares(board.entries, parts)
    rows = [
        Standing(entry, paired.get(entry.run.pk), found.get(entry.run.pk), share)
        for entry, share in zip(board.entries, shares, strict=True)
    ]
    return Standings(board, private, rows)


def _paired(board: Leaderboard, private: Release) -> dict[int, Total]:
    totals = totals_of(private)
    # The text-only part of a whole run is a slice, and would give away the rest too.
    if board.text_only and private.has_images:
        totals = [total for total in totals if total.run.is_text_only]
    by_contestant = {contestant(total.run): total for total in reversed(totals)}
    return {
        entry.run.pk: total
        for entry in board.entries
        if (total := by_contestant.get(contestant(entry.run)))
    }


def _gaps(board: Leaderboard, paired: dict[int, Total]) -> dict[int, Gap]:
    runs, public, private, errors = [], [], [], []
    for entry in board.entries:
        total, ours = paired.get(entry.run.pk), entry.result.figures
        if entry.rank and total and total.figures and total.run.is_text_only <= board.text_only:
            assert ours.accuracy_all is not None and ours.accuracy_all_ci
            runs.append(entry.run.pk)
            public.append(round(ours.accuracy_all, 1))
            private.append(total.figures.accuracy_all)
            intervals = ours.accuracy_all_ci, total.figures.accuracy_all_ci
            errors.append(math.hypot(*map(standard_error, intervals)))
    return dict(zip(runs, gaps(public, private, errors), strict=True))


def _zero_shot_shares(entries: Sequence[Entry], parts: Sequence[Release]) -> list[float | None]:
    """The data sets are the two parts. Rolling releases share questions, so any stands for all."""
    benchmark = parts[0].benchmark
    names = [(benchmark.name, False), (benchmark.slug, False)]
    names += benchmark.releases.values_list("name", "is_private")
    side = {True: "private", False: "public"}
    side_of = {name_key(name): side[is_private] for name, is_private in names}
    declarations, shares = declarations_of(benchmark), []
    for model in (entry.run.job.model for entry in entries):
        declared = declarations.data_sets_of(model.model_id, model.name, str(model))
        sides = declared and [side_of.get(name_key(name), "") for name in declared]
        shares.append(zero_shot_share([side[part.is_private] for part in parts], sides))
    return shares


def describe_standings(standings: Standings) -> dict[str, Any]:
    described = describe_leaderboard(standings.board)
    for entry, row in zip(described["entries"], standings.rows, strict=True):
        entry["private"] = row.total and describe_total(row.total)
        entry["gap"] = row.gap and {**asdict(row.gap), "places_lost": row.gap.places_lost}
        entry["zero_shot"] = row.zero_shot
    return {**described, "private_part": standings.private_part and standings.private_part.name}
