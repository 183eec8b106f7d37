"""The only kind of run that someone who may not read a release can start on it."""

from django.db.models import QuerySet

from curation.models import ModelPolicy
from curation.releases.statistics import MIN_SLICE
from grading.access import may_read
from grading.models import Run
from grading.private.quota import use_quota
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.actions.jobs import instructions_for
from stumper.inference.models import Job


def admit_run(actor: User, run: Run, job: Job, asked: QuerySet, budget: float | None) -> None:
    """Check an unsaved run on the items `asked`, and count it against the quota."""
    release = run.release
    if may_read(actor, release):
        return
    usual_judge = ModelPolicy.of(release.benchmark).judge_id
    is_usual = job.uses_rules and job.judge_id == usual_judge
    is_plain = job.instructions == instructions_for(job.model) and not job.tools
    if not (is_usual and is_plain) or run.repeats != 1 or budget is not None:
        raise InputError(
            "A private set is run whole and once, with no budget or tools, "
            "and marked in the usual way."
        )
    if asked.count() < MIN_SLICE:
        raise InputError(
            f"{job.model} would get fewer than {MIN_SLICE} questions of {release}. "
            "A total over so few would give them away."
        )
    use_quota(actor=actor, benchmark=release.benchmark)
