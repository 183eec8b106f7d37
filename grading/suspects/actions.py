"""Raising error reports from the stored runs."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from curation.actions.reporting import add_claim, other_key, questions_in_use
from curation.content import MAX_TEXT_LENGTH
from curation.models import Claim, ErrorReport, Revision
from curation.models.errata import RunCheck
from grading.keeping import STATE
from grading.models import Run
from stumper.accounts.access import organiser_ids, require_role
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.models import Benchmark, Role, User
from stumper.errors import InputError
from stumper.inference.models import Job
from stumper.inference.problems import digest
from stumper.notices.actions import notify_once

MOST_OPEN = 100  # So that the runs cannot bury the readers' reports.


def unchecked_benchmarks() -> list[Benchmark]:
    found = []
    for benchmark in Benchmark.objects.filter(pk__in=Run.objects.values("benchmark")):
        last = RunCheck.objects.filter(benchmark=benchmark).first()
        is_new = not last or last.fingerprint != _fingerprint(benchmark)
        if is_new or (last and last.held_back and _room(benchmark) >= MOST_OPEN / 2):
            found.append(benchmark)
    return found


def check_finished_runs() -> None:
    """Any number of workers may do this at once."""
    for benchmark in unchecked_benchmarks():
        _check(benchmark)


def check_runs(*, actor: User, benchmark: Benchmark) -> RunCheck:
    require_role(actor, benchmark, Role.ORGANISER)
    return _check(benchmark)


def summary_of(check: RunCheck) -> str:
    if check.models_compared < 2:
        return "This needs finished runs of at least two models."
    waiting = f" Another {check.held_back:,} wait until these are settled."
    raised = f"Compared {check.models_compared} models. Questions newly raised: {check.raised:,}."
    return raised + waiting if check.held_back else raised


def _finished(benchmark: Benchmark) -> QuerySet[Run]:
    return Run.objects.filter(benchmark=benchmark, job__state=Job.State.FINISHED)


def _fingerprint(benchmark: Benchmark) -> str:
    return digest(*map(str, _finished(benchmark).order_by("pk").values_list(*STATE)))


def _from_runs(benchmark: Benchmark) -> QuerySet[Claim]:
    return Claim.objects.filter(report__benchmark=benchmark, reporter=None)


def _room(benchmark: Benchmark) -> int:
    return MOST_OPEN - _from_runs(benchmark).filter(report__status__in=ErrorReport.OPEN).count()


def _spoken_for(benchmark: Benchmark) -> set[int]:
    """Current revisions whose text and key have been raised before, or whose key was ruled on."""
    ruled = Q(kind=ErrorReport.Kind.WRONG_KEY) & ~Q(status__in=ErrorReport.OPEN)
    reports = benchmark.error_reports.filter(
        ruled | Q(pk__in=_from_runs(benchmark).values("report")),
        ErrorReport.same_text_and_key("revision__question__current"),
    )
    return set(reports.values_list("revision__question__current", flat=True))


def _check(benchmark: Benchmark) -> RunCheck:
    from grading.suspects.signals import suspects  # NumPy is slow to load.
    from grading.suspects.votes import votes_in

    # The reading holds no lock. A run that ends meanwhile changes the fingerprint.
    fingerprint = _fingerprint(benchmark)
    votes = votes_in(_finished(benchmark), questions_in_use(benchmark))
    models = votes.marks.shape[1]
    found = suspects(votes.marks, votes.said) if models > 1 else []
    with transaction.atomic():
        lock_benchmark(benchmark)
        current = questions_in_use(benchmark).values_list("current", flat=True)
        eligible = set(current) - _spoken_for(benchmark)
        new = [each for each in found if votes.revision_ids[each.row] in eligible]
        raised = new[: _room(benchmark)]
        for each in raised:
            _raise(votes.revision_ids[each.row], each.evidence, each.answer)
        if raised:
            text = "The runs have called some questions into doubt."
            notify_once(set(organiser_ids(benchmark)), benchmark, text, "errata")
        outcome = {
            "fingerprint": fingerprint,
            "models_compared": models,
            "raised": len(raised),
            "held_back": len(new) - len(raised),
            "at": timezone.now(),
        }
        return RunCheck.objects.update_or_create(benchmark=benchmark, defaults=outcome)[0]


def _raise(revision_id: int, evidence: str, answer: str) -> None:
    revision = Revision.objects.select_related("question__benchmark").get(pk=revision_id)
    key = answer[:MAX_TEXT_LENGTH]
    with suppress(InputError):  # An answer that is none of the choices is shown as it came.
        key = other_key(revision, key)
    add_claim(revision, ErrorReport.Kind.WRONG_KEY, None, evidence=evidence, proposed_key=key)
