from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, include, path, re_path

from grading.exposure import urls as exposure
from grading.private import urls as private
from grading.publishing import urls as publishing
from grading.rescoring import urls as rescoring
from grading.retrieval import urls as retrieval
from grading.suspects import urls as suspects
from grading.tools import urls as tools
from grading.trends import urls as trends
from reviewers.errata import urls as errata
from stumper import audit_log
from stumper.accounts.models import Benchmark
from stumper.dashboard import dashboard, guidelines
from stumper.openapi import views as openapi
from stumper.operations.api import metrics
from stumper.personal import views as personal
from stumper.rest import File, errors, get, no_such_route, route

FEATURES = (private, exposure, publishing, rescoring, errata, suspects, trends, tools, retrieval)
handler400, handler500 = errors.bad_request, errors.server_error


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Benchmark.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is unavailable.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


export_own_data = route(get("Export your own data", File("application/json")))(personal.export)
benchmark_api = [
    path("", include("stumper.accounts.api.people")),
    path("", include("curation.api")),
    path("", include("reviewers.api")),
    path("", include("grading.api")),
    *(pattern for feature in FEATURES for pattern in feature.api),
    path("events/", audit_log.events, name="api-events"),
]
api: list[URLPattern | URLResolver] = [
    path("", include("stumper.accounts.api.account")),
    path("benchmarks/<slug:slug>/", include(benchmark_api)),
    path("account/export/", export_own_data),
    path("account/notices/", include("stumper.notices.api")),
    path("site/", include("stumper.inference.api")),
    path("site/retrieval-models/", include(retrieval.site_api)),
    path("site/events/", audit_log.site_events),
    path("metrics/", metrics, name="api-metrics"),
]
urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("stumper.accounts.urls")),
    path("accounts/data/", personal.own_data, name="own-data"),
    path("accounts/data/export/", personal.export, name="own-data-export"),
    path("accounts/data/close/", personal.close, name="account-close"),
    path("site/log/", audit_log.site_log, name="site-log"),
    path("b/<slug:slug>/settings/log/", audit_log.benchmark_log, name="audit-log"),
    path("notices/", include("stumper.notices.urls")),
    path("site/models/", include("stumper.inference.urls")),
    path("site/retrieval/", include(retrieval.site_pages)),
    path("b/<slug:slug>/", dashboard, name="benchmark"),
    path("b/<slug:slug>/guidelines/", guidelines, name="guidelines"),
    path("b/<slug:slug>/", include("curation.urls")),
    path("b/<slug:slug>/", include("reviewers.urls")),
    path("b/<slug:slug>/", include("grading.urls")),
    *(path("b/<slug:slug>/", include(feature.pages)) for feature in FEATURES),
    path("public/<slug:slug>/", include(publishing.visitor_pages)),
    path("api/schema/", openapi.schema, name="api-schema"),
    path("api/docs/", openapi.docs, name="api-docs"),
    path("api/docs/<slug:topic>/", openapi.docs, name="api-docs"),
    path("api/", include(api)),
    re_path("^api/", no_such_route),
]
