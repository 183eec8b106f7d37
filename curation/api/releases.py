from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for, runnable_releases_for
from curation.actions.releases import seal_release, show_sample
from curation.forms.releases import RecipeForm, SampleForm, SealForm
from curation.releases import descriptions
from curation.releases.differences import diff
from curation.releases.parts import parts_of
from curation.releases.planning import Recipe, plan_release
from curation.views.releases import earlier_release, export_release, release_and_right
from stumper.accounts.access import benchmark_view, require_role
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import page_of, valid_form


@api_view(["GET", "POST"])
@benchmark_view(*RELEASE_READERS)
def releases(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        listed = runnable_releases_for(request.user, benchmark)
        return page_of(request, listed, descriptions.describe_release)
    require_role(request.user, benchmark, Role.ORGANISER)
    form = valid_form(SealForm, request)
    sealed = seal_release(
        actor=request.user, benchmark=benchmark, **form.cleaned_data | form.recipe
    )
    return Response(descriptions.describe_sealed(sealed), status=201)


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def preview(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = valid_form(RecipeForm, request, ignored=("name", "description"))
    plan = plan_release(benchmark, Recipe(**form.recipe))
    return Response(descriptions.describe_plan(plan, parts_of(benchmark, plan)))


@api_view()
@benchmark_view(*RELEASE_READERS)
def release(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found, may_read = release_and_right(request.user, benchmark, pk)
    return Response(descriptions.describe_in_full(found, may_read=may_read))


@api_view()
@benchmark_view(*RELEASE_READERS)
def changes(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    readable = releases_for(request.user, benchmark)
    new = get_object_or_404(readable, pk=pk)
    old = earlier_release(request.GET.get("since"), readable, new)
    return Response({"since": old and old.pk} | descriptions.describe_changes(diff(old, new)))


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def samples(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    uid = valid_form(SampleForm, request).cleaned_data["id"]
    show_sample(actor=request.user, release=found, uid=uid)
    return Response(descriptions.describe_in_full(found, may_read=True), status=201)


urlpatterns = [
    path("releases/", releases, name="api-releases"),
    path("releases/preview/", preview, name="api-release-preview"),
    path("releases/<int:pk>/", release, name="api-release"),
    path("releases/<int:pk>/changes/", changes, name="api-release-changes"),
    path("releases/<int:pk>/samples/", samples, name="api-release-samples"),
    path("releases/<int:pk>/export/", api_view()(export_release), name="api-release-export"),
]
