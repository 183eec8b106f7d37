from django.db import transaction

from curation.models import ModelPolicy, Release
from curation.releases.statistics import MIN_SLICE
from grading.access import may_read
from grading.actions.runs import carry_on, start_run
from grading.models import Disclosure, Run
from grading.private.disclosure import Shown
from grading.private.quota import use_quota
from grading.results import IS_OPEN
from stumper.accounts.models import User
from stumper.errors import InputError
from stumper.inference.models import Job, ModelConfig
from stumper.inference.outcomes import Reason


@transaction.atomic
def run_privately(*, actor: User, release: Release, model: ModelConfig) -> Run:
    """Run a private set whole. Asked again, it retries failed calls, which costs no quota."""
    if not release.is_private:
        raise InputError(f"{release} is public. Start an ordinary run on it.")
    judge = ModelPolicy.of(release.benchmark).judge
    run = start_run(actor=actor, release=release, model=model, judge=judge)
    job, unsettled = run.job, run.job.attempts.filter(IS_OPEN)
    if may_read(actor, release) or not unsettled.exists():
        return run
    if not Disclosure.objects.filter(run=run).exists() and Shown(release).refusal(run):
        raise InputError(
            f"A total for {model} on {release} would tell its score on fewer than "
            f"{MIN_SLICE} secret questions, so it would be withheld. Nothing was started."
        )
    if job.state in (Job.State.PAUSED, Job.State.CANCELLED):
        raise InputError(f"The run of {model} has been stopped. Only an organiser can resume it.")
    if job.state == Job.State.FINISHED:
        if unsettled.filter(reason=Reason.NOT_ASKED).exists():
            use_quota(actor=actor, benchmark=release.benchmark)
        carry_on(actor, run)
    return run
