from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from grading.access import may_steer
from grading.models import Run
from stumper.accounts.access import roles_of
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Role, User
from stumper.errors import InputError
from stumper.inference.actions.verdicts import attempts_sharing, mark_by_hand
from stumper.inference.models import Attempt, Verdict


@transaction.atomic
def mark_attempt(
    *, actor: User, run: Run, attempt: Attempt, correct: bool, reason: str = ""
) -> Verdict:
    """Mark an undecided attempt, or overrule a verdict, in every run that shares the reply."""
    if not may_steer(actor, run) or attempt.job_id != run.job_id:
        raise PermissionDenied
    # Runs start under this lock, so none can take up the reply without seeing the verdict.
    lock_benchmark(run.benchmark)
    attempt.refresh_from_db()
    earlier = attempt.verdict and attempt.verdict.actor
    if earlier and earlier != actor and Role.ORGANISER not in roles_of(actor, run.benchmark):
        raise InputError(f"{earlier.name} gave this verdict. Only an organiser can overrule them.")
    verdict = mark_by_hand(actor=actor, attempt=attempt, correct=correct, reason=reason)
    touched = Run.objects.filter(job__in=attempts_sharing(attempt).values("job"))
    touched.update(marked_by_hand_at=timezone.now())
    record(actor, "attempt.marked", run, attempt=attempt.pk, verdict=verdict.pk, correct=correct)
    return verdict
