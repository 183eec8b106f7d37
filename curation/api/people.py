from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from stumper.accounts.access import benchmark_view, people_of
from stumper.accounts.actions.members import reinstate_member, suspend_member
from stumper.accounts.api import ApiRequest
from stumper.accounts.forms import SuspensionForm
from stumper.accounts.models import Benchmark, Role
from stumper.rest import page_of, valid_form


@api_view()
@benchmark_view(Role.ORGANISER)
def people(request: ApiRequest, benchmark: Benchmark) -> Response:
    suspended = set(benchmark.suspensions.values_list("user", flat=True))
    return page_of(
        request,
        people_of(benchmark),
        lambda u: {"id": u.pk, "name": u.name, "email": u.email, "suspended": u.pk in suspended},
    )


@api_view(["PUT", "DELETE"])
@benchmark_view(Role.ORGANISER)
def suspension(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    user = get_object_or_404(people_of(benchmark), pk=pk)
    if request.method == "PUT":
        form = valid_form(SuspensionForm, request)
        suspend_member(actor=request.user, benchmark=benchmark, user=user, **form.cleaned_data)
    else:
        reinstate_member(actor=request.user, benchmark=benchmark, user=user)
    return Response(status=204)


urlpatterns = [
    path("people/", people),
    path("people/<int:pk>/suspension/", suspension),
]
