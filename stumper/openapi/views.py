"""They hold nothing of a site's data, so anyone may read them."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from stumper.openapi.topics import TOPICS


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    from stumper.openapi.schema import document

    return JsonResponse(document())


@login_not_required
@require_safe
def docs(request: HttpRequest, topic: str = "") -> HttpResponse:
    from stumper.openapi.reading import routes, shapes_named

    titles = {slugify(title): title for title in sorted(TOPICS)}
    if topic and topic not in titles:
        raise Http404
    context = {"topics": titles.items(), "topic": topic, "title": titles.get(topic)}
    if not topic:
        every = sorted(routes(), key=lambda route: route["tags"])
        shapes = shapes_named(["Error"])
        return render(request, "api/index.html", {**context, "routes": every, "shapes": shapes})
    shown = [route for route in routes() if route["tags"] == [titles[topic]]]
    shapes = shapes_named([kind.shape for route in shown for _, kind in route["answers"]])
    return render(request, "api/topic.html", {**context, "routes": shown, "shapes": shapes})
