from typing import Any

from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation import access
from curation.models import Release
from curation.views.releases import export_release
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import page_of


def describe_release(release: Release) -> dict[str, Any]:
    names = ("id", "name", "size", "content_hash", "sealed_at")
    return {name: getattr(release, name) for name in names}


@api_view()
@benchmark_view(*access.RELEASE_READERS)
def releases(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, access.releases_for(request.user, benchmark), describe_release)


urlpatterns = [
    path("releases/", releases, name="api-releases"),
    path("releases/<int:pk>/export/", api_view()(export_release), name="api-release-export"),
]
