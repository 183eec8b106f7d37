"""The public and the private release that a plan would make, with their change logs."""

from typing import NamedTuple

from curation.models import Amendment, Release
from curation.releases.differences import Difference, compare, dropped_before, reasons_in
from curation.releases.entries import Entry, entries_of, revisions_in
from curation.releases.planning import Plan
from stumper.accounts.models import Benchmark


class Part(NamedTuple):
    is_private: bool
    entries: list[Entry]
    previous: Release | None
    changes: list[Difference]

    @property
    def side(self) -> str:
        return "private" if self.is_private else "public"


def parts_of(benchmark: Benchmark, plan: Plan) -> list[Part]:
    """The public one first. A side that has no questions makes no release."""
    recipe, parts = plan.recipe, []
    given = {**recipe.notes, **recipe.readd, **recipe.remove}
    for is_private, entries in ((False, plan.public), (True, plan.private)):
        if not entries:
            continue
        previous = benchmark.releases.filter(is_private=is_private).order_by("pk").last()
        old = entries_of(revisions_in(previous)) if previous else []
        dropped = dropped_before(previous) if previous else ()
        recorded = _recorded_reasons(previous) if previous else {}
        usual = _reasons_to_leave(plan, old) if is_private else {}
        changes = []
        for change in compare(old, entries, dropped, {}):
            # What happened to a question before it came to this side is no part of its log.
            known = "" if change.kind == "added" else recorded.get(change.question_id, "")
            reason = given.get(change.uid) or usual.get(change.uid) or known
            changes.append(change._replace(reason=reason) if reason else change)
        parts.append(Part(is_private, entries, previous, changes))
    return parts


def _reasons_to_leave(plan: Plan, private: list[Entry]) -> dict[str, str]:
    public = {each.uid for each in plan.public}
    moved = {each.uid: "Now public." for each in private if each.uid in public}
    return moved | dict.fromkeys(plan.held_back, "Held back: too like a public question.")


def _recorded_reasons(previous: Release) -> dict[int, str]:
    """Why questions have been corrected, retired or reinstated since."""
    amendments = Amendment.objects.filter(
        question__benchmark=previous.benchmark_id, at__gt=previous.sealed_at
    )
    return reasons_in(amendments)
