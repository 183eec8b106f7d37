from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from rest_framework.response import Response

from grading.suspects.actions import check_runs, summary_of
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import post, route


@require_POST
@benchmark_view(Role.ORGANISER)
def check(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    messages.info(request, summary_of(check_runs(actor=request.user, benchmark=benchmark)))
    return redirect("errata", benchmark.slug)


@route(post("Look for suspect keys in the runs"))
@benchmark_view(Role.ORGANISER)
def api_check(request: ApiRequest, benchmark: Benchmark) -> Response:
    return Response(check_runs(actor=request.user, benchmark=benchmark).counts)
