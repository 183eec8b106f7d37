"""Every URL pattern, filled in with rows of the seeded site that a given person has to do with."""

import re
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.urls import URLPattern, URLResolver, get_resolver

from benchmarks.site.sites import SLUG
from benchmarks.site.texts import COMMON_TERM, KOREAN_TERM, RARE_TERM
from curation.access import questions_for, releases_for
from curation.models import Assignment, ErrorReport, Revision, State
from curation.models.screening import Dispute
from grading.exports import FORMATS
from grading.exports.boards import BOARD_FORMATS
from grading.models import Audit
from reviewers.models.quality import AuditCase, QuestionAudit
from stumper.accounts.models import Benchmark, User
from stumper.inference.models import Attempt, Endpoint, ModelConfig

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
SEARCHES = [f"q={term}" for term in (COMMON_TERM, RARE_TERM, KOREAN_TERM, "the", "x", "q4321")]
# By how a pattern ends.
QUERIES = {
    "<slug>/questions/": [
        *("state=too_easy", "state=accepted", "page=100", "page=9999", *SEARCHES),
        f"state=accepted&q={COMMON_TERM}",
        f"q={COMMON_TERM}&page=9999",
    ],
    "/log/": ["kind=release", "kind=nothing", "actor=nobody", "actor=a", "subject=question:9"],
    "/events/": ["kind=release", "actor=nobody", "subject=question:9"],
    "/people/": ["q=ba", "page=9999"],
    "/notices/": ["page=9999"],
    "/reviews/assign/": ["round=1&most_open=10", "round=2&most_open=50&goes_outside_fields=on"],
    "/reviews/decide/": ["category=Math", "page=9999"],
    "/screening/pools/": ["pool=accepted&model=9"],
    "/prizes/": ["page=9999"],
    "/prizes/awards/": ["state=approved", "page=9999"],
    "/errata/": ["status=upheld", "status=unremedied"],
    "/runs/<pk>/": ["by=subject", "by=length"],
    "/runs/<pk>/attempts/": ["status=wrong", "page=9999", *SEARCHES[:2]],
    "/runs/compare/": ["a=1&b=2"],
    "/runs/grid/": ["page=2"],
    "/releases/<pk>/export/": ["format=csv", "format=zip"],
}
NAMES = {"/runs/<pk>/export/<name>/": [*FORMATS], "/leaderboard/export/<name>/": [*BOARD_FORMATS]}
QUESTION = {"text": "What is 17 times 23?", "answer": "391", "rationale": "Multiply."}
QUESTION |= {"subject": "Arithmetic", "category": "Math"}
REVIEW = {"score": "4", "feedback": "Hard, and well posed."}
# Posted beside the GET. A route that takes no GET and is not here is posted an empty body.
BODIES: dict[str, dict[str, str]] = {
    "/questions/new/": QUESTION,
    "api/benchmarks/<slug>/questions/": QUESTION,
    "/reviews/<pk>/": {**REVIEW, "reviewing": "1"},
    "/assignments/<pk>/review/": REVIEW,
}
STATES = {
    "/edit/": State.DRAFT,
    "/screen/": State.DRAFT,
    "/submit/": State.STUMPED,
    "/withdraw/": State.ROUND_1,
    "/dispute/": State.TOO_EASY,
}


def patterns(within: list[URLPattern | URLResolver] | None = None) -> Iterator[str]:
    """Such as b/<slug>/questions/<pk>/."""
    for each in get_resolver().url_patterns if within is None else within:
        start = PARAMETER.sub(r"<\1>", str(each.pattern))
        rests = patterns(each.url_patterns) if isinstance(each, URLResolver) else [""]
        yield from (start + rest for rest in rests)


def listed_for(pattern: str, table: dict[str, Any]) -> Any:
    return next((table[end] for end in table if f"/{pattern}".endswith(end)), ())


def fill(pattern: str, user: User, name: str) -> str | None:
    """None if the site has no row for one of the parameters."""
    values = {"slug": SLUG, "name": name, "round_number": 1 + user.email.startswith("senior")}
    if "<pk>" in pattern:
        rows = listed_for(pattern.partition("<pk>")[0], _rows(pattern, user))
        if not isinstance(rows, QuerySet) or (pk := rows.values_list("pk").first()) is None:
            return None
        values["pk"] = pk[0]
        attempts = Attempt.objects.values_list("pk", flat=True)
        if "<attempt_pk>" in pattern:
            values["attempt_pk"] = attempts.filter(job__run=pk[0]).last()
        if "<attempt_id>" in pattern:
            values["attempt_id"] = attempts.filter(problem__revision__question=pk[0]).last()
    if "^" in pattern or not all(values.get(each) for each in PARAMETER.findall(pattern)):
        return None
    return "/" + PARAMETER.sub(lambda found: str(values[found[1]]), pattern)


def _rows(pattern: str, user: User) -> dict[str, QuerySet]:
    """By what comes before <pk>, the rows of which the first is used."""
    benchmark = Benchmark.objects.get(slug=SLUG)
    state = next((STATES[step] for step in STATES if step in pattern), State.ACCEPTED)
    questions = questions_for(user, benchmark).filter(state=state)
    is_organiser = user.is_administrator
    released = benchmark.releases.get(name="v1").items.values("revision")
    people = User.objects.filter(email="reviewer0@example.org")
    reports = ErrorReport.objects.filter(status="with_reviewer")
    assignments = Assignment.objects.filter(reviewer=user, status="open").exclude(round=3)
    revisions = Revision.objects
    return {
        "/questions/": questions,
        "/errata/new/": revisions.filter(pk__in=released),
        "/revisions/": revisions.filter(pk__in=questions.values("current")),
        "/people/": people,
        "/reviewers/": people,
        "/promote/": people,
        "/statements/": people,
        "/notices/": user.notices.all(),
        "/notices/read/": user.notices.order_by("-pk"),
        "/tokens/": user.api_tokens.all(),
        "/endpoints/": Endpoint.objects.all(),
        "/site/models/": ModelConfig.objects.all(),
        "/disputes/": Dispute.objects.filter(status="open"),
        "/releases/": releases_for(user, benchmark).filter(is_private=False),
        "/reviews/": assignments,
        "/assignments/": assignments,
        "/cases/": AuditCase.objects.all(),
        "/quality/audits/": QuestionAudit.objects.all(),
        "/audits/": Audit.objects.all(),
        "/awards/": benchmark.awards.all() if is_organiser else user.awards.all(),
        "/payouts/": benchmark.batches.all(),
        "/batches/": benchmark.batches.all(),
        "/retrieval/runs/": benchmark.runs.none(),
        "/runs/": benchmark.runs.all(),
        "/errata/": reports,
        "/reports/": reports,
    }
