from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import RELEASE_READERS, releases_for, runnable_releases_for
from curation.actions.releases import seal_release, show_sample
from curation.api.shapes import Release, ReleaseInFull
from curation.forms.releases import RecipeForm, SampleForm, SealForm
from curation.releases import descriptions
from curation.releases.differences import Changes
from curation.releases.files import FORMATS
from curation.releases.parts import parts_of
from curation.releases.planning import Recipe, plan_release
from curation.views.releases import earlier_release, export_release, release_and_right
from stumper.accounts.access import benchmark_view, require_role
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import File, Page, form_of, get, page_of, post, route, whole_page_of


@route(
    get("List releases", Page[Release]),
    post("Seal a release", SealForm, Release, status=201, notes="For organisers."),
)
@benchmark_view(*RELEASE_READERS)
def releases(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        listed = runnable_releases_for(request.user, benchmark)
        return page_of(request, listed, descriptions.describe_release)
    require_role(request.user, benchmark, Role.ORGANISER)
    form = form_of(request)
    sealed = seal_release(
        actor=request.user, benchmark=benchmark, **form.cleaned_data | form.recipe
    )
    return Response(descriptions.describe_sealed(sealed))


@route(post("Preview a release", RecipeForm, ignored=("name", "description")))
@benchmark_view(Role.ORGANISER)
def preview(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = form_of(request)
    plan = plan_release(benchmark, Recipe(**form.recipe))
    return Response(descriptions.describe_plan(plan, parts_of(benchmark, plan)))


@route(get("Read a release’s mix and samples", ReleaseInFull))
@benchmark_view(*RELEASE_READERS)
def release(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found, may_read = release_and_right(request.user, benchmark, pk)
    return Response(descriptions.describe_in_full(found, may_read=may_read))


@route(
    get(
        "Compare a release with an earlier one",
        Page[dict],
        query={"since": "The earlier release’s id."},
    )
)
@benchmark_view(*RELEASE_READERS)
def changes(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    readable = releases_for(request.user, benchmark)
    new = get_object_or_404(readable, pk=pk)
    old = earlier_release(request.GET.get("since"), readable, new)
    found = Changes(old, new)
    page = whole_page_of(request, found, lambda rows: map(descriptions.describe_change, rows))
    return Response({"since": old and old.pk, "counts": found.counts} | page.data)


@route(post("Show a private question as a sample", SampleForm, ReleaseInFull, status=201))
@benchmark_view(Role.ORGANISER)
def samples(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(releases_for(request.user, benchmark), pk=pk)
    uid = form_of(request).cleaned_data["id"]
    show_sample(actor=request.user, release=found, uid=uid)
    return Response(descriptions.describe_in_full(found, may_read=True))


export = route(
    get(
        "Export a release",
        File("application/jsonl", "text/csv", "application/zip"),
        query={"format": FORMATS},
    )
)(export_release)

urlpatterns = [
    path("releases/", releases, name="api-releases"),
    path("releases/preview/", preview, name="api-release-preview"),
    path("releases/<int:pk>/", release, name="api-release"),
    path("releases/<int:pk>/changes/", changes, name="api-release-changes"),
    path("releases/<int:pk>/samples/", samples, name="api-release-samples"),
    path("releases/<int:pk>/export/", export, name="api-release-export"),
]
