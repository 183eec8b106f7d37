"""The administrator's routes for endpoints and models."""

from typing import Annotated, Any, TypedDict

from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from stumper.accounts.access import administrator_view
from stumper.accounts.api import ApiRequest
from stumper.inference.access import offered_endpoints, offered_models
from stumper.inference.actions import endpoints as actions
from stumper.inference.forms import EndpointForm, ModelForm
from stumper.inference.models import Attempt, Endpoint, Job, ModelConfig
from stumper.inference.presets import model_defaults
from stumper.rest import Page, form_of, get, page_of, patch, post, route, shaped


class Trial(TypedDict):
    id: int
    status: Annotated[str, "`pending` until a worker has made the call."]
    answer: str
    reason: str
    error: str


def describe_endpoint(endpoint: Endpoint) -> dict[str, Any]:
    return model_to_dict(endpoint, ["id", *EndpointForm.Meta.fields, "alert"])


def describe_model(model: ModelConfig) -> dict[str, Any]:
    return model_to_dict(model, ["id", "endpoint", *ModelForm.Meta.fields])


def _save_endpoint(request: ApiRequest, endpoint: Endpoint) -> Response:
    form = form_of(request, describe_endpoint(endpoint), instance=endpoint)
    return Response(
        describe_endpoint(actions.save_endpoint(actor=request.user, endpoint=form.instance))
    )


def _save_model(request: ApiRequest, model: ModelConfig) -> Response:
    form = form_of(request, describe_model(model), instance=model)
    return Response(describe_model(actions.save_model(actor=request.user, model=form.instance)))


@route(
    get("List the endpoints", Page[EndpointForm]),
    post("Add an endpoint", EndpointForm, EndpointForm, status=201),
)
@administrator_view
def endpoints(request: ApiRequest) -> Response:
    if request.method == "GET":
        return page_of(request, offered_endpoints(), describe_endpoint)
    return _save_endpoint(request, Endpoint())


@route(
    get("Read an endpoint", EndpointForm),
    patch("Change an endpoint", EndpointForm, EndpointForm, ignored=["id", "alert"]),
)
@administrator_view
def endpoint(request: ApiRequest, pk: int) -> Response:
    found = get_object_or_404(offered_endpoints(), pk=pk)
    return (
        Response(describe_endpoint(found))
        if request.method == "GET"
        else _save_endpoint(request, found)
    )


@route(
    post(
        "Add a model at an endpoint",
        ModelForm,
        ModelForm,
        status=201,
        ignored=["id", "endpoint"],
        needs=["model_id"],
        notes="What you leave out gets a value that suits the provider.",
    )
)
@administrator_view
def new_model(request: ApiRequest, pk: int) -> Response:
    found = get_object_or_404(offered_endpoints(), pk=pk)
    return _save_model(request, ModelConfig(endpoint=found, **model_defaults(found.base_url)))


@route(get("List the site’s models", Page[ModelForm]))
@administrator_view
def models(request: ApiRequest) -> Response:
    return page_of(request, offered_models(), describe_model)


@route(
    get("Read a model’s settings", ModelForm),
    patch("Change a model’s settings", ModelForm, ModelForm, ignored=["id", "endpoint"]),
)
@administrator_view
def model(request: ApiRequest, pk: int) -> Response:
    found = get_object_or_404(offered_models(), pk=pk)
    return (
        Response(describe_model(found)) if request.method == "GET" else _save_model(request, found)
    )


@route(post("Try a model on a harmless question", gives=Trial, status=202))
@administrator_view
def try_model(request: ApiRequest, pk: int) -> Response:
    job = actions.try_model(actor=request.user, model=get_object_or_404(offered_models(), pk=pk))
    return Response(shaped(Trial, job.attempts.get(), id=job.pk))


@route(get("See how a trial went", Trial))
@administrator_view
def trial(request: ApiRequest, pk: int) -> Response:
    attempt = get_object_or_404(Attempt, job=pk, job__purpose=Job.Purpose.TRIAL)
    return Response(shaped(Trial, attempt, id=pk))


urlpatterns = [
    path("endpoints/", endpoints),
    path("endpoints/<int:pk>/", endpoint),
    path("endpoints/<int:pk>/models/", new_model),
    path("models/", models),
    path("models/<int:pk>/", model),
    path("models/<int:pk>/try/", try_model),
    path("trials/<int:pk>/", trial),
]
