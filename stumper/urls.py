from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path

from grading.private import urls as private
from grading.retrieval import urls as retrieval
from grading.tools import urls as tools
from grading.trends import urls as trends
from reviewers.errata import urls as errata
from stumper.accounts.api import benchmarks
from stumper.accounts.models import Benchmark
from stumper.dashboard import dashboard, guidelines
from stumper.operations.api import metrics
from stumper.rest import no_such_route

FEATURES = (private, errata, trends, tools, retrieval)


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Benchmark.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is unavailable.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("stumper.accounts.urls")),
    path("notices/", include("stumper.notices.urls")),
    path("site/models/", include("stumper.inference.urls")),
    path("b/<slug:slug>/", dashboard, name="benchmark"),
    path("b/<slug:slug>/guidelines/", guidelines, name="guidelines"),
    path("b/<slug:slug>/", include("curation.urls")),
    path("b/<slug:slug>/", include("reviewers.urls")),
    path("b/<slug:slug>/", include("grading.urls")),
    *(path("b/<slug:slug>/", include(feature.pages)) for feature in FEATURES),
    path("public/<slug:slug>/", include(private.visitor_pages)),
    path("api/metrics/", metrics, name="api-metrics"),
    path("api/benchmarks/", benchmarks, name="api-benchmarks"),
    path("api/benchmarks/<slug:slug>/", include("curation.api")),
    path("api/benchmarks/<slug:slug>/", include("grading.api")),
    *(path("api/benchmarks/<slug:slug>/", include(feature.api)) for feature in FEATURES),
    re_path("^api/", no_such_route),
]
