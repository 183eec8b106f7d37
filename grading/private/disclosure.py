"""Which totals of a private set may be shown.

Two totals from the same replies give, by subtraction, the score on the questions in which they
differ. So a total is withheld if it differs from one already shown by just a few questions.
"""

from collections.abc import Hashable, Sequence

from django.db import transaction

from curation.models import Release
from curation.releases.relatives import ever_public
from curation.releases.statistics import MIN_SLICE
from grading.models import Disclosure, Run
from stumper.accounts.actions.benchmarks import lock_benchmark

Cells = frozenset[tuple[int, str, str]]  # A question, its wording and its key.
RUN_PARTS = ("release", "job__model__endpoint", "job__judge__endpoint")


def contestant(run: Run) -> Hashable:
    """Equal for the runs of one model, asked in one way, on any release."""
    model = run.job.model.model_id if run.is_imported else run.job.model_id
    return model, run.job.instructions, repr(sorted(run.job.tools.items()))


class Shown:
    """The runs whose totals have been shown."""

    def __init__(self, release: Release) -> None:
        self.benchmark = release.benchmark
        shown = self.benchmark.runs.filter(disclosure__is_shown=True).select_related(*RUN_PARTS)
        self.runs = list(shown.order_by("disclosure__pk"))
        self.known: dict[tuple[int, bool], Cells] = {}

    def refusal(self, run: Run) -> Disclosure | None:
        """An unsaved decision against showing this total, if there is cause for one."""
        cells = self._cells(run)
        for earlier in reversed(self.runs):
            if contestant(earlier) == contestant(run) and _is_few(cells ^ self._cells(earlier)):
                return Disclosure(run=run, is_shown=False, too_close_to=earlier)
        return Disclosure(run=run, is_shown=False) if _is_few(cells) else None

    def _cells(self, run: Run) -> Cells:
        """Without the questions that are public by now: their replies can be subtracted too."""
        key = (run.release_id, run.is_text_only)
        if key not in self.known:
            public = ever_public(self.benchmark).values("question")
            items = run.release.items.exclude(revision__question__in=public)
            items = items.filter(revision__image="") if run.is_text_only else items
            columns = ("revision__question", "revision__prompt_hash", "revision__key_hash")
            self.known[key] = frozenset(items.values_list(*columns))
        return self.known[key]


def _is_few(cells: Cells) -> bool:
    return 0 < len({question for question, _, _ in cells}) < MIN_SLICE


def disclosures_of(
    release: Release, complete: Sequence[Run], incomplete: Sequence[Run]
) -> dict[int, Disclosure]:
    """By run. A complete run's is decided for good; an incomplete one's only foreseen."""
    related = (f"too_close_to__{part}" for part in RUN_PARTS)
    stored = Disclosure.objects.filter(run__release=release).select_related(*related)
    found = {disclosure.run_id: disclosure for disclosure in stored.all()}
    if any(run.pk not in found for run in complete):
        _decide(release, complete)
        found = {disclosure.run_id: disclosure for disclosure in stored.all()}
    if waiting := [run for run in incomplete if run.pk not in found]:
        shown = Shown(release)
        found |= {run.pk: refusal for run in waiting if (refusal := shown.refusal(run))}
    return found


@transaction.atomic
def _decide(release: Release, runs: Sequence[Run]) -> None:
    lock_benchmark(release.benchmark)
    decided = set(Disclosure.objects.filter(run__release=release).values_list("run", flat=True))
    shown = Shown(release)
    for run in sorted(runs, key=lambda run: run.pk):
        if run.pk not in decided:
            disclosure = shown.refusal(run) or Disclosure(run=run, is_shown=True)
            disclosure.save()
            if disclosure.is_shown:
                shown.runs.append(run)
