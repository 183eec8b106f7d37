from typing import cast

from django.db.models import Prefetch
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from stumper.accounts.access import benchmarks_for
from stumper.accounts.models import ApiToken, Benchmark, User
from stumper.rest import page_of


class ApiRequest(Request):
    user: User
    roles: set[str]


def describe_benchmark(benchmark: Benchmark) -> dict[str, object]:
    roles = [membership.role for membership in benchmark.memberships.all()]
    return {"slug": benchmark.slug, "name": benchmark.name, "roles": roles}


@api_view()
def benchmarks(request: Request) -> Response:
    user = cast(User, request.user)
    held = Prefetch("memberships", user.memberships.order_by("role"))
    reached = benchmarks_for(user).prefetch_related(held)
    if only := cast(ApiToken, request.auth).benchmark_id:
        reached = reached.filter(pk=only)
    return page_of(request, reached, describe_benchmark)
