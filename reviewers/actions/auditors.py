"""Who audits which question. Callers hold the benchmark, but for the chore."""

from collections import Counter
from functools import cache

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from curation.access import REVIEWERS
from curation.impartiality import authors_of, marks_avoided, qualified_reviewers
from curation.models import Assignment, Question
from curation.models.assignments import AUDIT_ROUND, ReviewPolicy
from curation.models.errata import TIME_TO_RESPOND
from curation.transitions import lock
from reviewers.access.audits import cases_audited_by
from reviewers.expertise import Expertise
from reviewers.models.quality import AuditCase, Stage
from stumper import bulk
from stumper.accounts.access import organiser_ids
from stumper.accounts.actions.benchmarks import lock_benchmark
from stumper.accounts.audit import record
from stumper.accounts.models import Benchmark, User
from stumper.notices.actions import notify

Status = Assignment.Status


def chase_audits() -> None:
    """Workers call this now and then. It passes on cases that are overdue, or that nobody holds."""
    is_held = Q(assignment__status=Status.OPEN, changed_at__gte=timezone.now() - TIME_TO_RESPOND)
    stuck = AuditCase.objects.filter(~is_held, stage=Stage.FIRST_LOOK)
    for benchmark in Benchmark.objects.filter(pk__in=stuck.values("audit__benchmark")):
        with transaction.atomic():
            lock_benchmark(benchmark)
            assign_auditors(benchmark, stuck.filter(audit__benchmark=benchmark))


def give_up_audits(auditor: User, benchmark: Benchmark) -> int:
    """Pass on all that they have not yet judged."""
    unread = cases_audited_by(auditor, benchmark).filter(stage=Stage.FIRST_LOOK)
    if not (cases := _lock_unread(unread)):
        return 0
    held = Assignment.objects.filter(pk__in=[case.assignment_id or 0 for case in cases])
    held.update(status=Status.DECLINED)
    for case in cases:
        record(auditor, "question_audit.declined", case.audit, case=case.pk)
    assign_auditors(benchmark, AuditCase.objects.filter(pk__in=[case.pk for case in cases]))
    return len(cases)


def _lock_unread(cases: QuerySet[AuditCase]) -> list[AuditCase]:
    lock(*Question.objects.filter(pk__in=cases.values("revision__question")))
    unread = cases.filter(stage=Stage.FIRST_LOOK).select_related("revision", "assignment", "audit")
    return list(unread.order_by("revision__question"))


def assign_auditors(benchmark: Benchmark, among: QuerySet[AuditCase]) -> int:
    """Each case to the reviewer nearest to its subject, and among equals to the least busy."""
    cases = _lock_unread(among)
    questions = Question.objects.filter(pk__in=[case.revision.question_id for case in cases])
    policy, authors = ReviewPolicy.of(benchmark), authors_of(questions)
    qualified = qualified_reviewers(policy, REVIEWERS)
    # Organisers see the authors and the reviews, so are not fresh.
    people = list(qualified.exclude(pk__in=organiser_ids(benchmark)))
    avoided, known = marks_avoided(policy, people), {p.pk: Expertise(p.subjects) for p in people}
    distance = cache(lambda pk, subject, category: known[pk].distance(subject, category))
    given = Assignment.objects.filter(revision__question__benchmark=benchmark)
    seen = set(
        given.filter(revision__question__in=questions).values_list("revision__question", "reviewer")
    )
    audits = given.filter(round=AUDIT_ROUND, status=Status.OPEN)
    load = Counter(audits.values_list("reviewer", flat=True))

    lapsed, chosen = [], {}
    for case in cases:
        r = case.revision
        marks = frozenset().union(*authors[r.question_id].values())
        eligible = [pk for pk in known if avoided[pk].isdisjoint(marks)]
        is_held = case.auditor_id in eligible
        fresh = [pk for pk in eligible if (r.question_id, pk) not in seen]
        if is_held and not (case.is_overdue and fresh):  # A late auditor is better than none.
            continue
        lapsed.append(case.assignment_id or 0)
        if fresh:
            *_, auditor = min((distance(pk, r.subject, r.category), load[pk], pk) for pk in fresh)
            chosen[case] = auditor
            load[auditor] += 1
            seen.add((r.question_id, auditor))
    audits.filter(pk__in=lapsed).update(status=Status.LAPSED)
    _hand_out(benchmark, chosen)
    return len(chosen)


def _hand_out(benchmark: Benchmark, auditors: dict[AuditCase, int]) -> None:
    assignments = Assignment.objects.bulk_create(
        Assignment(revision_id=case.revision_id, reviewer_id=pk, round=AUDIT_ROUND)
        for case, pk in auditors.items()
    )
    ids = [case.pk for case in auditors]
    bulk.update(AuditCase, ["assignment"], list(zip([a.pk for a in assignments], ids, strict=True)))
    AuditCase.objects.filter(pk__in=ids).update(changed_at=timezone.now())
    for audit in {case.audit for case in auditors}:
        pairs = {case.pk: pk for case, pk in auditors.items() if case.audit_id == audit.pk}
        record(None, "question_audit.assigned", audit, auditors_by_case=pairs)
    notify(auditors.values(), benchmark, "You have questions to audit.", "audits")
