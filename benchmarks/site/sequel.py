"""What follows acceptance: releases, runs, disputes, audits, error reports and money."""

from django.db.models import QuerySet

from benchmarks.site.cast import Cast
from benchmarks.site.replies import Owed, add_attempts
from curation.actions.releases import seal_release
from curation.models import ErrorReport, Question, Release, State
from curation.models.errata import Claim
from curation.models.screening import Dispute
from grading.actions.audits import start_audit as audit_run
from grading.actions.runs import save_run
from grading.models import Run
from reviewers.actions import audits, ledger, payouts, prizes, rewards
from reviewers.models import PrizePlan
from reviewers.models.payouts import Method, PayoutAccount
from reviewers.ranking import fingerprint, ranking
from stumper.accounts.models import Role
from stumper.inference.actions.jobs import plan_job
from stumper.inference.models import Attempt, Job, ModelConfig


def add_releases_and_runs(cast: Cast) -> None:
    """Every model runs the first release. Some run its private part, and the release after it."""
    acting = {"actor": cast.organiser, "benchmark": cast.benchmark}
    accepted = _accepted(cast)
    later = Question.objects.filter(pk__in=list(accepted.values_list("pk", flat=True))[::12])
    later.update(state=State.AWAITING_APPROVAL)
    first = seal_release(name="v1", private_percent=20, **acting)  # type: ignore[arg-type]
    later.update(state=State.ACCEPTED)
    removed = {question.uid: "It is searchable." for question in accepted[1:60:12]}
    rolling = seal_release(name="v2", remove=removed, **acting)  # type: ignore[arg-type]
    private = cast.benchmark.releases.get(public_part=first)
    for release, models in (
        (first, cast.models),
        (private, cast.models),
        (rolling, cast.models[-8:]),
    ):
        runs = [_run(cast, release, model) for model in models]
    audit_run(actor=cast.organiser, run=runs[-1], size=50)


def _accepted(cast: Cast) -> QuerySet[Question]:
    return cast.benchmark.questions.filter(state=State.ACCEPTED).order_by("pk")


def _run(cast: Cast, release: Release, model: ModelConfig) -> Run:
    job = plan_job(
        benchmark=cast.benchmark,
        purpose=Job.Purpose.RUN,
        model=model,
        judge=cast.judge,
        state=Job.State.FINISHED,
        cost=release.size / 50,
    )
    job.save()
    draw, skill = cast.draw, 0.1 + cast.models.index(model) / 30
    owed = [
        Owed(job.pk, model.pk, pk, None if draw.random() < 0.005 else draw.random() < skill * ease)
        for pk in release.items.order_by("pk").values_list("revision", flat=True)
        for ease in [pk * 37 % 100 / 100]
    ]
    add_attempts(cast, owed)
    return save_run(cast.organiser, Run(release=release), job, "run.started")


def add_doubts(cast: Cast) -> None:
    draw, passage = cast.draw, cast.writer.passage
    solved = Attempt.objects.filter(job__purpose=Job.Purpose.SCREENING, correct=True)
    rows = solved.order_by("pk").values_list(
        "pk", "job__screenings", "job__screenings__requested_by"
    )
    Dispute.objects.bulk_create(
        Dispute(
            attempt_id=attempt,
            screening_id=screening,
            raised_by_id=author,
            reason=passage(200),
            status=draw.choice(Dispute.Status.values),
        )
        for attempt, screening, author in list(rows)[::100]
    )
    public = cast.benchmark.releases.get(name="v1").items.order_by("pk")
    reports = ErrorReport.objects.bulk_create(
        ErrorReport(
            benchmark=cast.benchmark,
            revision_id=revision,
            kind=draw.choice(ErrorReport.Kind.values[1:]),
            status=status,
            reviewer_id=None if status == "with_author" else cast.busy(Role.SENIOR_REVIEWER),
            ruling="" if status in ErrorReport.OPEN else passage(200),
        )
        for revision in list(public.values_list("revision", flat=True))[::6]
        for status in [draw.choice(ErrorReport.Status.values)]
    )
    Claim.objects.bulk_create(
        Claim(report=report, reporter_id=cast.busy(Role.RESEARCHER), evidence=passage(400))
        for report in reports
    )
    audits.start_audit(actor=cast.organiser, benchmark=cast.benchmark, seed=1)


def add_money(cast: Cast) -> None:
    """HLE's prizes, and pay for every review. A third of the people have been sent theirs."""
    actor, benchmark = cast.organiser, cast.benchmark
    tiers = [(50, 500_000), (500, 50_000)]
    prizes.set_prize_tiers(
        actor=actor,
        benchmark=benchmark,
        currency="USD",
        tiers=tiers,
        pool=10**9,
        report_reward=5000,
        review_pay=500,
    )
    plan = PrizePlan.of(benchmark)
    prizes.award_prizes(actor=actor, benchmark=benchmark, shown=fingerprint(plan, ranking(plan)))
    rewards.pay_for_reviews(actor=actor, benchmark=benchmark)
    ledger.approve_awards(actor=actor, benchmark=benchmark)
    PayoutAccount.objects.bulk_create(
        PayoutAccount(
            benchmark=benchmark, person_id=pk, method=Method.PAYPAL, recipient=f"{pk}@example.org"
        )
        for people in cast.people.values()
        for pk in people[::3]
    )
    batch = payouts.create_batch(actor=actor, benchmark=benchmark, method=Method.PAYPAL)
    for payment in list(batch.payments.select_related("award"))[::2]:
        ledger.add_entry(actor=actor, award=payment.award, kind="paid")
