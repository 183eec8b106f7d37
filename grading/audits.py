"""How often people agreed with the verdicts that they could not see."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from django.db.models import Count, F, QuerySet

from grading.models import Audit, AuditItem
from stumper.inference.outcomes import Source
from stumper.intervals import Interval, wilson


@dataclass(frozen=True)
class Rate:
    count: int
    of: int
    percent: float | None
    ci: Interval | None

    @classmethod
    def among(cls, count: int, others: int) -> Self:
        if not (total := count + others):
            return cls(0, 0, None, None)
        return cls(count, total, 100 * count / total, wilson(count / total, total))


@dataclass(frozen=True)
class AuditFigures:
    agreement: Rate
    false_accept: Rate  # Of the replies that people marked wrong.
    false_reject: Rate  # Of the replies that people marked right.
    unsure: int


def audit_figures(audit: Audit) -> AuditFigures | None:
    """None while the audit is open: each change in a figure would give a verdict away."""
    if not audit.ended_at:
        return None
    marked = audit.items.exclude(marked_by=None)
    return _figures(marked.values_list("verdict__correct", "correct"))


def _figures(pairs: Iterable[tuple[bool, bool | None]]) -> AuditFigures:
    n = Counter(pairs)
    return AuditFigures(
        agreement=Rate.among(n[True, True] + n[False, False], n[True, False] + n[False, True]),
        false_accept=Rate.among(n[True, False], n[False, False]),
        false_reject=Rate.among(n[False, True], n[True, True]),
        unsure=n[True, None] + n[False, None],
    )


def with_counts(audits: QuerySet[Audit]) -> QuerySet[Audit]:
    return audits.annotate(size=Count("items"), marked=Count("items__marked_by"))


def next_item(audit: Audit) -> AuditItem | None:
    waiting = audit.items.filter(marked_by=None).order_by("pk")
    related = ("attempt__problem__revision", "attempt__reply")
    return None if audit.ended_at else waiting.select_related(*related).first()


def disagreements(audit: Audit) -> QuerySet[AuditItem]:
    marked = audit.items.filter(correct__isnull=False, audit__ended_at__isnull=False)
    differing = marked.exclude(correct=F("verdict__correct")).order_by("pk")
    return differing.select_related("attempt__problem", "verdict", "marked_by")


def describe_audit(audit: Any) -> dict[str, Any]:
    """For an audit that has come through `with_counts`."""
    return {
        "id": audit.pk,
        "run": audit.run_id,
        "source": Source(audit.source).name.lower(),
        "population": audit.population,
        "size": audit.size,
        "marked": audit.marked,
        "ended": audit.ended_at is not None,
    }


def report_audit(audit: Audit) -> dict[str, Any]:
    figures, item = audit_figures(audit), next_item(audit)
    return {
        **describe_audit(with_counts(Audit.objects.all()).get(pk=audit.pk)),
        "next": item and _describe_blind(item),
        "figures": figures and asdict(figures),
        "disagreements": list(disagreements(audit).values_list("attempt", flat=True)),
    }


def _describe_blind(item: AuditItem) -> dict[str, Any]:
    problem, reply = item.attempt.problem, item.attempt.reply
    return {
        "item": item.pk,
        "question": problem.prompt,
        "key": problem.answer,
        "alternatives": problem.alternatives,
        "tolerance": problem.tolerance,
        "response": reply and reply.text,
    }
