from typing import Any

from django.db.models import F, QuerySet, prefetch_related_objects

from curation.models import Revision, Screening, State
from curation.models.screening import ChoiceRule
from curation.screening.flags import TITLES
from curation.screening.plans import panel_of
from curation.screening.tries import tries_before
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import Stage


def latest_screening(revision: Revision) -> Screening | None:
    return revision.screenings.filter(is_report=False).order_by("pk").last()


def panel_jobs(screenings: QuerySet[Screening]) -> QuerySet[Job]:
    """The jobs that questions had to stump: no pool's reports, and no advice."""
    links = Screening.jobs.through.objects.filter(screening__in=screenings.filter(is_report=False))
    for adviser in ("search_job", "key_job"):
        links = links.exclude(**{f"screening__{adviser}": F("job")})
    return Job.objects.filter(pk__in=links.values("job"))


def can_be_disputed(screening: Screening, attempt: Attempt) -> bool:
    """A panel model's finished reply, which no person has marked."""
    return bool(
        screening.outcome
        and screening.is_panel_job(attempt.job_id)
        and attempt.stage == Stage.DONE
        and attempt.reply
        and not attempt.reply.failure
        and not (attempt.verdict and attempt.verdict.actor_id)
    )


def screening_of(revision: Revision) -> dict[str, Any]:
    """The latest screening, for the author, reviewers and organisers. Nothing here names anyone."""
    if not (screening := latest_screening(revision)):
        return {"screening": None, "attempts": []}
    attempts = list(
        Attempt.objects.filter(job__screenings=screening)
        .select_related("job__model__endpoint", "reply", "verdict")
        .order_by("pk")
    )
    with_tool = [attempt for attempt in attempts if attempt.job.tools]
    prefetch_related_objects(
        with_tool, "traces__turns__python_calls", "reply__trace__turns__python_calls"
    )
    question, asked = revision.question, {attempt.job.model_id for attempt in attempts}
    tries = list(tries_before(screening).select_related("revision__question"))
    # An author is not told that someone else has written the same question.
    own_tries = [t for t in tries if t.revision.question.author_id == question.author_id]
    seen_before = Attempt.objects.filter(job__screenings__in=own_tries, reply__isnull=False)
    own_replies = set(seen_before.values_list("reply", flat=True))
    disputes = {dispute.attempt_id: dispute for dispute in screening.disputes.all()}
    advisers = {screening.search_job_id: "web_search", screening.key_job_id: "key_check"}
    rows = [
        {
            "attempt": attempt,
            "purpose": advisers.get(attempt.job_id, "panel"),
            "is_stopped": attempt.stage != Stage.DONE and not attempt.job.is_running,
            "is_reused": attempt.reply_id in own_replies,
            "dispute": disputes.get(attempt.pk),
            "can_be_disputed": attempt.pk not in disputes and can_be_disputed(screening, attempt),
        }
        for attempt in attempts
    ]
    reports = revision.screenings.filter(is_report=True, outcome=State.TOO_EASY).order_by("pk")
    details = {
        "question": question,
        "author_ids": question.author_ids,
        "is_current": question.current_id == revision.pk,
        "rows": rows,
        "unasked": [seat["name"] for seat in panel_of(screening.policy) if seat["id"] not in asked],
        "rule": ChoiceRule(screening.policy["choice_rule"]).label,
        "flags": [
            {"kind": kind, "title": title, "message": screening.flags[kind]}
            for kind, title in TITLES.items()
            if kind in screening.flags
        ],
        "tries": tries,
        "own_tries": own_tries,
        "solved_by": list(dict.fromkeys(panel_of(r.policy)[0]["name"] for r in reports)),
    }
    return {"screening": screening, "attempts": attempts, "screened": details}
