"""Time the pages and API routes of the seeded site that the environment names.

python -m benchmarks.site.pages [PATTERN] [--over MS] [--explain]

Each is asked for as every role, and the dearest is reported. What a request writes is undone.
"""

import argparse
import cProfile
import logging
import pstats
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.test import Client

from stumper.cli.site import open_site
from stumper.process import get_ready_for_pages

ROLES = ("organiser", "contributor", "reviewer", "senior_reviewer", "researcher")
HEADER = (
    "| Request | As | Status | First CPU ms | Warm CPU ms | Warm wall ms | Queries |\n"
    "|---|---|---|--:|--:|--:|--:|"
)
WARM_VISITS = 3
LONG = 1000  # Milliseconds. What takes longer is asked for just twice.


class Visit(NamedTuple):
    cpu: float
    wall: float
    status: int
    queries: list[tuple[str, Any]]


class Visitor:
    def __init__(self, role: str) -> None:
        from stumper.accounts.models import User

        self.role, self.user = role, User.objects.get(email=f"{role}0@example.org")
        headers = {"Host": "localhost", "Authorization": f"Bearer {self.user.email}"}
        self.client = Client(headers=headers, raise_request_exception=False)
        self.client.force_login(self.user)

    def visit(self, url: str, body: dict[str, str] | None = None) -> Visit:
        queries = []

        def count(execute: Any, sql: str, parameters: Any, *rest: Any) -> Any:
            queries.append((sql, parameters))
            return execute(sql, parameters, *rest)

        cpu_ms = _cpu_clock()
        started, worked = time.perf_counter(), cpu_ms()
        with connection.execute_wrapper(count):
            response: Any = self.client.get(url) if body is None else self._post(url, body)
            sum(map(len, response))
        wall = 1000 * (time.perf_counter() - started)
        self.client.cookies.pop("messages", None)
        return Visit(cpu_ms() - worked, wall, response.status_code, queries)

    def _post(self, url: str, body: dict[str, str]) -> Any:
        with transaction.atomic():
            response = self.client.post(url, body)
            transaction.set_rollback(True)
        return response


def _cpu_clock() -> Any:
    """Ours and, as PostgreSQL must be on this machine, that of our connection's process."""
    if connection.vendor == "sqlite":
        return lambda: 1000 * time.process_time()
    server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return lambda: 1000 * time.process_time() + int(server.read_text().split()[0]) / 1e6


class Timing(NamedTuple):
    warm: Visit
    first: Visit
    visitor: Visitor
    url: str
    body: dict[str, str] | None

    def __str__(self) -> str:
        request = f"{'GET' if self.body is None else 'POST'} {self.url}"
        times = (f"{ms:.0f}" for ms in (self.first.cpu, self.warm.cpu, self.warm.wall))
        cells = (request, self.visitor.role, self.warm.status, *times, len(self.warm.queries))
        return f"| {' | '.join(map(str, cells))} |"


def time_request(visitor: Visitor, url: str, body: dict[str, str] | None) -> Timing | None:
    first = visitor.visit(url, body)
    if first.status == 405 and body is None:
        return time_request(visitor, url, {})
    if first.status in (403, 404, 405):
        return None
    warm = [visitor.visit(url, body) for _ in range(1 if first.cpu > LONG else WARM_VISITS)]
    return Timing(min(warm, key=lambda visit: visit.cpu), first, visitor, url, body)


def time_pattern(pattern: str, wanted: str, visitors: list[Visitor]) -> Iterator[Timing | str]:
    """For each variant its dearest timing, or its name if nobody could open it."""
    from benchmarks.site import routes

    variants: list[tuple[str, str, Any]] = [
        (name, "", None) for name in routes.listed_for(pattern, routes.NAMES) or [""]
    ]
    variants += [("", f"?{query}", None) for query in routes.listed_for(pattern, routes.QUERIES)]
    variants += [("", "", body)] if (body := routes.listed_for(pattern, routes.BODIES)) else []
    for name, query, body in variants:
        label = "/" + pattern.replace("<name>", name or "<name>") + query
        if re.search(wanted, label):
            urls = ((each, routes.fill(pattern, each.user, name)) for each in visitors)
            timings = [time_request(each, url + query, body) for each, url in urls if url]
            yield max(filter(None, timings), key=lambda t: t.warm.cpu, default=label)


def explain(timing: Timing) -> None:
    """The dearest queries with their plans, and then a profile."""
    cpu_ms, reads = _cpu_clock(), []
    with connection.cursor() as cursor:
        for sql, parameters in timing.warm.queries:
            if sql.lstrip().startswith("SELECT"):
                started = cpu_ms()
                cursor.execute(sql, parameters)
                cursor.fetchall()
                reads.append((cpu_ms() - started, sql, parameters))
        for cpu, sql, parameters in sorted(reads, key=lambda read: -read[0])[:4]:
            if cpu > 3:
                print(f"\n{cpu:.0f} ms: SELECT …{sql[sql.find(' FROM ') :][:600]}")
                cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}", parameters)
                print("\n".join(f"    {row[-1]}"[:160] for row in cursor.fetchall()))
    with cProfile.Profile(time.process_time) as profile:
        timing.visitor.visit(timing.url, timing.body)
    ours = r"/(stumper|curation|reviewers|grading)/(?!.*(logs|watching|web)\.py)|fetch|execute\)"
    pstats.Stats(profile).sort_stats("cumulative").print_stats(ours, 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only URLs that match this regex")
    parser.add_argument("--over", type=float, default=0, metavar="MS", help="hide quicker ones")
    parser.add_argument("--explain", action="store_true", help="show query plans and a profile")
    options = parser.parse_args()
    open_site()
    get_ready_for_pages()
    from benchmarks.site.routes import patterns

    logging.getLogger("django.request").setLevel(logging.ERROR)
    visitors, missed = [Visitor(role) for role in ROLES], []
    visitors[0].visit("/accounts/profile/")  # Loads the middleware and the shared templates.
    print(HEADER)
    for pattern in dict.fromkeys(patterns()):
        for timing in time_pattern(pattern, options.pattern, visitors):
            if isinstance(timing, str):
                missed.append(timing)
            elif max(timing.first.cpu, timing.warm.cpu) >= options.over:
                print(timing, flush=True)
                if options.explain:
                    explain(timing)
    print(f"\nNot timed, for want of a row or a role that opens them: {' '.join(missed) or 'none'}")


if __name__ == "__main__":
    main()
