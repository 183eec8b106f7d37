from django.http import HttpResponse
from rest_framework.request import Request

from stumper.accounts.access import administrator_view
from stumper.rest import File, get, route


@route(get("Scrape the site’s metrics", File("text/plain")))
@administrator_view
def metrics(request: Request) -> HttpResponse:
    from prometheus_client import CONTENT_TYPE_LATEST

    from stumper.operations.metrics import metrics_text

    return HttpResponse(metrics_text(), CONTENT_TYPE_LATEST)
