from typing import cast

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from stumper.accounts.access import benchmarks_for, roles_of
from stumper.accounts.models import Benchmark, User
from stumper.rest import page_of


class ApiRequest(Request):
    user: User


@api_view()
def benchmarks(request: Request) -> Response:
    user = cast(User, request.user)

    def describe(benchmark: Benchmark) -> dict[str, object]:
        roles = sorted(roles_of(user, benchmark))
        return {"slug": benchmark.slug, "name": benchmark.name, "roles": roles}

    return page_of(request, benchmarks_for(user), describe)
