"""Publishing, for organisers, and what visitors then see."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from rest_framework.response import Response

from curation.access import releases_for
from grading.forms import BoardForm
from grading.models import Publication
from grading.publishing.actions import describe_publication, withdraw
from grading.publishing.boards import overruled_since, publish_leaderboard
from grading.views.choosing import release_choices
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.rest import Page, form_of, get, page_of, post, route
from stumper.web import announcing, paginate


@benchmark_view(Role.ORGANISER)
def publications(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    page = paginate(request, benchmark.publications.select_related("published_by").order_by("-pk"))
    overruled = overruled_since(list(page))
    context = {"page": page, "rows": [(each, overruled[each.pk]) for each in page]}
    return render(request, "publishing/publications.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def publish(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    releases = releases_for(request.user, benchmark)
    chosen = release_choices(BoardForm(request.POST, releases=releases))
    with announcing(request, "The leaderboard is published."):
        publish_leaderboard(actor=request.user, **chosen)
    return redirect("publications", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def retract(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    with announcing(request, "Visitors can no longer see it."):
        withdraw(actor=request.user, publication=get_object_or_404(benchmark.publications, pk=pk))
    return redirect("publications", benchmark.slug)


@route(
    get("List the published leaderboards", Page[dict]),
    post("Publish the leaderboard", BoardForm, status=201),
)
@benchmark_view(Role.ORGANISER)
def api_publications(request: Any, benchmark: Benchmark) -> Response:
    if request.method != "POST":
        return page_of(request, benchmark.publications.all(), describe_publication)
    form = form_of(request, releases=releases_for(request.user, benchmark))
    published = publish_leaderboard(actor=request.user, **form.cleaned_data)
    return Response(describe_publication(published))


@route(post("Withdraw a published leaderboard"))
@benchmark_view(Role.ORGANISER)
def api_withdraw(request: Any, benchmark: Benchmark, pk: int) -> Response:
    publication = get_object_or_404(benchmark.publications, pk=pk)
    withdraw(actor=request.user, publication=publication)
    return Response(describe_publication(publication))


def _standing(slug: str) -> QuerySet[Publication]:
    """A benchmark with none looks just like one that does not exist."""
    standing = Publication.objects.filter(benchmark__slug=slug, withdrawn_at=None)
    return standing.select_related("benchmark").order_by("-pk")


@login_not_required
@require_safe
def visit(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    standing = _standing(slug)
    if not (shown := (standing if pk is None else standing.filter(pk=pk)).first()):
        raise Http404
    context = {"publication": shown, "others": standing.exclude(pk=shown.pk).defer("table")[:100]}
    return render(request, "publishing/visitor.html", context)


@login_not_required
@require_safe
def visit_json(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return JsonResponse(describe_publication(get_object_or_404(_standing(slug), pk=pk)))
